// The installed command, in a runtime other than the Node that built it.
import { deepStrictEqual, rejects } from "node:assert";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "./project.js";

const PACKAGE = "node_modules/fastlogit";
const STAGE = `${PACKAGE}/examples/stage.csv`;
const FIT = ["fit", STAGE, "stage ~ sex + income", "--model", "ordinal", "--order", "I,II,III,IV", "--json"];

/** Each command, and the file that it writes. */
const COMMANDS: [words: string[], file?: string][] = [
  [[...FIT, "--save", "model.json"], "model.json"],
  [[...FIT, "--report", "report.html"], "report.html"],
  [["predict", "model.json", STAGE, "--output", "predictions.csv"], "predictions.csv"],
  [[...FIT, "--stream", "--inference", "coefficients"]],
];

/** Checks that both launchers print and write what they do in Node, and refuse with the same status. */
export async function checkCommand(project: Project, runtime: string, ...flags: string[]): Promise<void> {
  for (const [words, file] of COMMANDS) {
    const resultOf = async (program: string, ...start: string[]): Promise<unknown> => {
      if (file) rmSync(join(project.folder, file), { force: true });
      const printed = await project.run(program, ...start, ...words);
      return [printed, file && readFileSync(join(project.folder, file), "utf8")];
    };
    const wanted = await resultOf(process.execPath, `${PACKAGE}/dist/cli.cjs`);
    for (const launcher of ["cli.cjs", "cli.js"]) {
      deepStrictEqual(await resultOf(runtime, ...flags, `${PACKAGE}/dist/${launcher}`), wanted);
    }
  }
  await rejects(project.run(runtime, ...flags, `${PACKAGE}/dist/cli.cjs`, "fit", "absent.csv"), {
    code: 1,
    stderr: /^Error: Cannot read "absent.csv": there is no such file/,
  });
}
