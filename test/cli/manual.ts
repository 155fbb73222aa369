import { cpSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { folder, read, run } from "./run.js";

const textsOf = (svg: string) => svg.match(/(?<=>)[^<>\n]+(?=<)/g);

/**
 * Runs a page's commands, and returns their number. What follows each must be its result: a block of text in its output,
 * a quotation in its report, and a picture with the words and numbers of its plot.
 */
export function followPage(path: string): number {
  cpSync("examples", join(folder, "examples"), { recursive: true });
  const parts = readFileSync(path, "utf8").matchAll(/```(sh|text)\n(.*?)\n```|^> ([^\n]*)|\]\((images\/[^)]*)\)/gms);
  let [words, printed, report, commands]: [string[], string, string | undefined, number] = [[], "", undefined, 0];
  const asMarkdown = (): string => {
    run(words.with(words.indexOf("--report") + 1, "report.md"));
    return read("report.md");
  };
  for (const [, kind, body, quotation, picture] of parts) {
    if (picture) expect(textsOf(read(basename(picture)))).toEqual(textsOf(readFileSync(`docs/${picture}`, "utf8")));
    else if (quotation) {
      report ??= asMarkdown();
      expect(report).toContain(quotation);
    } else if (kind === "text") for (const table of body.split("\n\n")) expect(printed).toContain(table);
    else if (body.startsWith("fastlogit ")) {
      words = [...body.matchAll(/"([^"]*)"|[^\s\\]+/g)].map(([word, quoted]) => quoted ?? word).slice(1);
      const { status, stdout, stderr } = run(words);
      expect([status, stderr], body).toEqual([0, ""]);
      if (words.includes("--report")) expect(read(words[words.indexOf("--report") + 1])).toMatch(/^(?:PK|<!doctype)/);
      [printed, report] = [stdout, undefined];
      commands++;
    }
  }
  return commands;
}
