// Flechette allocates whatever the counts in a file ask for, so they are checked against the file's size first.
// The fields are numbered as in Arrow's File.fbs, Message.fbs and Schema.fbs.
import { Type } from "@uwdata/flechette/src/index.js";
import { partOf, viewOf } from "../bytes.js";
import { FlatTable } from "./flat-table.js";

const FOOTER = { schema: 1, dictionaries: 2, batches: 3, metadata: 4 };
const MESSAGE = { kind: 1, header: 2, bodyLength: 3, metadata: 4 };
const KIND = { schema: 1, dictionary: 2, batch: 3 };
const SCHEMA = { fields: 1, metadata: 2 };
const FIELD = { name: 0, kind: 2, type: 3, children: 5, metadata: 6 };
const BATCH = { nodes: 1, buffers: 2, compression: 3, variadicCounts: 4 };
const DICTIONARY_DATA = 1;
const DECIMAL_SCALE = 1;
const UNION_TYPES = 1;
// The digits of Arrow's widest decimal. Ten is raised to the scale as a BigInt.
const MOST_SCALE = 76;

type Open = (bytes: Uint8Array) => FlatTable;

/** Whether Arrow data are a stream, which begins with a message's marker, and not a file. */
export function isArrowStream(bytes: Uint8Array): boolean {
  return bytes[0] === 0xff;
}

/** Throws if the metadata of an Arrow file or stream describe more than it can hold. */
export function checkMetadata(bytes: Uint8Array): void {
  // Offsets may lead to one vector many times, or in a circle. Writers share little, so the total is bounded.
  let budget = 16 * bytes.length;
  const open: Open = (part) =>
    new FlatTable(viewOf(part), 0, (size) => {
      budget -= size;
      if (budget < 0) throw new Error("its metadata run in a circle");
    });

  if (isArrowStream(bytes)) {
    let at = 0;
    while (at < bytes.length) at = checkMessage(bytes, at, open);
    return;
  }
  const end = bytes.length - "ARROW1".length - 4;
  const length = viewOf(bytes).getInt32(end, true);
  const footer = open(partOf(bytes, end - length, length));
  checkSchema(footer.table(FOOTER.schema));
  footer.vector(FOOTER.metadata, 4);
  for (const field of [FOOTER.dictionaries, FOOTER.batches]) {
    for (const [offset] of footer.structs(field, 3)) checkMessage(bytes, offset, open);
  }
}

/** Returns where the next message starts. */
function checkMessage(bytes: Uint8Array, offset: number, open: Open): number {
  const view = viewOf(bytes);
  const start = offset + (view.getInt32(offset, true) === -1 ? 8 : 4);
  const length = view.getInt32(start - 4, true);
  if (length === 0) return bytes.length;
  const message = open(partOf(bytes, start, length));
  const body = partOf(bytes, start + length, message.integer(MESSAGE.bodyLength, 8));
  message.vector(MESSAGE.metadata, 4);
  const kind = message.integer(MESSAGE.kind, 1);
  const header = message.table(MESSAGE.header);
  if (kind === KIND.schema) checkSchema(header);
  else if (kind === KIND.batch) checkBatch(header, body, false);
  else if (kind === KIND.dictionary) checkBatch(header?.table(DICTIONARY_DATA), body, true);
  else throw new Error("a message is of no known kind");
  return start + length + body.length;
}

function checkSchema(schema: FlatTable | undefined): void {
  if (!schema) throw new Error("it has no schema");
  schema.vector(SCHEMA.metadata, 4);
  schema.tables(SCHEMA.fields).forEach(checkField);
}

function checkField(field: FlatTable): void {
  field.vector(FIELD.name, 1);
  field.vector(FIELD.metadata, 4);
  const kind = field.integer(FIELD.kind, 1);
  const type = field.table(FIELD.type);
  if (!type) throw new Error("a column has no type");
  if (kind === Type.Union) type.vector(UNION_TYPES, 4);
  if (kind === Type.Decimal && Math.abs(type.integer(DECIMAL_SCALE, 4)) > MOST_SCALE) {
    throw new Error("a decimal has too many places");
  }
  field.tables(FIELD.children).forEach(checkField);
}

function checkBatch(batch: FlatTable | undefined, body: Uint8Array, isDictionary: boolean): void {
  if (!batch) throw new Error("a batch is empty");
  const isPacked = batch.table(BATCH.compression) !== undefined;
  const sizes = batch.structs(BATCH.buffers, 2).map(([offset, length]) => {
    const buffer = partOf(body, offset, length);
    // A packed buffer begins with its unpacked size, which unpacking confirms.
    return isPacked && length > 0 ? Math.max(length, Number(viewOf(buffer).getBigInt64(0, true))) : length;
  });
  // A dictionary is expanded as it is read, before `checkValues` can see it. A level takes at least a bit.
  const most = isDictionary ? 8 * sizes.reduce((sum, size) => sum + size, 1) : Number.POSITIVE_INFINITY;
  const isValid =
    batch.structs(BATCH.nodes, 2).every(([length, nulls]) => length >= Math.max(nulls, 0) && length <= most) &&
    batch.structs(BATCH.variadicCounts, 1).every(([count]) => count <= sizes.length);
  if (!isValid) throw new Error("a batch states more values than it holds");
}
