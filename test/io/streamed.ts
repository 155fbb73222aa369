import { expect } from "vitest";
import { FastlogitError, type FileTable, type ReadOptions, readTable } from "../../src/io/index.js";
import { spoolText } from "../../src/io/stream/spool-text.js";

/** Reads bytes as a stream of small parts, into small blocks, and joins those again. */
export async function streamed(
  bytes: Uint8Array,
  options: ReadOptions,
  partBytes: number,
  blockSize: number,
): Promise<FileTable> {
  function* parts(): Generator<Uint8Array> {
    for (let at = 0; at < bytes.length; at += partBytes) yield bytes.subarray(at, at + partBytes);
  }
  const table = await spoolText(parts(), options, blockSize);
  try {
    return table.whole();
  } finally {
    table.spool.close();
  }
}

/** The data of a table, or the code and message of its refusal. */
export async function readOrRefuse(read: () => Promise<FileTable>): Promise<unknown> {
  try {
    const { names, rows, columns, info, lines, headerless, notes } = await read();
    return { names, rows, columns, info, lines, headerless, notes };
  } catch (error) {
    if (error instanceof FastlogitError) return `${error.code}: ${error.message}`;
    throw error;
  }
}

/** Reads text whole, and checks that streaming it gives the same table or the same refusal. */
export async function readBothWays(text: string, options: ReadOptions = {}): Promise<FileTable> {
  const bytes = Buffer.from(text);
  const whole = await readOrRefuse(() => readTable(bytes, options));
  expect(await readOrRefuse(() => streamed(bytes, options, 50, 60))).toEqual(whole);
  return readTable(bytes, options);
}

/** A number of lines, each with its line break. */
export function lines(count: number, lineOf: (row: number) => string): string {
  return Array.from({ length: count }, (_, row) => `${lineOf(row)}\n`).join("");
}
