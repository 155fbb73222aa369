import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import * as exporting from "../../src/export.js";
import * as library from "../../src/index.js";
import * as io from "../../src/io/index.js";

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** The guide shows numbers to three decimals. */
function rounded(data: unknown): unknown {
  return JSON.parse(JSON.stringify(data, (_, value) => (typeof value === "number" ? +value.toFixed(3) : value)));
}

test.each(["guide", "validation", "import-export"])(
  "the examples of %s.md run, and give what their comments say",
  async (name) => {
    const guide = readFileSync(`docs/${name}.md`, "utf8");
    const code = [...guide.matchAll(/```js\n(.*?)```/gs)]
      .map(([, block]) => block)
      .join("\n")
      .replace(/^import (\{.*\}) from (".*");$/gm, "const $1 = entries[$2];")
      .replace(/^(.*); \/\/ => (.*)$/gm, (line, got, wanted) => `check(${got}, ${wanted}, ${JSON.stringify(line)});`);
    const check = vi.fn((got: unknown, wanted: unknown, line: string) =>
      expect.soft(rounded(got), line).toEqual(wanted),
    );
    const run = new AsyncFunction("entries", "check", "console", `"use strict";\n${code}`);
    await run({ fastlogit: library, "fastlogit/io": io, "fastlogit/export": exporting }, check, { log() {} });
    expect(check).toHaveBeenCalledTimes(guide.split("// =>").length - 1);
  },
);
