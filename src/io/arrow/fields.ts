// What an Arrow schema says about the meaning of a column. Parquet files often carry such a schema too.
import { type DataType, type Field, IntervalUnit, type Schema, Type } from "@uwdata/flechette/src/index.js";
import { fromInterval, fromTicks, type LevelKind, type ValueConverter } from "../typed-column.js";

/** By Arrow's `TimeUnit`. */
const TICKS_IN_SECOND = [1, 1e3, 1e6, 1e9];

/** The converter for a type of time, duration or interval. */
export function durationConverter(type: DataType): ValueConverter | undefined {
  if (type.typeId === Type.Time || type.typeId === Type.Duration) return fromTicks(TICKS_IN_SECOND[type.unit]);
  if (type.typeId !== Type.Interval) return undefined;
  if (type.unit === IntervalUnit.YEAR_MONTH) return (months) => fromInterval(Number(months), 0, 0);
  return (value) => {
    const parts = value as ArrayLike<number>;
    return type.unit === IntervalUnit.DAY_TIME
      ? fromInterval(0, parts[0], parts[1] / 1e3)
      : fromInterval(parts[0], parts[1], parts[2] / 1e9);
  };
}

/**
 * Whether a field's dictionary lists levels in an order that somebody chose. R's factors do. Most other unordered
 * dictionaries are only a compression, in the order of first appearance.
 */
export function levelKindOf({ type }: Field, schema: Schema): LevelKind | undefined {
  if (type.typeId !== Type.Dictionary) return undefined;
  if (type.ordered) return "ordered";
  return schema.metadata?.has("r") ? "unordered" : undefined;
}
