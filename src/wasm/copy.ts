import type { Numbers } from "./workspace.js";

/** Below this length, a call into the host costs more than it saves. */
const LONG = 300;

/**
 * Only a native one is of use. Deno's is written in JavaScript, like those that bundlers put on `globalThis`. In an edge
 * route of Next.js, `getBuiltinModule` only throws.
 */
const nativeBuffer =
  "Deno" in globalThis || "EdgeRuntime" in globalThis
    ? undefined
    : globalThis.process?.getBuiltinModule?.("node:buffer")?.Buffer;

/**
 * `target.set(values, offset)`, for values of the same type or of another size. V8 copies to shared memory a word at a
 * time, at half the speed of `memcpy`, which Node's `Buffer.fill` calls whatever the memory.
 */
export function copyValues(target: Numbers, values: Numbers, offset: number): void {
  const size = target.BYTES_PER_ELEMENT;
  const isQuicker =
    values.length > LONG &&
    nativeBuffer &&
    !(target.buffer instanceof ArrayBuffer) &&
    values.BYTES_PER_ELEMENT === size;
  if (!isQuicker) target.set(values, offset);
  else {
    nativeBuffer
      .from(target.buffer, target.byteOffset + offset * size, values.byteLength)
      .fill(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
  }
}
