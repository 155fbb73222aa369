import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { STREAMED_FROM } from "../../src/cli/opening.js";
import { CLI, file, folder, json, run, STAGE, simulate } from "./run.js";

// Enough rows for several batches, and for more than a fit keeps as its sample.
const rows = simulate(70_000).map(([dose, town, cured], row) => [
  row % 1000 === 5 ? "N/A" : dose,
  town,
  cured,
  ["low", "mid", "high"][(cured + (row % 5 ? 0 : 1) + (row % 7 ? 0 : 1)) % 3],
  (1e9 + dose + (row % 11)).toFixed(3),
  row % 3,
]);
const lines = ["dose,town,cured,grade,level,count", ...rows.map((row) => row.join(","))];
const data = file("large.csv", lines);
const text = readFileSync(join(folder, data), "utf8");
const formula = "cured ~ dose + town";

/** The same structure, with numbers that agree to a share of their size. */
function nearly(expected: unknown, share: number): unknown {
  if (typeof expected === "number") {
    return expect.toSatisfy((value) => Math.abs(value - expected) <= share * Math.abs(expected), `near ${expected}`);
  }
  if (Array.isArray(expected)) return expected.map((part) => nearly(part, share));
  if (typeof expected !== "object" || !expected) return expected;
  return Object.fromEntries(Object.entries(expected).map(([key, part]) => [key, nearly(part, share)]));
}

describe("fit", () => {
  test("gives the estimates and errors of the file read whole, from a path and from standard input", () => {
    const flags = [
      formula,
      "--weights",
      "count",
      "--weight-kind",
      "frequency",
      "--inference",
      "coefficients",
      "--tolerance",
      "1e-14",
    ];
    const { cases, coefficients, logLik } = json(["fit", data, ...flags]);
    const streamed = json(["fit", data, ...flags, "--stream"]);
    expect(streamed).toMatchObject(nearly({ cases, coefficients, logLik }, 1e-5) as object);
    expect(json(["fit", "-", ...flags, "--stream"], text)).toEqual(streamed);
  });

  test("says what is left out, and how to get it back", () => {
    expect(run(["fit", data, formula, "--stream"]).stderr).toMatch(/streamed.*left out\. Use --no-stream/);
    expect(json(["fit", data, formula, "--no-stream"]).inference).toBe("full");
  });

  test.each([
    [["--test", "0.2"], "--test 0.2"],
    [["--report", "report.html"], '"report.html" was not written'],
  ])("refuses %j, which needs all rows", (flags, start) => {
    const { status, stderr } = run(["fit", data, formula, "--stream", ...flags]);
    expect(status).toBe(1);
    expect(stderr).toMatch(new RegExp(`${start}.* needs all rows at once.*without --stream`));
  });

  test("names a stray cell in a late row, and the columns for a misspelt one", () => {
    const stray = file("stray.csv", [...lines, "oops,Oslo,1,low,1,1"]);
    expect(run(["fit", stray, formula, "--stream"]).stderr).toMatch('Column "dose" has "oops" in line 70002');
    expect(run(["fit", data, "cured ~ dos", "--stream"]).stderr).toBe(run(["fit", data, "cured ~ dos"]).stderr);
  });

  test("streams no other format", () => {
    expect(run(["fit", "-", "--stream"], '[{"x":1,"y":0}]').stderr).toMatch("Only delimited text");
  });
});

describe("a fit that needs all rows, on more than the library holds of a source", () => {
  const many = simulate(500_000).map((row) => row.join(","));
  const curve = "cured ~ poly(dose, 2)";

  test("gets them from memory if the file was streamed for its size alone", () => {
    const padding = " ".repeat(STREAMED_FROM / many.length);
    const large = file("padded.csv", ["dose,town,cured", ...many.map((line) => line + padding)]);
    expect(run(["fit", large, "cured ~ dose"]).stderr).toMatch("The file is streamed");
    const { cases, coefficients, status, inference } = json(["fit", large, curve]);
    expect({ used: cases.used, status, inference }).toEqual({
      used: many.length,
      status: "converged",
      inference: "full",
    });
    expect(coefficients).toHaveLength(3);
  }, 120_000);

  test.each([
    [[curve], /"poly\(dose, 2\)" needs .* streamed\. Add raw = TRUE, or give/],
    [["cured ~ text(town)", "--l2", "1"], /"text\(town\)" needs .* streamed\. Give a file/],
    [[formula, "--l2", "auto"], /Cross-validation needs .* streamed\. .*as a number, or give/],
    [[formula, "--solver", "sgd"], /--solver.* needs .* streamed\. Leave out --solver, or give/],
  ])(
    "is refused under --stream in the command's own words: %j",
    (words, message) => {
      const { status, stderr } = run(["fit", "-", ...words, "--stream"], ["dose,town,cured", ...many].join("\n"));
      expect(status).toBe(1);
      expect(stderr).toMatch(message);
    },
    60_000,
  );
});

