// What the values of a Parquet column mean, from its own schema and from the Arrow schema that many writers add.

import { decodeIPC } from "@uwdata/flechette/src/decode/decode-ipc.js";
import { type Field, type Schema, Type } from "@uwdata/flechette/src/index.js";
import type { SchemaElement } from "hyparquet";
import { durationConverter } from "../arrow/fields.js";
import { checkMetadata } from "../arrow/metadata.js";
import { viewOf } from "../bytes.js";
import { fromInterval, fromTicks, type ValueConverter } from "../typed-column.js";

const TICKS_IN_SECOND = { MILLIS: 1e3, MICROS: 1e6, NANOS: 1e9 };

/** The schema that a file holds in base64 under the key `ARROW:schema`. */
export function readArrowSchema(base64: string | undefined): Schema | undefined {
  if (base64 === undefined) return undefined;
  try {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    checkMetadata(bytes);
    return decodeIPC(bytes).schema;
  } catch {
    // It may name a type that is newer than Flechette, and Parquet's own schema is enough to read the file.
    return undefined;
  }
}

/** The converter for a column of times, durations or intervals. Parquet has no durations, so only Arrow's field tells. */
export function parquetDurationConverter(element: SchemaElement, field: Field | undefined): ValueConverter | undefined {
  const { logical_type: logicalType, converted_type: convertedType } = element;
  if (logicalType?.type === "TIME") return fromTicks(TICKS_IN_SECOND[logicalType.unit]);
  if (convertedType === "TIME_MILLIS") return fromTicks(TICKS_IN_SECOND.MILLIS);
  if (convertedType === "TIME_MICROS") return fromTicks(TICKS_IN_SECOND.MICROS);
  if (convertedType === "INTERVAL") return readInterval;
  return field?.type.typeId === Type.Duration ? durationConverter(field.type) : undefined;
}

/** Months, days and milliseconds, as little-endian 32-bit integers. */
function readInterval(value: unknown): ReturnType<ValueConverter> {
  const view = viewOf(value as Uint8Array);
  return fromInterval(view.getUint32(0, true), view.getUint32(4, true), view.getUint32(8, true) / 1e3);
}

/** The element as Hyparquet can read it. It throws at an interval, but gives the bytes if they have no annotation. */
export function readableElement(element: SchemaElement): SchemaElement {
  return element.converted_type === "INTERVAL" ? { ...element, converted_type: undefined } : element;
}
