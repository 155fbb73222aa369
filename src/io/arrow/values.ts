import { type DataType, Type } from "@uwdata/flechette/src/index.js";
import { checkLimit } from "../limits.js";

type Integers = ArrayLike<number | bigint>;

/** One batch of a column, as Flechette holds it before any value is read. */
export interface ColumnBatch {
  type: DataType;
  length: number;
  nullCount: number;
  validity?: Uint8Array;
  values?: Integers;
  offsets?: Integers;
  sizes?: Integers;
  children?: ColumnBatch[];
  dictionary?: Iterable<unknown> & { length: number; data: ColumnBatch[] };
  /** The numbers behind a batch of dates. */
  source?: ColumnBatch;
  isValid(index: number): boolean;
}

/** Throws if a batch points outside its buffers. Flechette would make up those values, however many. */
export function checkValues(batch: ColumnBatch): void {
  const { type, length, nullCount, validity, values, offsets, children = [], dictionary } = batch.source ?? batch;
  checkLimit("cells", length);
  children.forEach(checkValues);
  const available = children[0]?.length ?? values?.length ?? 0;
  const isInBounds =
    (!nullCount || !validity || 8 * validity.length >= length) &&
    (offsets && type.typeId !== Type.Union
      ? areWithin(batch, offsets, available)
      : available >= length * widthOf(type)) &&
    (!dictionary || areKeys(batch, dictionary.length));
  if (!isInBounds) throw new Error("a column points outside its data");
}

/** The fewest elements of its buffer or first child that a row takes. */
function widthOf(type: DataType): number {
  if (type.typeId === Type.Null || type.typeId === Type.RunEndEncoded || type.typeId === Type.Union) return 0;
  if (type.typeId === Type.Struct) return Math.min(1, type.children.length);
  if (type.typeId === Type.Bool) return 1 / 8;
  return "stride" in type ? type.stride : 1;
}

function areWithin({ length, sizes }: ColumnBatch, offsets: Integers, available: number): boolean {
  for (let row = 0; row < length; row++) {
    const start = Number(offsets[row]);
    const end = sizes ? start + Number(sizes[row]) : Number(offsets[row + 1]);
    if (!(start >= 0 && start <= end && end <= available)) return false;
  }
  return true;
}

function areKeys(batch: ColumnBatch, levels: number): boolean {
  for (let row = 0; row < batch.length; row++) {
    const key = Number(batch.values?.[row]);
    if (!(key >= 0 && key < levels) && (!batch.nullCount || batch.isValid(row))) return false;
  }
  return true;
}
