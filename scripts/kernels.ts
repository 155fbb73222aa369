import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runTool } from "./tool.js";

const KERNELS = "build/kernels.wasm";

const EXPORT_SECTION = 7;

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** A length as WebAssembly writes it: seven bits to a byte, the lowest first. */
const lengthBytes = (length: number): number[] =>
  length < 128 ? [length] : [128 | (length % 128), ...lengthBytes(length >> 7)];

/** The binary, with the names that the bundles call its exports by. There are fewer than 128 functions. */
export function renamedKernels(shortName: (name: string) => string): Buffer {
  const binary = readFileSync(KERNELS);
  const exported = WebAssembly.Module.exports(new WebAssembly.Module(binary));
  let position = binary.indexOf(exported[0].name) - 1;
  const entries = exported.map(({ name }) => {
    position += name.length + 3;
    return { name, kindAndIndex: binary.subarray(position - 2, position) };
  });
  const section = (rename: (name: string) => string): Buffer => {
    const body = entries.flatMap(({ name, kindAndIndex }) => [
      rename(name).length,
      ...Buffer.from(rename(name)),
      ...kindAndIndex,
    ]);
    return Buffer.from([EXPORT_SECTION, ...lengthBytes(body.length + 1), entries.length, ...body]);
  };
  const old = section((name) => name);
  const start = binary.indexOf(old);
  if (start < 0) throw new Error(`The exports of ${KERNELS} are not laid out as scripts/kernels.ts expects.`);
  return Buffer.concat([binary.subarray(0, start), section(shortName), binary.subarray(start + old.length)]);
}

/** Compiles assembly/, unless the binary is newer than all that it is made from. */
export async function compileKernels(): Promise<void> {
  const sources = readdirSync("assembly", { recursive: true, encoding: "utf8" }).map((name) => join("assembly", name));
  const inputs = [...sources, "asconfig.json", "node_modules/assemblyscript/package.json"];
  if (inputs.some((path) => changedAt(path) >= changedAt(KERNELS))) await runTool("assemblyscript", "asc");
}
