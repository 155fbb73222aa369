// The parts of a workbook that its sheets share.
import { refuse } from "../../core/error.js";
import type { Archive } from "./archive.js";
import { type FormatKind, readFormatKinds } from "./number-formats.js";
import { readSharedStrings } from "./strings.js";
import { isTrue, walkXml } from "./xml.js";

/** A worksheet, before its cells are read. */
export interface SheetEntry {
  name: string;
  path: string;
  isHidden: boolean;
}

/** A workbook without its cells. */
export interface Workbook {
  /** The worksheets in the order of their tabs. Sheets of charts and macros are left out. */
  sheets: SheetEntry[];
  sharedStrings: string[];
  /** By a cell's style. */
  formatKinds: FormatKind[];
  /** Dates count from 1904, and not from 1900. */
  is1904: boolean;
  /** The writer asks for every formula to be calculated on opening, so its stored results may be placeholders. */
  needsCalculation: boolean;
}

const USUAL_PATH = "xl/workbook.xml";

/** Reads the workbook in an archive. Refuses an archive that has none. */
export function readWorkbook(archive: Archive): Workbook {
  const path = archive.relationshipsOf("").find(({ type }) => type === "officeDocument")?.path ?? USUAL_PATH;
  if (!archive.has(path)) refuseOtherArchive(archive, path);
  const relationships = archive.relationshipsOf(path);
  const sheetPaths = new Map(
    relationships.filter(({ type }) => type === "worksheet").map(({ id, path }) => [id, path]),
  );
  const sheets: SheetEntry[] = [];
  let isWorkbook = false;
  let is1904 = false;
  let needsCalculation = false;
  walkXml(archive.read(path), {
    open(tag, getAttributes) {
      if (tag === "workbook") isWorkbook = true;
      // An extension has a second `workbookPr`, which says nothing of dates.
      if (tag === "workbookPr") is1904 ||= isTrue(getAttributes().date1904);
      if (tag === "calcPr") needsCalculation = isTrue(getAttributes().fullCalcOnLoad);
      if (tag !== "sheet") return;
      const { name = "", id = "", state = "visible" } = getAttributes();
      const sheetPath = sheetPaths.get(id);
      if (sheetPath !== undefined) sheets.push({ name, path: sheetPath, isHidden: state !== "visible" });
    },
  });
  if (!isWorkbook) refuseOtherArchive(archive, path);
  if (new Set(sheets.map((sheet) => sheet.path)).size < sheets.length) throw new Error("two sheets share their cells");

  const partOfType = (wanted: string): Uint8Array | undefined => {
    const relationship = relationships.find(({ type }) => type === wanted);
    return relationship && archive.has(relationship.path) ? archive.read(relationship.path) : undefined;
  };
  const strings = partOfType("sharedStrings");
  const styles = partOfType("styles");
  return {
    sheets,
    sharedStrings: strings ? readSharedStrings(strings) : [],
    formatKinds: styles ? readFormatKinds(styles) : [],
    is1904,
    needsCalculation,
  };
}

function refuseOtherArchive(archive: Archive, mainPath: string): never {
  const resave = "save it as .xlsx or CSV";
  if (mainPath.endsWith(".bin")) refuse("invalid-file", "The file is an .xlsb workbook, which cannot be read.", resave);
  if (archive.has("content.xml")) {
    refuse("invalid-file", "The file is in OpenDocument format (.ods), which cannot be read.", resave);
  }
  refuse("invalid-file", "The file is a zip archive but no .xlsx workbook.", "unpack it", resave);
}
