// Opens a path or standard input, and decides whether it is read whole or streamed.
import { closeSync, fstatSync, openSync, readFileSync, readSync } from "node:fs";
import { FastlogitError } from "../core/error.js";
import { checkLimit, limits } from "../io/limits.js";
import type { ReadOptions } from "../io/options.js";
import { isDelimited } from "../io/read-table.js";
import { cannotRead } from "../io/source.js";
import { whenReady } from "./terminal.js";

/** Delimited text is streamed above this many bytes. Read whole, it takes about five times its size in memory. */
export const STREAMED_FROM = 100_000_000;

/** The most bytes of delimited text that can be read whole. */
export const MOST_WHOLE = limits["bytes of text"];

/** Enough bytes to tell the formats apart, and few enough that the garbage collector frees the text of a part cheaply. */
const PART_BYTES = 100_000;

/** Delimited text that is still to be read. */
export interface Stream {
  /** Call it once. `onRead` hears the share that has been read, where the size is known. */
  parts(onRead: (fraction: number) => void): Iterator<Uint8Array>;
  /** Whether it could have been read whole. That is known once all parts have been taken. */
  fitsMemory(): boolean;
}

/** A file's bytes, or a stream of them. */
export type Input = Uint8Array | Stream;

/** The bytes of a file, or of standard input for `-`. */
export function readInput(path: string): Uint8Array {
  const { size, parts, readAll } = open(path);
  return size === undefined ? gather([], parts) : readAll();
}

/** Opens data. Unless `stream` says which, delimited text is streamed if it has more than `mostWhole` bytes. */
export async function openInput(
  path: string,
  options: ReadOptions,
  stream: boolean | undefined,
  mostWhole = STREAMED_FROM,
): Promise<Input> {
  const most = stream === undefined ? mostWhole : stream ? 0 : Number.POSITIVE_INFINITY;
  const { size, parts, readAll } = open(path);
  if (size !== undefined && size <= most) return readAll();
  // A pipe shows its size only as it is read.
  const start: Uint8Array[] = [];
  let bytes = 0;
  while (bytes <= (size === undefined ? most : 0)) {
    const { done, value } = parts.next();
    if (done) return Buffer.concat(start);
    start.push(value);
    bytes += value.length;
    checkLimit("bytes in a file", bytes);
  }
  if (!(await isDelimited(start[0], options))) {
    if (stream) throw new FastlogitError("invalid-file", "Only delimited text can be streamed. Leave out --stream.");
    checkLimit("bytes in a file", size ?? 0);
    return gather(start, parts);
  }
  function* all(onRead: (fraction: number) => void): Generator<Uint8Array> {
    for (let part = start.shift(); part; part = start.shift()) yield part;
    for (const part of parts) {
      bytes += part.length;
      if (size !== undefined) onRead(bytes / size);
      yield part;
    }
  }
  return { parts: all, fitsMemory: () => bytes <= MOST_WHOLE };
}

function gather(start: Uint8Array[], rest: Iterable<Uint8Array>): Uint8Array {
  let bytes = start.reduce((total, part) => total + part.length, 0);
  for (const part of rest) {
    start.push(part);
    bytes += part.length;
    checkLimit("bytes in a file", bytes);
  }
  return Buffer.concat(start);
}

/** Only a file on a disk has a size. Either `parts` or `readAll` may be used, and closes the file at its end. */
function open(path: string): { size: number | undefined; parts: Generator<Uint8Array>; readAll(): Uint8Array } {
  const refusing = <T>(act: () => T): T => {
    try {
      return act();
    } catch (cause) {
      throw cannotRead(path, cause);
    }
  };
  const descriptor = path === "-" ? 0 : refusing(() => openSync(path, "r"));
  const status = refusing(() => fstatSync(descriptor));
  const close = (): void => {
    if (path !== "-") closeSync(descriptor);
  };
  function* parts(): Generator<Uint8Array> {
    for (let length = PART_BYTES; length === PART_BYTES; ) {
      const part = Buffer.allocUnsafe(PART_BYTES);
      length = refusing(() => fill(descriptor, part));
      if (length > 0) yield part.subarray(0, length);
    }
    close();
  }
  function readAll(): Uint8Array {
    checkLimit("bytes in a file", status.size);
    const bytes = refusing(() => readFileSync(descriptor));
    close();
    return bytes;
  }
  return { size: status.isFile() ? status.size : undefined, parts: parts(), readAll };
}

/** Reads until the buffer is full or the input ends, and returns the count of bytes. */
function fill(descriptor: number, buffer: Uint8Array): number {
  let length = 0;
  while (length < buffer.length) {
    try {
      const count = whenReady(() => readSync(descriptor, buffer, length, buffer.length - length, null));
      if (count === 0) break;
      length += count;
    } catch (error) {
      // Windows ends a pipe with an error.
      if ((error as NodeJS.ErrnoException).code === "EOF") break;
      throw error;
    }
  }
  return length;
}
