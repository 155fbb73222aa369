import { checkLimit } from "../limits.js";
import { Cursor } from "./cursor.js";

/** A variable as its record gives it. Texts stay bytes, since the encoding comes later in the file. */
export interface Variable {
  shortName: Uint8Array;
  /** Empty if it has none. */
  label: Uint8Array;
  /** 0 for a number, otherwise the bytes in its text. */
  width: number;
  /** Its index among the 8-byte slots of a case. */
  slot: number;
  /** The code of its print format. */
  format: number;
  /** With `hasMissingRange`, the first two are the ends of the range. */
  missing: Uint8Array[];
  hasMissingRange: boolean;
  valueLabels: { code: Uint8Array; label: Uint8Array }[];
}

/** All that comes before the cases, as in the GNU PSPP Developers Guide, "System File Format". */
export interface Dictionary {
  /** 0 for none, 1 for bytecode, 2 for bytecode within zlib. */
  compression: number;
  /** Negative if the file does not say. */
  caseCount: number;
  /** The slot of the weight variable, or -1 if the cases are not weighted. */
  weightSlot: number;
  /** What bytecode adds to a small whole number. */
  bias: number;
  slotCount: number;
  variables: Variable[];
  /** The bodies of the extension records, by subtype. */
  extensions: Map<number, Uint8Array>;
}

const RECORD = { variable: 2, labels: 3, labelledVariables: 4, document: 6, extension: 7, end: 999 };

/** Reads the dictionary, and leaves the cursor at the first case. */
export function readDictionary(bytes: Uint8Array): { dictionary: Dictionary; cursor: Cursor } {
  // The layout code, 2 or 3, shows the byte order.
  const cursor = new Cursor(bytes, bytes[64] !== 0);
  cursor.skip(72);
  const compression = cursor.int32();
  const weightSlot = cursor.int32() - 1;
  const caseCount = cursor.int32();
  const bias = cursor.float64();
  cursor.skip(84);
  const bySlot = new Map<number, Variable>();
  const extensions = new Map<number, Uint8Array>();
  let slotCount = 0;
  for (let type = cursor.int32(); type !== RECORD.end; type = cursor.int32()) {
    if (type === RECORD.variable) {
      const variable = readVariable(cursor, slotCount++);
      // A width of -1 marks a further slot of the text before it.
      if (variable.width >= 0) bySlot.set(variable.slot, variable);
      checkLimit("columns", bySlot.size);
    } else if (type === RECORD.labels) readLabels(cursor, bySlot);
    else if (type === RECORD.document) cursor.skip(80 * cursor.int32());
    else if (type === RECORD.extension) extensions.set(cursor.int32(), cursor.take(cursor.int32() * cursor.int32()));
    else throw new Error(`unknown record type ${type} at byte ${cursor.position - 4}`);
  }
  cursor.skip(4);
  const variables = [...bySlot.values()];
  const fits = ({ slot, width }: Variable, index: number): boolean =>
    slot + Math.max(1, Math.ceil(width / 8)) === (variables[index + 1]?.slot ?? slotCount);
  if (variables[0]?.slot !== 0 || !variables.every(fits)) throw new Error("its variables do not fill a case");
  if (compression < 0 || compression > 2) throw new Error(`unknown compression ${compression}`);
  return { dictionary: { compression, caseCount, weightSlot, bias, slotCount, variables, extensions }, cursor };
}

function readVariable(cursor: Cursor, slot: number): Variable {
  const width = cursor.int32();
  const hasLabel = cursor.int32() !== 0;
  const missingCount = cursor.int32();
  const format = (cursor.int32() >> 16) & 0xff;
  cursor.skip(4);
  const shortName = cursor.take(8);
  if (width < -1 || width > 255 || ![-3, -2, 0, 1, 2, 3].includes(missingCount)) {
    throw new Error(`the variable at byte ${cursor.position - 32} is malformed`);
  }
  const label = hasLabel ? cursor.takeCounted() : new Uint8Array();
  // The label is padded to a multiple of 4.
  cursor.skip((4 - (label.length % 4)) % 4);
  const missing = Array.from({ length: Math.abs(missingCount) }, () => cursor.take(8));
  return { shortName, label, width, slot, format, missing, hasMissingRange: missingCount < 0, valueLabels: [] };
}

function readLabels(cursor: Cursor, bySlot: Map<number, Variable>): void {
  const labels: Variable["valueLabels"] = [];
  for (let left = cursor.int32(); left > 0; left--) {
    const code = cursor.take(8);
    const length = cursor.byte();
    labels.push({ code, label: cursor.take(length) });
    // The length byte and the label are padded to a multiple of 8.
    cursor.skip(7 - (length % 8));
  }
  if (cursor.int32() !== RECORD.labelledVariables) throw new Error("some value labels have no variable");
  for (let left = cursor.int32(); left > 0; left--) {
    const variable = bySlot.get(cursor.int32() - 1);
    if (!variable) throw new Error("some value labels have no variable");
    variable.valueLabels = labels;
  }
}
