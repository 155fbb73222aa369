import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { CLI, file, folder, json, run, STAGE, simulate } from "./run.js";

const lines = ["dose,town,cured", ...simulate(200).map(String)];
const trial = file("trial.csv", lines);
const terms = (summary: { coefficients: { term: string }[] }): string[] => summary.coefficients.map(({ term }) => term);

describe("fit", () => {
  test("takes the last column as the outcome, from a file or standard input", () => {
    const summary = json(["fit", trial]);
    expect(terms(summary)).toEqual(["(Intercept)", "dose", "town[Oslo]"]);
    expect(json(["fit", "-"], lines.join("\n"))).toEqual(summary);
    expect(json(["fit", "-"], ["dose,town,is cured?", ...lines.slice(1)].join("\n")).outcome).toBe("is cured?");
  });

  test("passes flags on", () => {
    const summary = json(["fit", trial, "--positive", "0", "--reference", "town=Oslo"]);
    expect([summary.positive, terms(summary)[2]]).toEqual([0, "town[Lima]"]);
    const known = json([
      "fit",
      trial,
      "cured ~ dose",
      "--solver",
      "gd",
      "--epochs",
      "0",
      "--no-intercept",
      "--init",
      "-2",
    ]);
    expect(known.coefficients).toMatchObject([{ term: "dose", estimate: -2 }]);
  });

  test("prints the trace only if asked", () => {
    const words = ["fit", trial, "--solver", "sgd", "--epochs", "3", "--no-shuffle"];
    expect(json(words).trace).toBeUndefined();
    expect(json([...words, "--trace", "epoch"]).trace).toBeDefined();
  });

  test("warns once, on standard error", () => {
    const { status, stdout, stderr } = run(["fit", "-"], "x,y\n1.5,0\n2.5,0\n3.5,1\n4.5,1\n");
    expect(status).toBe(0);
    expect(stdout).not.toContain("Warning");
    expect(stderr).toMatch(/^Warning: .*--l2/m);
  });

  test("gives a multinomial command that runs when the lines are not parallel", () => {
    const data = file("not parallel.csv", ["y,g,n", "1,a,10", "2,a,80", "3,a,10", "1,b,45", "2,b,10", "3,b,45"]);
    const { stderr } = run([
      "fit",
      data,
      "y ~ g",
      "--model",
      "ordinal",
      "--link",
      "probit",
      "--weights",
      "n",
      "--weight-kind",
      "frequency",
    ]);
    const command = 'fastlogit fit "not parallel.csv" "y ~ g" --weights n --weight-kind frequency --model multinomial';
    expect(stderr).toContain(command);
    const again = spawnSync(command.replace("fastlogit", `"${process.execPath}" "${CLI}"`), {
      cwd: folder,
      shell: true,
    });
    expect(String(again.stdout)).toContain("Multinomial logistic regression");
  });

  test("prints PLUM's tables in order", () => {
    const { stdout } = run([
      "fit",
      STAGE,
      "stage ~ sex + income",
      "--model",
      "ordinal",
      "--order",
      "I,II,III,IV",
      "--style",
      "spss",
    ]);
    expect(stdout).toMatch(
      /Case Processing Summary.*Model Fitting Information.*Goodness-of-Fit.*Pseudo R-Square.*Parameter Estimates.*\[sex=male\] +0\(a\).*Test of Parallel Lines/s,
    );
  });
});

describe("--test", () => {
  test("holds out a seeded share of each level", () => {
    const { cases, counts, test: result } = json(["fit", trial, "--test", "0.25"]);
    expect([cases.used, result.cases.used]).toEqual([150, 50]);
    expect(Math.abs(counts[0] - 3 * result.classes[0].support)).toBeLessThanOrEqual(2);
    expect(json(["fit", trial, "--test", "0.25"]).test).toEqual(result);
    expect(json(["fit", trial, "--test", "0.25", "--seed", "1"]).test.logLoss).not.toBe(result.logLoss);
  });

  test("averages repeated runs", () => {
    const { errorRate, runs } = json(["fit", trial, "--test", "0.3", "--repeat", "2", "--seed", "5"]).test;
    expect(runs).toMatchObject([{ seed: 5 }, { seed: 6 }]);
    expect(errorRate).toBeCloseTo((runs[0].errorRate + runs[1].errorRate) / 2, 12);
  });

  test("scores and counts rows with unseen levels", () => {
    const other = file("other.csv", ["dose,town,cured", "1.5,Pune,1", "-1.5,Oslo,0"]);
    expect(json(["fit", trial, "--test", other]).test).toMatchObject({
      cases: { used: 2 },
      unseenRows: 1,
      errorRate: 0,
    });
  });

  test("fits a LIBSVM file to the model's width", () => {
    const training = file(
      "train.svm",
      simulate(100).map(([dose, , cured], row) => `${cured} 1:${dose} ${2 + (row % 2)}:1`),
    );
    const words = ["fit", training, "--l2", "0.01", "--test"];
    expect(json([...words, file("narrow.svm", ["1 1:2", "0 1:-2"])]).test.errorRate).toBe(0);
    expect(json([...words, file("wide.svm", ["1 1:2 9:5", "0 1:-2"])]).test.errorRate).toBe(0);
    expect(json([...words, "0.2"]).test.cases.used).toBe(20);
  });
});

test.each([
  [0, ["--version"], /^\d+\.\d+\.\d+/],
  [0, ["fit", "--help"], /--no-shuffle/],
  [1, ["fit", "absent.csv"], /no such file/],
  [1, ["fit", trial, "cured ~ dos"], /"dose"/],
  [1, ["fit", "-"], /empty|no rows/],
  [1, ["summary", trial], /model/],
  [2, [], /Usage/],
  [2, ["fit"], /file/],
  [2, ["fit", trial, "--epoch", "3"], /--epochs/],
  [2, ["fit", trial, "--l2", "-1"], /from 0 up/],
  [2, ["fit", trial, "--model", "gamma"], /ordinal/],
  [2, ["fit", trial, "--test", "20"], /between 0 and 1/],
  [2, ["fit", trial, "--repeat", "3"], /--test/],
  [2, ["fit", trial, "--rate", "0.1"], /--rate needs --solver/],
  [2, ["fit", trial, "cured", "~", "dose"], /formula in quotes/],
  [2, ["predict", "-", "-"], /standard input/],
])("exits with %i from %j", (code, words, message) => {
  const { status, stdout, stderr } = run(words);
  expect(status).toBe(code);
  expect(code === 0 ? stdout : stderr).toMatch(message);
  expect(code === 0 ? stderr : stdout).toBe("");
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("--json has the warnings of streaming and of later seeds", () => {
  const codes = (...words: string[]): string[] =>
    json(["fit", ...words]).warnings.map(({ code }: { code: string }) => code);
  expect(codes(trial, "--stream")).toContain("left-out");
  // The outcomes overlap only in two rows, so a seed that holds out either is separated.
  const rows = Array.from({ length: 40 }, (_, x) => `${x},${Number(x === 19 || x > 20)}`);
  const split = [file("close.csv", ["x,y", ...rows]), "--test", "0.2", "--seed", "1"];
  expect(codes(...split)).not.toContain("separation");
  expect(codes(...split, "--repeat", "10")).toContain("separation");
});
