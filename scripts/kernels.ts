import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { runTool } from "./tool.js";

export const KERNELS = "build/kernels.wasm";

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Compiles assembly/, unless the binary is newer than all that it is made from. */
export async function compileKernels(): Promise<void> {
  const sources = readdirSync("assembly", { recursive: true, encoding: "utf8" }).map((name) => join("assembly", name));
  const inputs = [...sources, "asconfig.json", "node_modules/assemblyscript/package.json"];
  if (inputs.some((path) => changedAt(path) >= changedAt(KERNELS))) await runTool("assemblyscript", "asc");
}
