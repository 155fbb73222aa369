import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeWhole } from "../cache.js";
import { packageFolder } from "../paths.js";
import { fastestOf } from "../race/entries.js";
import { type Row, ratioOf } from "../report.js";
import { type Results, savedResults } from "../results.js";
import type { Settings } from "../settings.js";
import { expandGroups } from "../suites/index.js";
import { type Bar, speedChart } from "./chart.js";
import { libraryOf, markdownTables } from "./tables.js";

const chartPath = join(packageFolder, "docs", "images", "speed.svg");
const pagePath = join(packageFolder, "docs", "performance.md");

/** A place for tables in the page: `<!-- bench: NAME... -->`, the tables, and `<!-- end -->`. */
const slot = /(<!-- bench: (.+?) -->)[\s\S]*?(<!-- end -->)/g;

/** Draws the chart and fills the page's tables from the newest saved results. It measures nothing. */
export function publish(settings: Settings): void {
  const otherSeed = settings.seed + 1;
  const eligible = savedResults().filter(({ settings: { scale, threads, runs, peers } }) => {
    return scale === settings.scale && threads === settings.threads && runs >= settings.runs && !peers;
  });
  const used = new Set<Results>();
  const missing = new Set<string>();
  const rowsOf = (names: string[], seed: number): Row[] =>
    expandGroups(names).flatMap((name) => {
      const partOf = ({ parts }: Results) => parts.find((part) => part.name === name);
      const results = eligible.find((each) => each.settings.seed === seed && partOf(each));
      const rows = (results && partOf(results)?.rows) ?? [];
      if (results) used.add(results);
      if (rows.length === 0 && seed === settings.seed) missing.add(name);
      return rows;
    });
  const tablesOf = (names: string[]) =>
    markdownTables(rowsOf(names, settings.seed), rowsOf(names, otherSeed), otherSeed);

  const bars = rowsOf(["workloads"], settings.seed).flatMap(barOf);
  if (bars.length === 0) throw new Error('No saved run has these settings and all its peers; run "npm run bench".');
  writeWhole(chartPath, speedChart(bars));

  const page = readFileSync(pagePath, "utf8");
  const fill = (_: string, start: string, names: string, end: string) =>
    [start, tablesOf(names.split(" ")), end].join("\n\n");
  writeWhole(pagePath, page.replace(slot, fill));

  console.log("Drew docs/images/speed.svg. The figures are from these runs:");
  for (const { date, hardware } of used) console.log(`  ${date}, ${hardware}`);
  if (missing.size > 0) throw new Error(`There are no results for ${[...missing].join(", ")}.`);
}

function barOf(row: Row): Bar[] {
  if (!("peers" in row)) return [];
  const [peer, ratio] = [fastestOf(row.peers), ratioOf(row)];
  if (!peer || !ratio || !row.ours?.first) throw new Error(`The newest run of ${row.work} has no ratio; run it again.`);
  return [{ name: row.work, peer: libraryOf(peer.name), ratio, firstRatio: peer.best / row.ours.first }];
}
