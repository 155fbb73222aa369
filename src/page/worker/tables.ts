import { type FileTable, readTable } from "fastlogit/io";
import type { Source } from "../protocol.js";

let last: { key: string; table: FileTable } | undefined;

/** The table of a source. The last one is kept, so a file is read again only after a cancel. */
export async function tableOf({ id, file, reading }: Source): Promise<FileTable> {
  const key = JSON.stringify([id, reading]);
  if (last?.key !== key) {
    // Lets go of the old table before the new one needs the memory.
    last = undefined;
    last = { key, table: await readTable(await bytesOf(file), reading) };
  }
  return last.table;
}

/** A browser refuses a file that has changed since it was chosen, in words that do not say so. */
function bytesOf(file: File): Promise<ArrayBuffer> {
  return file.arrayBuffer().catch((cause) => {
    throw new Error(`Cannot read ${file.name}. It may be a folder, too large, or changed. Open it again.`, { cause });
  });
}
