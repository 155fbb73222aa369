// The zip archive of a workbook, whose parts name each other through relationships (ECMA-376, Part 2).

import CRC32 from "crc-32";
import { type UnzipFileInfo, unzipSync } from "fflate";
import { viewOf } from "../bytes.js";
import { checkLimit } from "../limits.js";
import { walkXml } from "./xml.js";

/** A link from one part to another. */
export interface Relationship {
  id: string;
  /** The last word of its type, such as `worksheet`. The transitional and the strict form differ only before it. */
  type: string;
  path: string;
}

/** Folders whose parts hold no cells of a worksheet, and may be large. */
const OTHER_FOLDERS = /(?:^|\/)(?:pivot\w+|charts|drawings|externallinks|theme)\/|calcchain/;

/** The XML parts of an archive, unpacked. */
export class Archive {
  private readonly parts: Map<string, Uint8Array>;

  constructor(bytes: Uint8Array) {
    checkSizes(bytes);
    const entries = Object.entries(unzipSync(bytes, { filter: isWanted }));
    const checksums = statedChecksums(bytes);
    for (const [path, part] of entries)
      if (!checksums.has(CRC32.buf(part))) throw new Error(`its part ${path} fails its checksum`);
    this.parts = new Map(entries.map(([path, part]) => [keyOf(path), part]));
  }

  has(path: string): boolean {
    return this.parts.has(keyOf(path));
  }

  /** The bytes of a part. Throws if there is none. */
  read(path: string): Uint8Array {
    const part = this.parts.get(keyOf(path));
    if (!part) throw new Error(`it has no part ${path}`);
    return part;
  }

  /** The relationships of a part, or for an empty path those of the archive. */
  relationshipsOf(path: string): Relationship[] {
    const folder = path.slice(0, path.lastIndexOf("/") + 1);
    const listPath = `${folder}_rels/${path.slice(folder.length)}.rels`;
    const relationships: Relationship[] = [];
    if (!this.has(listPath)) return relationships;
    walkXml(this.read(listPath), {
      open(name, getAttributes) {
        if (name !== "Relationship") return;
        const { Id = "", Type = "", Target = "", TargetMode } = getAttributes();
        if (TargetMode === "External") return;
        relationships.push({ id: Id, type: Type.slice(Type.lastIndexOf("/") + 1), path: resolve(Target, folder) });
      },
    });
    return relationships;
  }
}

/** Paths ignore case, and some writers use backslashes. */
function keyOf(path: string): string {
  return path.replaceAll("\\", "/").replace(/^\//, "").toLowerCase();
}

/** A target is a URL, relative to the folder of the part that names it. */
function resolve(target: string, folder: string): string {
  return keyOf(decodeURIComponent(new URL(target, `file:///${folder}`).pathname));
}

function isWanted({ name }: UnzipFileInfo): boolean {
  const key = keyOf(name);
  return /\.(?:xml|rels)$/.test(key) && !OTHER_FOLDERS.test(key);
}

/** Lists the parts without unpacking any. Unpacking never writes past the size that each one states. */
function checkSizes(bytes: Uint8Array): void {
  let packed = 0;
  let unpacked = 0;
  unzipSync(bytes, {
    filter(part) {
      packed += part.size;
      if (packed > bytes.length) throw new Error("its parts overlap");
      if (isWanted(part)) unpacked += part.originalSize;
      checkLimit("bytes of text", unpacked);
      return false;
    },
  });
}

/** A header of the central directory starts with "PK" 1 2, and has its part's CRC-32 at byte 16 (APPNOTE 4.3.12). */
const CENTRAL_HEADER = { firstByte: 0x50, signature: 0x02014b50, checksumAt: 16, length: 46 };

/** The checksums that the archive states, which fflate neither checks nor gives. A chance match adds one, and does no harm. */
function statedChecksums(bytes: Uint8Array): Set<number> {
  const { firstByte, signature, checksumAt, length } = CENTRAL_HEADER;
  const view = viewOf(bytes);
  const checksums = new Set<number>();
  for (let at = bytes.indexOf(firstByte); at >= 0 && at + length <= bytes.length; at = bytes.indexOf(firstByte, at + 1))
    if (view.getUint32(at, true) === signature) checksums.add(view.getInt32(at + checksumAt, true));
  return checksums;
}
