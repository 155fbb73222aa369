import { viewOf } from "../bytes.js";

/** Reads the fields of an SPSS file in order, and refuses to pass its end. */
export class Cursor {
  position = 0;
  readonly bytes: Uint8Array;
  readonly littleEndian: boolean;
  private readonly view: DataView;

  constructor(bytes: Uint8Array, littleEndian: boolean) {
    this.bytes = bytes;
    this.littleEndian = littleEndian;
    this.view = viewOf(bytes);
  }

  get remaining(): number {
    return this.bytes.length - this.position;
  }

  /** Moves on, and returns the position before the move. */
  skip(length: number): number {
    if (!(length >= 0 && length <= this.remaining))
      throw new Error(`a record at byte ${this.position} runs past the end`);
    this.position += length;
    return this.position - length;
  }

  /** A view of the next bytes. */
  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.position);
  }

  /** A view of the bytes that follow their own 32-bit count. */
  takeCounted(): Uint8Array {
    return this.take(this.int32());
  }

  /** A cursor of the same byte order over other bytes. */
  over(bytes: Uint8Array): Cursor {
    return new Cursor(bytes, this.littleEndian);
  }

  byte(): number {
    return this.bytes[this.skip(1)];
  }

  int32(): number {
    return this.view.getInt32(this.skip(4), this.littleEndian);
  }

  int64(): number {
    return Number(this.view.getBigInt64(this.skip(8), this.littleEndian));
  }

  float64(): number {
    return this.view.getFloat64(this.skip(8), this.littleEndian);
  }
}
