import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";

/** Runs a command of an installed package. Going through Node avoids the shell that Windows needs for `.bin`. */
export async function runTool(packageName: string, command: string, ...parameters: string[]): Promise<void> {
  const folder = join("node_modules", packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  await promisify(execFile)(process.execPath, [join(folder, bin[command]), ...parameters]);
}
