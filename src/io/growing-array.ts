/** A typed array that doubles as it fills. */
export class GrowingArray<T extends Float64Array | Uint32Array | Int32Array> {
  length = 0;
  private items: T;
  private readonly Kind: new (
    length: number,
  ) => T;

  constructor(Kind: new (length: number) => T) {
    this.Kind = Kind;
    this.items = new Kind(8);
  }

  push(value: number): void {
    if (this.length === this.items.length) {
      const larger = new this.Kind(2 * this.length);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = value;
  }

  last(): number {
    return this.items[this.length - 1];
  }

  /** Starts again, and overwrites what earlier views show. */
  clear(): void {
    this.length = 0;
  }

  /** A view of the items so far. */
  view(): T {
    return this.items.subarray(0, this.length) as T;
  }
}
