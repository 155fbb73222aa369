import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const OUTPUT = { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 };

/** Runs Node in a folder, and returns what it prints. */
export const runNode = (cwd, ...parameters) => execFileSync(process.execPath, parameters, { cwd, ...OUTPUT });

/** Runs a command line in a folder, and returns what it prints. */
export const runShell = (cwd, line) => execSync(line, { cwd, ...OUTPUT });

/** Packs the built package and installs it in a new project under `folder`. Returns the project's path. */
export function installPacked(folder) {
  // Packing in place would run `prepare`, which rebuilds dist/ while other tests read it.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  const [source, project] = [join(folder, "source"), join(folder, "project")];
  for (const name of manifest.files) cpSync(name, join(source, name), { recursive: true });
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  runShell(source, "npm pack");

  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  runShell(project, `npm install --offline --no-audit ../source/${manifest.name}-${manifest.version}.tgz`);
  cpSync("test/package/project", project, { recursive: true });
  return project;
}
