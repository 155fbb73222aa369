import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { linkSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { CLI, file, folder, json, run, simulate } from "./run.js";

const read = (name: string): string => readFileSync(join(folder, name), "utf8");
const trial = file("trial.csv", ["dose,town,cured", ...simulate(200).map(String)]);
const large = file("large.csv", ["dose,town,cured", ...simulate(20_000).map(String)]);
const fitted = run(["fit", trial, "--save", "model.json"]);

test("summary prints what fit printed", () => {
  expect(run(["summary", "model.json"]).stdout).toBe(fitted.stdout);
  expect(json(["summary", "model.json"])).toEqual(json(["fit", trial]));
});

test("evaluate agrees with --test", () => {
  expect(json(["fit", trial, "--test", large]).test).toMatchObject(json(["evaluate", "model.json", large]));
  expect(run(["evaluate", "model.json", trial]).stdout).toContain("Confusion matrix");
});

test("predict echoes cells as written, and needs no outcome", () => {
  const { stdout, stderr } = run(["predict", "model.json", "-"], "id,dose,town\n007,1.50,Oslo\n008,,Lima\n");
  const [header, first, second] = stdout.split("\n");
  expect(header).toBe("id,dose,town,prediction,probability_0,probability_1");
  expect(first).toMatch(/^007,1\.50,Oslo,1,0\.\d+,0\.\d+$/);
  expect(second).toBe("008,,Lima,,,");
  expect(stderr).toContain("1 row");
});

test("predict takes a threshold and a rule for unseen levels", () => {
  const words = ["predict", "model.json", file("pune.csv", ["dose,town", "1.5,Pune"])];
  expect(run(words)).toMatchObject({ status: 1, stderr: expect.stringMatching(/Pune.*--unseen-levels/) });
  expect(run([...words, "--unseen-levels", "average"]).stdout).toContain("Pune,1,");
  expect(run([...words, "--unseen-levels", "average", "--threshold", "0.9999"]).stdout).toContain("Pune,0,");
});

test("predict reads a file without a header or an outcome", () => {
  const rows = simulate(100).map(([dose, , cured], row) => `${dose}\t${row / 7}\t${cured}`);
  run(["fit", file("bare.txt", rows), "--save", "bare.json"]);
  expect(run(["predict", "bare.json", "-"], "1.5\t2.5\n-1.5\t0.5\n").stdout).toMatch(
    /^x1,x2,prediction,.*\n1\.5,2\.5,1,/,
  );
});

test("no output replaces an input, under any name", () => {
  const before = read(trial);
  linkSync(join(folder, trial), join(folder, "link.csv"));
  expect(run(["fit", trial, "--save", "link.csv"]).status).toBe(2);
  expect(run(["predict", "model.json", trial, "--output", `./${trial}`]).status).toBe(2);
  expect(run(["predict", "model.json", trial, "--output", "model.json"]).status).toBe(2);
  expect(read(trial)).toBe(before);
});

test("an output path is checked before the data is read", () => {
  expect(run(["fit", "absent.csv", "--save", "nowhere/model.json"]).stderr).toContain("folder does not exist");
});

test.skipIf(process.platform === "win32")("a failed write leaves the earlier file whole", () => {
  const output = file("out.csv", ["earlier"]);
  const words = [process.execPath, CLI, "predict", "model.json", large, "--output", output];
  const { status } = spawnSync("sh", ["-c", 'ulimit -f 8; exec "$@"', "sh", ...words], { cwd: folder });
  expect([status, read(output)]).toEqual([1, "earlier\n"]);
  expect(readdirSync(folder).filter((name) => name.endsWith(".tmp"))).toEqual([]);
});

test("a closed pipe is quiet", async () => {
  const child = spawn(process.execPath, [CLI, "predict", "model.json", large], { cwd: folder });
  child.stdout.once("data", () => child.stdout.destroy());
  const [errors, [status]] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect([errors, status]).toEqual(["", 0]);
});

test("predict --explain adds contributions that sum to the log odds", () => {
  const data = file("explained.csv", ["dose,town,cured", ...simulate(80).map((row) => row.join())]);
  run(["fit", data, "cured ~ dose + town", "--save", "explained.json"]);
  const [header, first] = run(["predict", "explained.json", data, "--explain", "--top", "1"]).stdout.split(/\r?\n/);
  expect(header).toContain("probability_1,base,term_1,value_1,contribution_1,other_terms");
  const [probability, base, , , largest, others] = first.split(",").slice(5).map(Number);
  expect(base + largest + others).toBeCloseTo(Math.log(probability / (1 - probability)), 9);
  expect(run(["predict", "explained.json", data, "--top", "1"]).stderr).toContain("needs --explain");
});

test("export writes a query for the dialect that is named", () => {
  const data = file("exported.csv", ["dose,town,cured", ...simulate(80).map((row) => row.join())]);
  run(["fit", data, "cured ~ dose + town", "--save", "exported.json"]);
  const flags = ["--dialect", "postgres", "--schema", "trial", "--table", "new rows", "--keep", "id"];
  expect(run(["export", "exported.json", ...flags]).stdout).toMatch(
    /^SELECT "id",.*"probability_1".* FROM "trial"."new rows".*;\n$/s,
  );
  expect(run(["export", "exported.json"]).stderr).toContain("--dialect sqlite");
});

test("an unseen level is named as a cause of a blank prediction", () => {
  const towns = file("towns.csv", ["dose,town,cured", ...simulate(100).map(String)]);
  const unseen = file("unseen.csv", ["dose,town", "1,Pune"]);
  run(["fit", towns, "--save", "strict.json"]);
  run(["fit", towns, "--save", "lenient.json", "--unseen-levels", "missing"]);
  const cause = "1 row with a missing predictor or an unseen level";
  expect(run(["predict", "strict.json", unseen, "--unseen-levels", "missing"]).stderr).toContain(cause);
  expect(run(["predict", "lenient.json", unseen]).stderr).toContain(cause);
});
