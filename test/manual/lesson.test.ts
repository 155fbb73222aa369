import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { install, pack, runNode, runShell } from "../package/install.js";

const lesson = readFileSync("docs/gradient-ascent.md", "utf8");
const blocksOf = (kind: string): string[] =>
  Array.from(lesson.matchAll(new RegExp(`^\`\`\`${kind}\n(.*?)^\`\`\``, "gms")), ([, body]) => body);
const [setUp, commands] = blocksOf("sh");
const folder = mkdtempSync(join(tmpdir(), "fastlogit-lesson-"));
const project = join(folder, "project");

beforeAll(() => {
  install(pack(folder), project);
  runShell(project, setUp);
});

afterAll(() => rmSync(folder, { recursive: true }));

test("each step of the lesson prints the lines that stand below it", () => {
  const [steps, outputs] = [blocksOf("js"), blocksOf("text")];
  expect(steps).toHaveLength(outputs.length);
  writeFileSync(join(project, "lesson.mjs"), steps.join('console.log("---");\n'));
  expect(runNode(project, "lesson.mjs").split("---\n")).toEqual(outputs);
  for (const name of ["boundary.svg", "trace.svg"]) expect(readFileSync(join(project, name), "utf8")).toMatch(/^<svg/);
});

test("the lesson's commands end at the weights that its code prints", () => {
  const printed = Array.from(lesson.matchAll(/^(?:fastlogit|weights there): (.*)$/gm), ([, weights]) => weights);
  const summaries = commands
    .trim()
    .split("\n")
    .map((line) => JSON.parse(runShell(project, `${line.replace("npx", "npx --offline")} --json`)));
  const reached = summaries.map(({ coefficients }) =>
    coefficients.map(({ estimate }) => +estimate.toFixed(3)).join("  "),
  );
  expect(reached).toEqual(printed);
  expect(summaries.map(({ status }) => status)).toEqual(["stopped", "stopped", "stopped", "converged"]);
});

test("the lesson's pictures exist", () => {
  const paths = Array.from(lesson.matchAll(/\]\((images\/.*?)\)/g), ([, path]) => path);
  expect(paths).toHaveLength(8);
  for (const path of paths) expect(readFileSync(join("docs", path), "utf8")).toMatch(/^<svg/);
});
