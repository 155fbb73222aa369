import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { chromiumPath } from "./browser.js";
import { installPacked, runNode, runShell } from "./install.js";
import { inChromium, inNode, inWorkerd } from "./runtimes.js";

const folder = mkdtempSync(join(tmpdir(), "fastlogit-"));
let project = "";

beforeAll(() => {
  project = installPacked(folder);
});

afterAll(() => rmSync(folder, { recursive: true }));

describe("fits", () => {
  let fromNode = {};

  beforeAll(() => {
    fromNode = JSON.parse(inNode(project));
  });

  test("converge in Node, and fastlogit/predict scores them to the same bits", () => {
    expect(Object.keys(fromNode.fits)).toHaveLength(25);
    for (const [name, { summary, scored, rescored }] of Object.entries(fromNode.fits)) {
      if (name !== "sgd" && name !== "learner") expect(summary.status, name).toBe("converged");
      expect(scored.flat().every(Number.isFinite), name).toBe(true);
      expect(rescored, name).toEqual(scored);
    }
  });

  test("are refused with one error class, whatever the entry", () => {
    expect(fromNode.sharesErrorClass).toEqual([true, true, true]);
  });

  test("have the same bits in workerd", async () => {
    expect(JSON.parse(await inWorkerd(project))).toEqual(fromNode);
  });

  test("have the same bits in Chromium", async ({ skip }) => {
    if (!chromiumPath && process.env.CI !== "true") {
      console.warn("The browser test is skipped: Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
      skip();
    }
    expect(JSON.parse(await inChromium(project))).toEqual(fromNode);
  });
});

test("the package installs nothing else, and names the libraries inside it", () => {
  expect(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["fastlogit"]);
  const notices = readFileSync(join(project, "node_modules/fastlogit/dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  for (const name of ["papaparse", "commander", "@assemblyscript/loader"]) expect(notices).toContain(name);
});

test("the command fits a file that ships with it", () => {
  const line = 'fastlogit fit node_modules/fastlogit/examples/breast-cancer.csv "diagnosis ~ mean_radius" --json';
  const summary = JSON.parse(runShell(project, `npx --offline ${line}`));
  expect(summary).toMatchObject({ status: "converged", cases: { used: 569 } });
});

test("a TypeScript project type-checks, and wrong options do not", () => {
  expect(runNode(project, resolve("node_modules/typescript/bin/tsc"))).toBe("");
});

async function bundled(entry, conditions = []) {
  const stdin = { contents: `export * from "${entry}";`, resolveDir: project };
  const settings = { bundle: true, format: "esm", write: false, treeShaking: false, external: ["*.wasm?module"] };
  return (await build({ stdin, conditions, ...settings })).outputFiles[0].text;
}

test("the files that fastlogit/predict loads hold no WebAssembly", async () => {
  expect(await bundled("fastlogit/predict")).not.toMatch(/WebAssembly\./);
});

test("under edge-light the binary is imported as a module, and never compiled", async () => {
  const code = await bundled("fastlogit", ["edge-light"]);
  expect(code).toContain('from "./kernels.wasm?module"');
  // Every binary begins with the first of these in base64, and the second is the function that compiles ours.
  const usual = await bundled("fastlogit");
  for (const sign of ["AGFzbQ", "compileBase64"]) {
    expect(usual).toContain(sign);
    expect(code).not.toContain(sign);
  }
});

test("a program that imports only sigmoid bundles to under 5 kB", async () => {
  const stdin = { contents: 'export { sigmoid } from "fastlogit";', resolveDir: project };
  const { outputFiles } = await build({ stdin, bundle: true, format: "esm", write: false });
  expect(outputFiles[0].text).toContain("function sigmoid");
  expect(outputFiles[0].contents.length).toBeLessThan(5000);
});

test("a stack trace and a logged model have real names", () => {
  const program = `import { fit } from "fastlogit";
    console.log(await fit({ x: [[1], [2], [3], [4]], y: [0, 1, 0, 1] }));
    await fit({ x: [[1]], y: [0] }, { l3: 1 }).catch((error) => console.log(error.stack));`;
  const output = runNode(project, "--input-type=module", "--eval", program);
  expect(output).toMatch(/^Model \{[^}]*'binary'[^}]*coefficients/);
  expect(output).toMatch(/at checkOptions /);
});

describe("the examples", () => {
  const run = (name) => runNode(project, `node_modules/fastlogit/examples/${name}`);
  const accuracyIn = (output) => Number(output.match(/Accuracy.*: (.+)/)[1]);

  test("route tickets by their text", () => {
    const output = run("text-classifier.js");
    expect(accuracyIn(output)).toBeGreaterThan(0.8);
    expect(output).toContain("goes to: billing");
  });

  test("classify embeddings", () => {
    expect(accuracyIn(run("embedding-classifier.js"))).toBeGreaterThan(0.9);
  });
});
