// Standard output and standard error. Node's streams take milliseconds to load, so only a terminal is written by them.
import { fstatSync, writeSync } from "node:fs";
import { printable } from "../core/wording.js";

/** The descriptors of standard output and standard error. */
export const OUTPUT = 1;
export const ERRORS = 2;

/** The stream of a descriptor, if that is a terminal. */
export function terminalOf(descriptor: number): NodeJS.WriteStream | undefined {
  if (!fstatSync(descriptor).isCharacterDevice()) return undefined;
  const stream = descriptor === OUTPUT ? process.stdout : process.stderr;
  return stream.isTTY ? stream : undefined;
}

/** Writes no faster than the reader reads. A terminal would obey a cell's control characters, so it is shown their codes. */
export function write(descriptor: number, text: string): void {
  const terminal = terminalOf(descriptor);
  if (terminal) terminal.write(text.replace(/[^\t\n]+/g, printable));
  else {
    const bytes = Buffer.from(text);
    for (let done = 0; done < bytes.length; ) done += whenReady(() => writeSync(descriptor, bytes, done));
  }
}

/** Repeats a read or a write for as long as a pipe that does not block has no bytes or no room. */
export function whenReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
