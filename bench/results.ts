import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readJson, writeJson } from "./cache.js";
import { cacheFolder } from "./paths.js";
import type { Row } from "./report.js";
import type { Settings } from "./settings.js";

/** What one name on the command line gave. */
export interface Part {
  name: string;
  seconds: number;
  rows: Row[];
}

/** One run of the command. */
export interface Results {
  date: string;
  hardware: string;
  settings: Settings;
  parts: Part[];
}

const folder = join(cacheFolder, "results");

/** Saves a run under its date, and returns the path. */
export function saveResults(results: Results): string {
  const path = join(folder, `${results.date.replaceAll(":", "-")}.json`);
  writeJson(path, results);
  return path;
}

/** The saved runs, newest first. */
export function savedResults(): Results[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith(".json")) : [];
  const all = files.sort().map((file) => readJson<Results>(join(folder, file)));
  return all.filter((results): results is Results => results?.parts !== undefined).reverse();
}
