// Standard output, and the files that a command writes.
import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { FastlogitError } from "../core/error.js";
import { reasonOf } from "../io/system-faults.js";
import { UsageError } from "./messages.js";
import { OUTPUT, write } from "./terminal.js";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Writes to standard output, no faster than its reader reads. */
export function print(chunks: Iterable<string>): void {
  for (const chunk of chunks) {
    try {
      write(OUTPUT, chunk);
    } catch (cause) {
      const { code = "", message } = cause as NodeJS.ErrnoException;
      // A reader such as `head` has all that it wants.
      if (["EPIPE", "ECONNRESET", "EOF"].includes(code)) process.exit();
      throw new FastlogitError("invalid-file", `Cannot write to standard output: ${message}.`, { cause });
    }
  }
}

/** Prints a value as JSON. Typed arrays become lists. */
export function printJson(value: unknown): void {
  const listed = (_: string, part: unknown): unknown => (ArrayBuffer.isView(part) ? [...(part as Float64Array)] : part);
  print([`${JSON.stringify(value, listed, 2)}\n`]);
}

/** Refuses a path that cannot be written, or that is an input or another output under any name. */
export function checkOutputs(outputs: readonly { flag: string; path: string }[], inputs: readonly string[]): void {
  const writers = new Map<string, string>();
  for (const { flag, path } of outputs) {
    checkOutput(flag, path, inputs);
    const canonical = canonicalPath(path);
    if (writers.has(canonical)) {
      throw new UsageError(
        `${flag} would overwrite "${path}", which ${writers.get(canonical)} writes. Choose another path.`,
      );
    }
    writers.set(canonical, flag);
  }
}

/** One name for a file that may not exist yet, however its path is spelt. */
function canonicalPath(path: string): string {
  const canonical = statusOf(path)?.isFile()
    ? realpathSync.native(path)
    : join(realpathSync.native(dirname(path)), basename(path));
  // These systems' usual file systems ignore letter case.
  return ["darwin", "win32"].includes(process.platform) ? canonical.normalize().toLowerCase() : canonical;
}

function checkOutput(flag: string, path: string, inputs: readonly string[]): void {
  const existing = statusOf(path);
  const isSame = (input: Stats | undefined): boolean => input?.ino === existing?.ino && input?.dev === existing?.dev;
  if (existing?.isFile() && inputs.some((input) => isSame(input === "-" ? fstatSync(0) : statusOf(input)))) {
    throw new UsageError(`${flag} would overwrite the input "${path}". Choose another path.`);
  }
  if (existing?.isDirectory() || /[\\/]$/.test(path)) throw cannotWrite(path, { code: "EISDIR" });
  try {
    if (existing) accessSync(path, constants.W_OK);
    if (!existing || existing.isFile()) accessSync(`${dirname(existing ? realpathSync(path) : path)}/`, constants.W_OK);
  } catch (cause) {
    throw cannotWrite(path, cause);
  }
}

/** Writes a file beside its place and then moves it there, so that a failure or a signal leaves only an earlier file. */
export async function writeWhole(path: string, chunks: Iterable<string | Uint8Array>): Promise<void> {
  const existing = statusOf(path);
  let draft: string | undefined;
  const cleanUp = (): void => {
    for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
    if (draft) rmSync(draft, { force: true });
  };
  const onSignal = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  try {
    // A device or a pipe cannot be replaced.
    if (existing && !existing.isFile()) await writeChunks(openSync(path, "w"), chunks);
    else {
      for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
      const target = existing ? realpathSync(path) : path;
      const name = join(dirname(target), `.${basename(target).slice(0, 50)}.${process.pid}.tmp`);
      const descriptor = openSync(name, "wx", existing?.mode);
      draft = name;
      await writeChunks(descriptor, chunks);
      renameSync(draft, target);
    }
  } catch (cause) {
    throw cause instanceof FastlogitError ? cause : cannotWrite(path, cause);
  } finally {
    cleanUp();
  }
}

async function writeChunks(descriptor: number, chunks: Iterable<string | Uint8Array>): Promise<void> {
  try {
    for (const chunk of chunks) {
      writeFileSync(descriptor, chunk);
      // A signal is heard only between tasks.
      await new Promise(setImmediate);
    }
  } finally {
    closeSync(descriptor);
  }
}

function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    // Reading or writing the path will say what is wrong with it.
    return undefined;
  }
}

function cannotWrite(path: string, cause: unknown): FastlogitError {
  const reason = reasonOf(cause, "its folder does not exist");
  return new FastlogitError("invalid-file", `Cannot write "${path}": ${reason}. Choose another path.`, { cause });
}
