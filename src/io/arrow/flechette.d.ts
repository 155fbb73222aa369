// Flechette's main entry does not export the two steps of `tableFromIPC`, and its sources have no types beside them.
// Everything is imported from the sources, since the main entry may be a second copy with its own registry of codecs.

declare module "@uwdata/flechette/src/index.js" {
  export * from "@uwdata/flechette";
}

declare module "@uwdata/flechette/src/decode/decode-ipc.js" {
  import type { Schema } from "@uwdata/flechette";

  /** The messages of a file or stream, before their buffers are read. */
  export interface ArrowData {
    schema: Schema;
    /** For each record batch, how many dictionary batches apply to it. Without it, all do. */
    dictsBeforeRecord?: number[];
  }
  export function decodeIPC(bytes: Uint8Array): ArrowData;
}

declare module "@uwdata/flechette/src/decode/table-from-ipc.js" {
  import type { ExtractionOptions, Table } from "@uwdata/flechette";
  import type { ArrowData } from "@uwdata/flechette/src/decode/decode-ipc.js";

  export function createTable(data: ArrowData, options: ExtractionOptions): Table;
}
