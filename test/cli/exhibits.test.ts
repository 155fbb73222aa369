import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PLOT_NAMES } from "../../src/cli/exhibits.js";
import { file, folder, read, run, simulate } from "./run.js";

const data = file("doses.csv", ["dose,town,cured", ...simulate(200).map(String)]);

test("a report and every plot are written, and the tables still printed", () => {
  const plots = [...PLOT_NAMES, "effect:town"].flatMap((name, k) => ["--plot", `${name}=${k}.svg`]);
  const { status, stdout, stderr } = run([
    "fit",
    data,
    "cured ~ ns(dose, 2) + town",
    "--l2",
    "auto",
    "--report",
    "out.html",
    ...plots,
  ]);
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("Coefficients");
  expect(read("out.html")).toMatch(/^<!doctype html>.*Table for a paper.*<svg.*All tables/s);
  const titles = plots
    .filter((word) => word.endsWith(".svg"))
    .map((_, k) => /<title>(.*?)</.exec(read(`${k}.svg`))?.[1]);
  expect(new Set(titles).size).toBe(PLOT_NAMES.length + 1);
  expect(titles.at(-1)).toBe("Predicted probability of cured = 1, by town");
  expect(read(`${PLOT_NAMES.indexOf("path")}.svg`)).toContain("Penalty l2");
});

test("a Markdown report is of the fitted rows, and has the test", () => {
  expect(run(["fit", data, "--test", "0.25", "--report", "out.md", "--json"]).status).toBe(0);
  expect(read("out.md")).toMatch(/\| dose, per unit \| 150 \|.*### Test\n/s);
});

test("outputs are checked before any data is read", () => {
  symlinkSync(data, join(folder, "link.html"));
  symlinkSync(".", join(folder, "here"));
  const before = readdirSync(folder);
  const refusals: [string, number, string][] = [
    ["--report link.html", 2, "would overwrite the input"],
    ["--plot roc=a.svg --plot forest=here/a.svg", 2, "which --plot writes"],
    ["--save a.md --report ./a.md", 2, "which --save writes"],
    ["--report a.pdf", 2, ".html, .docx or .md"],
    ["--plot roc=a.png", 2, "must end in .svg"],
    ["--plot pie=a.svg", 2, "forest, effect"],
    ["--plot cv=a.svg", 2, "--l2 auto"],
    ["--plot roc=nowhere/a.svg", 1, "folder does not exist"],
  ];
  for (const [flags, status, message] of refusals) {
    const result = run(["fit", data, "no ~ such + columns", ...flags.split(" ")]);
    expect([result.status, result.stderr], flags).toEqual([status, expect.stringContaining(message)]);
  }
  expect(readdirSync(folder)).toEqual(before);
});

test("a plot that cannot be drawn leaves its file whole, and costs no other result", () => {
  file("kept.svg", ["earlier"]);
  const flags = ["--plot", "boundary=kept.svg", "--plot", "roc=roc.svg"];
  const { status, stdout, stderr } = run(["fit", data, "cured ~ dose", ...flags]);
  expect(status).toBe(1);
  expect(stderr).toContain('"kept.svg" was not written. A decision boundary needs two predictors');
  expect(stdout).toContain("Coefficients");
  expect(read("kept.svg")).toBe("earlier\n");
  expect(existsSync(join(folder, "roc.svg"))).toBe(true);
});

test("a file that is no model is called so", () => {
  for (const name of [data, file("rows.json", ['[{"a":1}]']), file("cut.json", ['{"format":1,"kind"'])]) {
    const { status, stderr } = run(["summary", name]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`"${name}" is not a saved model`)]);
  }
});

test("no heading, input cell or predicted label starts a formula, and negative numbers stay", () => {
  const notes = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =2", "-2+3", "＝1"];
  const lines = simulate(70).map(([dose, , cured], k) => `${dose},${notes[k % 7]},${cured ? "=yes()" : "-no"}`);
  const sheet = file("sheet.csv", ["dose,=note,result", ...lines]);
  run(["fit", sheet, "result ~ dose", "--save", "sheet.json"]);
  const cells = run(["predict", "sheet.json", sheet]).stdout.trim().split(/[,\n]/);
  expect(cells).toHaveLength(71 * 6);
  const signed = cells.filter((cell) => /^"?\s*[=+\-@＝]/.test(cell));
  expect(signed.length).toBeGreaterThan(10);
  expect(signed.filter((cell) => !(Number(cell) < 0))).toEqual([]);
});

test("a report says whether the rows held out were the latest", () => {
  const days = file("days.csv", ["day,dose,town,cured", ...simulate(200).map((row, day) => `${day},${row}`)]);
  run(["fit", days, "cured ~ dose", "--test", "0.2", "--cv", "time=day", "--l2", "auto", "--report", "late.md"]);
  expect(read("late.md")).toContain("which were the latest and were held out");
});

test("the path of a given penalty is standardised as the fit is", () => {
  run(["fit", data, "--l2", "0.1", "--plot", "path=default.svg"]);
  run(["fit", data, "--l2", "0.1", "--no-standardize", "--plot", "path=raw.svg"]);
  expect(read("default.svg") === read("raw.svg")).toBe(true);
});
