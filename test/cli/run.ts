import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";
import { seededRandom } from "../../src/core/random.js";

export const CLI = resolve("dist/cli.cjs");
export const STAGE = resolve("examples/stage.csv");

/** The folder in which the commands of one test file run. */
export const folder = mkdtempSync(join(tmpdir(), "fastlogit-cli-"));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

/** Runs the built command. */
export function run(words: string[], input = "") {
  return spawnSync(process.execPath, [CLI, ...words], { cwd: folder, input, encoding: "utf8", maxBuffer: 1 << 26 });
}

/** The JSON that a command prints. */
export function json(words: string[], input = "") {
  const { status, stdout, stderr } = run([...words, "--json"], input);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Writes lines to a file in the folder, and returns its name. */
export function file(name: string, lines: string[]): string {
  writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
  return name;
}

/** The text of a file in the folder. */
export function read(name: string): string {
  return readFileSync(join(folder, name), "utf8");
}

/** Seeded rows of a number, a town and a 0 or 1 that depends on the number. */
export function simulate(rows: number, seed = 1): [dose: number, town: string, cured: number][] {
  const random = seededRandom(seed);
  return Array.from({ length: rows }, () => {
    const dose = Math.round(4000 * random() - 2000) / 1000;
    return [dose, random() < 0.5 ? "Lima" : "Oslo", Number(random() < 1 / (1 + Math.exp(-2 * dose)))];
  });
}
