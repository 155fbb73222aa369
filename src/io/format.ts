import { FastlogitError } from "../core/error.js";

/** The formats that their first bytes give away. */
export type BinaryFormat = "Excel" | "SPSS" | "Arrow" | "Parquet";

const SIGNATURES: [BinaryFormat, (head: string) => boolean][] = [
  ["Excel", (head) => head.startsWith("PK\x03\x04")],
  ["SPSS", (head) => /^\$FL[23]/.test(head)],
  ["Arrow", (head) => head.startsWith("ARROW1\0") || head.startsWith("\xff\xff\xff\xff")],
  // A header may begin with the name PAR1, but a page begins with a control character.
  ["Parquet", (head) => head.startsWith("PAR1\x15")],
];

const UNSUPPORTED: [signature: string, advice: string][] = [
  ["\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password. Save it as .xlsx without a password, or as CSV"],
  ["\x1f\x8b", "compressed with gzip. Unpack it first"],
  ["<stata_dta>", "a Stata file. Export it as CSV"],
  ["%PDF-", "a PDF document. Give the data as CSV or .xlsx"],
];

/** The format of a binary file; undefined for text. Refuses the formats that are known but not read. */
export function findBinaryFormat(bytes: Uint8Array): BinaryFormat | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, 16));
  const refused = UNSUPPORTED.find(([signature]) => head.startsWith(signature));
  if (refused) throw new FastlogitError("invalid-file", `The file is ${refused[1]}.`);
  return SIGNATURES.find(([, matches]) => matches(head))?.[0];
}
