import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const OUTPUT = { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 26 } as const;

/** Runs Node in a folder, and returns what it prints. */
export const runNode = (cwd: string, ...parameters: string[]): string =>
  execFileSync(process.execPath, parameters, { cwd, ...OUTPUT });

/** Runs a command line in a folder, and returns what it prints. */
export const runShell = (cwd: string, line: string): string => execSync(line, { cwd, ...OUTPUT });

/** Packs the built package under `folder`. Returns the tarball's path. */
export function pack(folder: string): string {
  // Packing in place would run `prepare`, which rebuilds dist/ while other tests read it.
  const { scripts: _, ...manifest } = JSON.parse(readFileSync("package.json", "utf8"));
  const source = join(folder, "source");
  for (const name of manifest.files) cpSync(name, join(source, name), { recursive: true });
  writeFileSync(join(source, "package.json"), JSON.stringify(manifest));
  runShell(source, "npm pack");
  return join(source, `${manifest.name}-${manifest.version}.tgz`);
}

/** Makes a project in a folder, with the tarball as its one dependency. */
export function install(tarball: string, project: string): void {
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  runShell(project, `npm install --offline --no-audit --no-package-lock "${tarball}"`);
}

/** Packs the built package and installs it in a new project under `folder`. Returns the project's path. */
export function installPacked(folder: string): string {
  const project = join(folder, "project");
  install(pack(folder), project);
  cpSync("test/package/project", project, { recursive: true });
  return project;
}
