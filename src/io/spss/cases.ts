import { checkLimit, checkShape } from "../limits.js";
import { createUnpackBudget, inflateInto } from "../unpack.js";
import type { Cursor } from "./cursor.js";
import type { Dictionary } from "./dictionary.js";

/** The value that SPSS stores for a number that is missing. */
export const SYSTEM_MISSING = -Number.MAX_VALUE;

const CODE = { padding: 0, end: 252, literal: 253, spaces: 254, missing: 255 };

/** The cases without compression: `rows` of them, each of `slotCount` 8-byte slots. */
export function readCases(cursor: Cursor, dictionary: Dictionary): { bytes: Uint8Array; rows: number } {
  const { compression, caseCount, slotCount, variables } = dictionary;
  const body = compression === 2 ? inflateBlocks(cursor) : cursor.take(cursor.remaining);
  const slots = compression === 0 ? Math.floor(body.length / 8) : walkBytecode(body);
  const rows = caseCount < 0 ? slots / slotCount : caseCount;
  if (!Number.isInteger(rows) || rows * slotCount > slots) throw new Error("it ends before its last case");
  checkShape(rows, variables.length);
  if (compression === 0) return { bytes: body, rows };
  checkLimit("unpacked bytes", 8 * slots);
  return { bytes: expand(body, slots, dictionary, cursor.littleEndian), rows };
}

function inflateBlocks(cursor: Cursor): Uint8Array {
  const at = (position: number): Cursor => {
    const other = cursor.over(cursor.bytes);
    other.skip(position);
    return other;
  };
  cursor.skip(8);
  const trailer = at(cursor.int64());
  cursor.skip(8);
  trailer.skip(20);
  const spend = createUnpackBudget();
  const blocks: { packed: Uint8Array; start: number; end: number }[] = [];
  let end = 0;
  for (let left = trailer.int32(); left > 0; left--) {
    trailer.skip(16);
    const size = trailer.int32();
    spend(size);
    // The blocks follow one another, so their stated offsets are not needed, and none can be read twice.
    blocks.push({ packed: cursor.take(trailer.int32()), start: end, end: end + size });
    end += size;
  }
  const output = new Uint8Array(end);
  for (const block of blocks) inflateInto(block.packed, output.subarray(block.start, block.end));
  return output;
}

/** Visits the code of each slot, with where its literal would be, and counts the slots. Eight codes precede their literals. */
function walkBytecode(body: Uint8Array, visit?: (slot: number, slotCode: number, literal: number) => void): number {
  let slots = 0;
  let block = 0;
  while (block < body.length) {
    let literal = block + 8;
    for (let at = block; at < block + 8 && at < body.length; at++) {
      const slotCode = body[at];
      if (slotCode === CODE.padding) continue;
      if (slotCode === CODE.end || (slotCode === CODE.literal && literal + 8 > body.length)) return slots;
      visit?.(slots, slotCode, literal);
      slots++;
      if (slotCode === CODE.literal) literal += 8;
    }
    block = literal;
  }
  return slots;
}

function expand(body: Uint8Array, slots: number, { bias }: Dictionary, littleEndian: boolean): Uint8Array {
  const bytes = new Uint8Array(8 * slots);
  const view = new DataView(bytes.buffer);
  walkBytecode(body, (slot, slotCode, literal) => {
    if (slotCode === CODE.literal) for (let i = 0; i < 8; i++) bytes[8 * slot + i] = body[literal + i];
    else if (slotCode === CODE.spaces) bytes.fill(32, 8 * slot, 8 * slot + 8);
    else view.setFloat64(8 * slot, slotCode === CODE.missing ? SYSTEM_MISSING : slotCode - bias, littleEndian);
  });
  return bytes;
}
