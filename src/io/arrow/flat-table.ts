/** A FlatBuffers table, in which Arrow keeps its metadata. Reading past the buffer throws. */
export class FlatTable {
  private readonly view: DataView;
  private readonly start: number;
  private readonly spend: (bytes: number) => void;

  /** `pointer` is where the table's offset stands. `spend` is told the size of each vector that is reached. */
  constructor(view: DataView, pointer: number, spend: (bytes: number) => void) {
    this.view = view;
    this.start = pointer + view.getInt32(pointer, true);
    this.spend = spend;
  }

  /** A field's value, by the field's number; 0 if it is absent. */
  integer(field: number, bytes: 1 | 4 | 8): number {
    const at = this.positionOf(field);
    if (at === undefined) return 0;
    if (bytes === 1) return this.view.getUint8(at);
    return bytes === 4 ? this.view.getInt32(at, true) : this.long(at);
  }

  /** The table that a field points to, if any. */
  table(field: number): FlatTable | undefined {
    const at = this.positionOf(field);
    return at === undefined ? undefined : new FlatTable(this.view, at, this.spend);
  }

  /** The tables of a vector. */
  tables(field: number): FlatTable[] {
    return this.elements(field, 4).map((at) => new FlatTable(this.view, at, this.spend));
  }

  /** The elements of a vector of structs, each as `count` 64-bit integers. */
  structs(field: number, count: number): number[][] {
    return this.elements(field, 8 * count).map((at) => Array.from({ length: count }, (_, i) => this.long(at + 8 * i)));
  }

  /** Where a vector's elements start, and how many there are. A string is a vector of stride 1. */
  vector(field: number, stride: number): { first: number; length: number } {
    const at = this.positionOf(field);
    if (at === undefined) return { first: 0, length: 0 };
    const first = at + this.view.getInt32(at, true) + 4;
    const length = this.view.getUint32(first - 4, true);
    if (first + length * stride > this.view.byteLength) throw new Error("a list in its metadata is too long");
    this.spend(length * stride);
    return { first, length };
  }

  private elements(field: number, stride: number): number[] {
    const { first, length } = this.vector(field, stride);
    return Array.from({ length }, (_, i) => first + i * stride);
  }

  private long(at: number): number {
    return Number(this.view.getBigInt64(at, true));
  }

  private positionOf(field: number): number | undefined {
    const vtable = this.start - this.view.getInt32(this.start, true);
    const slot = 4 + 2 * field;
    const offset = slot < this.view.getInt16(vtable, true) ? this.view.getInt16(vtable + slot, true) : 0;
    return offset === 0 ? undefined : this.start + offset;
  }
}
