import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { FastlogitError } from "../../core/error.js";
import { printable } from "../../core/wording.js";
import { reasonOf } from "../system-faults.js";

const LENGTH_BYTES = 4;

/**
 * A temporary file of records, each an object of numbers, texts and typed arrays. It loses its name before anything is
 * written, so nobody else can open it, and the system frees it however the process ends.
 */
export class Spool {
  private readonly descriptor: number;
  private size = 0;

  constructor() {
    const path = join(tmpdir(), `fastlogit-${randomUUID()}`);
    this.descriptor = refusingSystemErrors(() => openSync(path, "wx+", 0o600));
    refusingSystemErrors(() => unlinkSync(path));
  }

  /** Adds a record, and returns its address. */
  append(record: object): number {
    const address = this.size;
    const body = serialize(record);
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32LE(body.length);
    for (const bytes of [length, body]) {
      this.transfer(writeSync, bytes, this.size);
      this.size += bytes.length;
    }
    return address;
  }

  /** A copy of the record at an address. */
  read<T>(address: number): T {
    const length = this.transfer(readSync, Buffer.alloc(LENGTH_BYTES), address).readUInt32LE();
    return deserialize(this.transfer(readSync, Buffer.allocUnsafeSlow(length), address + LENGTH_BYTES));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private transfer(
    move: (descriptor: number, bytes: Buffer, start: number, length: number, position: number) => number,
    bytes: Buffer,
    position: number,
  ): Buffer {
    refusingSystemErrors(() => {
      let done = 0;
      while (done < bytes.length) {
        const moved = move(this.descriptor, bytes, done, bytes.length - done, position + done);
        if (moved === 0) throw new Error("it is cut short");
        done += moved;
      }
    });
    return bytes;
  }
}

function refusingSystemErrors<T>(act: () => T): T {
  try {
    return act();
  } catch (cause) {
    const reason = reasonOf(cause, "the folder does not exist");
    const variable = process.platform === "win32" ? "TEMP" : "TMPDIR";
    const problem = `Cannot keep the rows in a temporary file in "${printable(tmpdir())}": ${reason}.`;
    const remedies = [`set ${variable} to a folder with about twice as much room as the data take`];
    throw new FastlogitError("limit", problem, { remedies, cause });
  }
}
