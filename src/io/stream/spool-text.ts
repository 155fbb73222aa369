import { LONGEST_ROW, normalizePieces, piecesGrid } from "../delimited.js";
import { findLayout } from "../grid/layout.js";
import type { ReadOptions } from "../options.js";
import { findDialect, showsSeparator } from "../separator.js";
import { createTextDecoder } from "../text.js";
import { Spool } from "./spool.js";
import { SpooledTable } from "./spooled-table.js";

/** Gives batches of a few megabytes, whose text dies young. */
const USUAL_BLOCK_SIZE = 2_000_000;

/**
 * Parses delimited text once, in bounded memory, into a temporary file. `parts` are its bytes from the start; the first
 * must hold any byte-order mark whole.
 */
export async function spoolText(
  parts: Iterator<Uint8Array>,
  options: ReadOptions,
  blockSize = USUAL_BLOCK_SIZE,
): Promise<SpooledTable> {
  const first: Uint8Array = parts.next().value ?? new Uint8Array();
  const decode = await createTextDecoder(first, options.encoding);
  const texts = (function* (): Generator<string> {
    for (let part = parts.next(); !part.done; part = parts.next()) yield decode(part.value, false);
    yield decode(new Uint8Array(), true);
  })();

  let start = decode(first, false);
  while (start.length < LONGEST_ROW && !showsSeparator(start)) {
    const { done, value } = texts.next();
    if (done) break;
    start += value;
  }
  const { text, dialect } = findDialect(start, options);
  const pieces = normalizePieces(joined([text], texts), dialect);

  // The layout is found by scanning the top more than once, so those pieces are kept for the scan of the body.
  const top: string[] = [];
  function* fromTop(): Generator<string> {
    yield* top;
    for (let piece = pieces.next(); !piece.done; piece = pieces.next()) {
      top.push(piece.value);
      yield piece.value;
    }
  }
  const layout = findLayout(piecesGrid(fromTop, dialect), options);
  const grid = piecesGrid(() => joined(top.splice(0), pieces), dialect);
  const spool = new Spool();
  try {
    return new SpooledTable(grid, layout, spool, blockSize);
  } catch (error) {
    spool.close();
    throw error;
  }
}

function* joined(first: Iterable<string>, rest: Iterable<string>): Generator<string> {
  yield* first;
  yield* rest;
}