describe.each([
  ["binary", [formula, "--weights", "count"]],
  ["multinomial", ["grade ~ dose + town"]],
  ["linear", ["level ~ dose"]],
])("a %s model", (kind, words) => {
  const model = `${kind}.json`;

  test("is evaluated on a stream as on the whole, AUC included", () => {
    run(["fit", data, ...words, "--inference", "none", "--save", model]);
    expect(json(["evaluate", model, data, "--stream"])).toEqual(nearly(json(["evaluate", model, data]), 1e-9));
  });

  test("predicts the same text", () => {
    const [whole, streamed] = [run(["predict", model, data]), run(["predict", model, "-", "--stream"], text)];
    expect(whole.stdout.split("\n")).toHaveLength(70_002);
    expect(streamed.stdout === whole.stdout).toBe(true);
    expect(streamed.stderr).toBe(whole.stderr);
  });
});

test("evaluate counts an unseen outcome's row from the top of the file", () => {
  const unseen = file("unseen.csv", [...lines, "1,Oslo,1,top,1,1"]);
  expect(run(["evaluate", "multinomial.json", unseen, "--stream"]).stderr).toMatch('row 70001 is "top"');
});

test("evaluate passes over whole batches without an outcome", () => {
  const unlabelled = rows.map(([dose, town]) => `${dose},${town},,,,1`);
  const late = file("late.csv", [lines[0], ...unlabelled, ...unlabelled, ...lines.slice(1, 500)]);
  const whole = json(["evaluate", "binary.json", late]);
  expect(whole.cases.dropped).toBeGreaterThanOrEqual(2 * rows.length);
  expect(json(["evaluate", "binary.json", late, "--stream"])).toEqual(nearly(whole, 1e-9));
});

describe.skipIf(process.platform === "win32")("temporary files", () => {
  const temporary = join(folder, "temporary");
  mkdirSync(temporary);
  const settings = { cwd: folder, env: { ...process.env, TMPDIR: temporary } };

  test("have no name, even while they are written", async () => {
    const child = spawn(process.execPath, [CLI, "fit", "-", formula, "--stream"], settings);
    // A pipe holds little, so the command is far into the rows once they are written.
    await new Promise((resolve) => child.stdin.write(text, resolve));
    expect(readdirSync(temporary)).toEqual([]);
    child.kill("SIGKILL");
    await once(child, "exit");
  });

  test("without room, get a refusal that names the folder and the way out", () => {
    const words = ["-c", 'ulimit -f 20; exec "$@"', "sh", process.execPath, CLI, "fit", data, formula, "--stream"];
    const { status, stderr } = spawnSync("sh", words, { ...settings, encoding: "utf8" });
    expect(status).toBe(1);
    expect(stderr).toMatch(/temporary file in ".*temporary".*Set TMPDIR/);
  });

  test("of --output go away on an interrupt", async () => {
    const words = [CLI, "predict", "multinomial.json", data, "--stream", "--output", join(temporary, "out.csv")];
    const child = spawn(process.execPath, words, settings);
    const exit = once(child, "exit");
    const drafts = (): string[] => readdirSync(temporary).filter((name) => name.startsWith(".out.csv"));
    while (child.exitCode === null && drafts().length === 0) await setTimeout(1);
    child.kill("SIGINT");
    await exit;
    expect(drafts()).toEqual([]);
  });
});

test.each([["--l2 0.1 --covariance hc1"], ["--inference none --interval profile"], ["--cluster sex --covariance hc3"]])(
  "%s is wrong usage",
  (flags) => {
    expect(run(["fit", STAGE, ...flags.split(" ")]).status).toBe(2);
  },
);
