// The zip archive of a workbook, whose parts name each other through relationships (ECMA-376, Part 2).
import { type UnzipFileInfo, unzipSync } from "fflate";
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
