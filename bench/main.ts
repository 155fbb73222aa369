import { join, relative } from "node:path";
import { writeJson } from "./cache.js";
import { cacheFolder } from "./paths.js";
import { attempt } from "./race/entries.js";
import { hardware, printRow, type Row, ratioOf } from "./report.js";
import { parseSettings } from "./settings.js";
import { selectSuites } from "./suites/index.js";

async function main(): Promise<void> {
  const settings = parseSettings(process.argv.slice(2));
  const suites = selectSuites(settings.names);
  const date = new Date().toISOString();
  console.log(`${hardware()}. Seed ${settings.seed}, scale ${settings.scale}, threads: ${settings.threads ?? "all"}.`);

  const rows: Row[] = [];
  for (const [name, suite] of suites) {
    await attempt(name, async () => {
      for await (const row of suite(settings)) {
        printRow(row, rows.at(-1));
        rows.push(row);
      }
    });
  }

  const path = join(cacheFolder, "results", `${date.replaceAll(":", "-")}.json`);
  const figures = rows.map((row) => ("peers" in row ? { ...row, ratio: ratioOf(row) } : row));
  writeJson(path, { date, hardware: hardware(), settings, rows: figures });
  console.log(`\nThe figures are in ${relative(process.cwd(), path)}.`);
}

await attempt("bench", main);
