// The files of docs/production.md, compiled strictly and run in an empty folder with the packed package.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, test } from "vitest";
import { install, pack, runNode, runShell } from "./install.js";
import { customers, impressions, tickets } from "./production-data.js";

const folder = mkdtempSync(join(tmpdir(), "fastlogit-"));
const project = join(folder, "project");
const write = (name, text) => writeFileSync(join(project, name), text);
const manual = readFileSync("docs/production.md", "utf8");
const files = new Map([...manual.matchAll(/```ts\n(\/\/ (\S+)\.ts\n.*?)```/gs)].map(([, text, name]) => [name, text]));
const flags = manual.match(/^npx tsc (.*) churn\.ts$/m)[1].split(" ");

/** Compiles one of the manual's files with its own flags. */
function compile(name) {
  write(`${name}.ts`, files.get(name));
  const types = ["--typeRoots", resolve("node_modules/@types")];
  expect(runNode(project, resolve("node_modules/typescript/bin/tsc"), ...flags, ...types, `${name}.ts`)).toBe("");
}

/** Runs one of the manual's files, and returns the value that an expression has at its end. */
function run(name, expression) {
  compile(name);
  const code = readFileSync(join(project, `${name}.js`), "utf8");
  write("run.js", `${code}\nconsole.log(JSON.stringify(${expression}));`);
  return JSON.parse(runNode(project, "run.js").trimEnd().split("\n").at(-1));
}

beforeAll(() => install(pack(folder), project));
afterAll(() => rmSync(folder, { recursive: true }));

test("every block is a file that is run here", () => {
  expect([...files.keys()]).toEqual(["churn", "score", "train-router", "router", "clicks", "labels"]);
  expect(manual.split("```ts").length - 1).toBe(files.size);
});

test("churn: validated by time, saved with its policy, and explained", () => {
  write("customers.json", JSON.stringify(customers()));
  const trained = run("churn", "{ auc, chosen, summary: model.summary() }");
  expect(trained.summary).toMatchObject({ status: "converged", cases: { dropped: 0 }, warnings: [] });
  expect(trained.auc).toBeGreaterThan(0.75);
  expect(trained.chosen.sensitivity).toBeCloseTo(0.6, 1);
  const { willLeave, probability, contributions } = run("score", "{ willLeave, probability, contributions }");
  expect(probability).toBeGreaterThan(trained.chosen.threshold);
  expect(willLeave).toBe(true);
  expect(contributions[0]).toMatchObject({ term: "tickets", value: 7 });
});

test("the router: under 500 kB, within a point of the full model, and served from workerd", async () => {
  const csv = (rows) => ["body,queue", ...rows.map(({ body, queue }) => `${body},${queue}`)].join("\n");
  const probes = tickets(1000, 2);
  write("tickets.csv", csv(tickets(3000, 1)));
  write("new-tickets.csv", csv(probes));
  const { errorRates, predictions, slopes } = run(
    "train-router",
    "{ errorRates, predictions: small.predict(test), slopes: full.summary().slopes }",
  );
  expect(slopes.total).toBeGreaterThan(199_000);
  expect(errorRates[0]).toBeLessThan(0.3);
  expect(Math.abs(errorRates[1] - errorRates[0])).toBeLessThan(0.01);
  expect(statSync(join(project, "router-model.json")).size).toBeLessThan(500_000);

  compile("router");
  const bodies = probes.slice(0, 50).map(({ body }) => body);
  write(
    "client.js",
    `import router from "./router.js";
    const ask = async (body) => (await router.fetch(new Request("https://example.com", { method: "POST", body }))).json();
    export default { test: async () => console.log(JSON.stringify(await Promise.all(${JSON.stringify(bodies)}.map(ask)))) };`,
  );
  const settings = { bundle: true, format: "esm", conditions: ["workerd", "worker"], external: ["*.wasm"] };
  await build({ absWorkingDir: project, entryPoints: ["client.js"], outfile: "bundled-worker.js", ...settings });
  write("workerd.capnp", readFileSync("test/package/project/workerd.capnp"));
  const answers = JSON.parse(runShell(project, `"${resolve("node_modules/.bin/workerd")}" test workerd.capnp`));
  expect(answers.map(({ queue }) => queue)).toEqual(predictions.slice(0, 50));
  for (const [k, { because }] of answers.entries()) expect(bodies[k]).toContain(because[0]);
});

test("the click learner follows a change of rate, and tells ads apart", () => {
  const rows = impressions();
  write("impressions.ndjson", rows.map(({ rate: _, ...row }) => JSON.stringify(row)).join("\n"));
  const predicted = [NaN, ...run("clicks", "predicted")];
  for (const end of [20_000, 40_000]) {
    const mean = (valueAt) =>
      rows.slice(end - 4000, end).reduce((sum, row, k) => sum + valueAt(row, predicted[end - 4000 + k]), 0) / 4000;
    const rate = mean((row) => row.rate);
    expect(Math.abs(mean((_, p) => p) / rate - 1)).toBeLessThan(0.1);
    // Nearer to the true probabilities than their own mean is.
    expect(mean((row, p) => (p - row.rate) ** 2)).toBeLessThan(mean((row) => (rate - row.rate) ** 2));
  }
});

test("several labels, from a tensor", () => {
  expect(run("labels", "[labels, microF1]")).toEqual([["news", "sport"], 1]);
});
