// Tells a file's format from its first bytes.
import { refuse } from "../core/error.js";

/** The binary formats that are read. */
export type BinaryFormat = "Excel" | "SPSS" | "Arrow" | "Parquet";

/** How many bytes the signatures may look at. */
const HEAD_LENGTH = 64;

/** A text that the file starts with, or a pattern for its head. Each character stands for one byte. */
type Signature = string | RegExp;

const READABLE: { format: BinaryFormat; signatures: Signature[] }[] = [
  { format: "Excel", signatures: ["PK\x03\x04"] },
  { format: "SPSS", signatures: ["$FL2", "$FL3"] },
  { format: "Arrow", signatures: ["ARROW1\0", "\xff\xff\xff\xff"] },
  // A CSV header may begin with the name PAR1, but a Parquet page begins with a control character.
  { format: "Parquet", signatures: ["PAR1\x15"] },
];

const EXPORT = "export the data as CSV";
const UNPACK = "unpack it first";

/** Before Stata 13, a file began with its release (102 to 115), its byte order (1 or 2), and the bytes 1 and 0. */
const OLD_STATA = Array.from({ length: 14 }, (_, index) => String.fromCharCode(102 + index)).flatMap((release) => [
  `${release}\x01\x01\0`,
  `${release}\x02\x01\0`,
]);

const UNREADABLE: { description: string; remedy: string; signatures: Signature[] }[] = [
  {
    description: "an old .xls workbook, or a workbook with a password",
    remedy: "save it as .xlsx without a password, or as CSV",
    signatures: ["\xd0\xcf\x11\xe0"],
  },
  { description: "a Stata data set", remedy: EXPORT, signatures: ["<stata_dta>", ...OLD_STATA] },
  { description: "a SAS data set", remedy: EXPORT, signatures: [`${"\0".repeat(12)}\xc2\xea\x81`] },
  { description: "a SAS transport file", remedy: EXPORT, signatures: ["HEADER RECORD*******LIB", "**COMPRESSED** "] },
  { description: "an SPSS portable file", remedy: "save it as .sav", signatures: [/^.{40}ASCII SPSS PORT FILE/s] },
  {
    description: "an SPSS file with a password",
    remedy: "save it without the password",
    signatures: ["\x1c\0\0\0\0\0\0\0ENCRYPTED"],
  },
  { description: "in Feather 1 format", remedy: "save it as Feather 2 or Parquet", signatures: ["FEA1\0"] },
  { description: "an R data file", remedy: EXPORT, signatures: [/^RD[XA][23]\n[XA]\n/, "X\n\0\0\0"] },
  { description: "a MATLAB file", remedy: EXPORT, signatures: [/^MATLAB \d\.\d MAT-file/] },
  { description: "a NumPy array", remedy: EXPORT, signatures: ["\x93NUMPY"] },
  { description: "a Python pickle", remedy: EXPORT, signatures: ["\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05"] },
  { description: "in HDF5 format", remedy: EXPORT, signatures: ["\x89HDF"] },
  { description: "in Avro format", remedy: "save it as Parquet or CSV", signatures: ["Obj\x01"] },
  { description: "an SQLite database", remedy: EXPORT, signatures: ["SQLite format 3\0"] },
  { description: "a PDF document", remedy: "give the data as CSV or .xlsx", signatures: ["%PDF-"] },
  {
    description: "an HTML or XML document",
    remedy: "save the table as CSV or .xlsx",
    signatures: [/^(?:\xef\xbb\xbf)?\s*<(?:\?xml|!doctype|html|table)[\s>]/i],
  },
  {
    description: "compressed with gzip",
    remedy: `${UNPACK}, or if R saved it, ${EXPORT}`,
    signatures: ["\x1f\x8b"],
  },
  { description: "compressed with bzip2", remedy: UNPACK, signatures: [/^BZh\d1AY&SY/] },
  { description: "compressed with xz", remedy: UNPACK, signatures: ["\xfd7zXZ\0"] },
  { description: "compressed with Zstandard", remedy: UNPACK, signatures: ["\x28\xb5\x2f\xfd"] },
  { description: "compressed with LZ4", remedy: UNPACK, signatures: ["\x04\x22\x4d\x18"] },
  { description: "a 7-Zip or RAR archive", remedy: UNPACK, signatures: ["7z\xbc\xaf\x27\x1c", "Rar!\x1a\x07"] },
];

/** The format of a binary file, or undefined for text. Refuses, by name, the formats that are known but not read. */
export function findBinaryFormat(bytes: Uint8Array): BinaryFormat | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_LENGTH));
  const matches = ({ signatures }: { signatures: Signature[] }): boolean =>
    signatures.some((signature) => (typeof signature === "string" ? head.startsWith(signature) : signature.test(head)));
  const unreadable = UNREADABLE.find(matches);
  if (unreadable) {
    refuse("invalid-file", `The file is ${unreadable.description}, which cannot be read.`, unreadable.remedy);
  }
  return READABLE.find(matches)?.format;
}
