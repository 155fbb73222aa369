import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function notice(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0) texts.push(`By ${author?.name ?? author}. The package holds no licence text.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** Writes the licence of each package that one of the bundled files belongs to. */
export function writeNotices(bundledFiles: string[]): void {
  const folders = new Set(bundledFiles.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const sections = ["fastlogit includes these libraries.", ...[...folders].sort().map(notice)];
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${sections.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
}
