import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** Found from this file, so that a run can start in any folder. */
export const benchFolder = dirname(fileURLToPath(import.meta.url));
/** The package that is measured. */
export const packageFolder = dirname(benchFolder);
/** Holds the data, the optima, the peers' figures and the results. */
export const cacheFolder = join(benchFolder, ".cache");
/** Not in the cache, which may be a link to elsewhere: the place of a driver decides which "fastlogit" it imports. */
export const compiledFolder = join(packageFolder, "build", "drivers");
/** The built command line. */
export const commandPath = join(packageFolder, "dist", "cli.cjs");

/** The folder that an environment variable names, or else the one where a Debian package put `file`. */
export function debianFolder(debianPackage: string, file: string, variable: string): string {
  const folder = process.env[variable];
  if (folder) return folder;
  const path = installedFiles(debianPackage).find((installed) => installed.endsWith(`/${file}`));
  if (path) return dirname(path);
  throw new Error(`Run "apt-get install ${debianPackage}", or set ${variable} to a folder that holds ${file}.`);
}

function installedFiles(debianPackage: string): string[] {
  try {
    return execFileSync("dpkg", ["-L", debianPackage], { encoding: "utf8", stdio: "pipe" }).split("\n");
  } catch {
    return [];
  }
}
