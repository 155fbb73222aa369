import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { run, STAGE } from "./run.js";

test("each table of the ordinal analysis is what the command above it prints", () => {
  const blocks = [...readFileSync("docs/ordinal.md", "utf8").matchAll(/```(sh|text)\n(.*?)\n```/gs)];
  let printed = "";
  for (const [, kind, body] of blocks) {
    if (kind === "text") for (const table of body.split("\n\n")) expect(printed).toContain(table);
    else if (body.startsWith("fastlogit fit")) {
      const words = [...body.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
      printed = run(["fit", STAGE, ...words.slice(3)]).stdout;
    }
  }
  expect(printed).not.toBe("");
});
