import { FastlogitError, refuse } from "../core/error.js";
import { printable, quote } from "../core/wording.js";
import { checkLimit } from "./limits.js";
import { reasonOf } from "./system-faults.js";

/** A file: a `Blob` or `File`, its bytes, or its path where there is a file system. */
export type Source = Blob | Uint8Array | ArrayBuffer | string;

/** The bytes of a source: a view, not a copy, if it is in memory already. */
export async function readBytes(source: Source): Promise<Uint8Array> {
  if (typeof source === "string") return readPath(source);
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (typeof source?.arrayBuffer !== "function") {
    refuse("invalid-file", `Cannot read ${quote(source)} as a file.`, "give a Blob, bytes or a path");
  }
  checkLimit("bytes in a file", source.size);
  return new Uint8Array(await source.arrayBuffer());
}

async function readPath(path: string): Promise<Uint8Array> {
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (!files || path.includes("\n")) {
    refuse("invalid-file", `Cannot open ${quote(path)} as a path.`, "give bytes or a Blob, such as new Blob([text])");
  }
  try {
    checkLimit("bytes in a file", (await files.stat(path)).size);
    return await readBytes(await files.readFile(path));
  } catch (cause) {
    if (cause instanceof FastlogitError) throw cause;
    throw cannotRead(path, cause);
  }
}

/** The refusal of a path, for what the system threw. */
export function cannotRead(path: string, cause: unknown): FastlogitError {
  const reason = reasonOf(cause, "there is no such file");
  const problem = `Cannot read "${printable(path.slice(0, 500))}": ${reason}.`;
  return new FastlogitError("invalid-file", problem, { remedies: ["check the path"], cause });
}
