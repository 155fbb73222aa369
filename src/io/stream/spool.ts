import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { FastlogitError, printable } from "../../core/error.js";

const lengthBytes = 4;
const reasons: Record<string, string> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "it has grown past the largest file that is allowed",
  ENOENT: "the folder does not exist",
  EACCES: "permission is denied",
  EROFS: "the file system is read-only",
};

/**
 * A temporary file of records, each a list of numbers, texts and typed arrays. It loses its name before anything is
 * written, so nobody else can open it, and the system frees it however the process ends.
 */
export class Spool {
  private readonly descriptor: number;
  private size = 0;

  constructor() {
    const path = join(tmpdir(), `fastlogit-${randomUUID()}`);
    this.descriptor = refusingFaults(() => openSync(path, "wx+", 0o600));
    refusingFaults(() => unlinkSync(path));
  }

  /** Adds a record, and returns its address. */
  append(record: readonly unknown[]): number {
    const address = this.size;
    const body = serialize(record);
    const length = Buffer.alloc(lengthBytes);
    length.writeUInt32LE(body.length);
    for (const bytes of [length, body]) {
      this.transfer(writeSync, bytes, this.size);
      this.size += bytes.length;
    }
    return address;
  }

  /** A copy of the record at an address. */
  read(address: number): unknown[] {
    const length = this.transfer(readSync, Buffer.alloc(lengthBytes), address).readUInt32LE();
    return deserialize(this.transfer(readSync, Buffer.allocUnsafeSlow(length), address + lengthBytes));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private transfer(
    move: (descriptor: number, bytes: Buffer, start: number, length: number, position: number) => number,
    bytes: Buffer,
    position: number,
  ): Buffer {
    refusingFaults(() => {
      for (let done = 0; done < bytes.length; ) {
        const moved = move(this.descriptor, bytes, done, bytes.length - done, position + done);
        if (moved === 0) throw new Error("it is cut short");
        done += moved;
      }
    });
    return bytes;
  }
}

function refusingFaults<T>(act: () => T): T {
  try {
    return act();
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw new FastlogitError(
      "limit",
      `Cannot keep the rows in a temporary file in "${printable(tmpdir())}": ${reasons[code] ?? message}. ` +
        `Set ${process.platform === "win32" ? "TEMP" : "TMPDIR"} to a folder with about twice as much room as the data take.`,
      { cause },
    );
  }
}
