import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Licence texts that apply to a package but are not among its files. */
const OTHER_TEXTS: Record<string, string[]> = {
  "@assemblyscript/loader": ["node_modules/assemblyscript/LICENSE", "node_modules/assemblyscript/NOTICE"],
  // It carries copies of these two within its own files.
  docx: ["node_modules/nanoid/LICENSE", "node_modules/fflate/LICENSE"],
  lz4js: ["scripts/licences/lz4js.txt"],
};

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const own = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const paths = [...own.map((file) => join(folder, file)), ...(OTHER_TEXTS[name] ?? [])];
  if (paths.length === 0) throw new Error(`${name} has no licence text. Name one in scripts/notices.ts.`);
  return [`${name} ${version} (${license})`, ...paths.map((path) => readFileSync(path, "utf8").trim())].join("\n\n");
}

/** Writes the licence of each package that one of the bundled files belongs to. */
export function writeNotices(bundledFiles: string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const sections = ["fastlogit includes these libraries.", ...[...folders].sort().map(notice)];
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${sections.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
