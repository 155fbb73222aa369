import { availableParallelism, loadavg } from "node:os";
import { join } from "node:path";
import { attempt } from "../attempt.js";
import { readJson, writeJson } from "../cache.js";
import { runFolder } from "../data/datasets.js";
import type { Settings } from "../settings.js";
import { Overrun } from "./process.js";

/** What one side achieved. Times are in milliseconds. */
export interface Figures {
  best: number;
  first?: number;
  tolerance?: number;
  gap?: number;
  /** The side was not accurate enough, so its time does not count. */
  missed?: boolean;
  /** The side was stopped after `best`, and so has missed. */
  stopped?: boolean;
  /** Other programs kept the machine busy, which can slow a peer's threads a hundredfold. */
  crowded?: boolean;
  /** Other evidence of the answer's quality, by name. */
  checks?: Record<string, number>;
}

/** A side's figures, under its name. */
export interface Entry extends Figures {
  name: string;
  /** The figures come from an earlier run. */
  earlier?: boolean;
}

/** Measures our side. If that fails, it reports why and gives no entry. */
export function ourEntry(work: string, measure: () => Promise<Figures>): Promise<Entry | undefined> {
  return attempt(`${work}, fastlogit`, async () => ({ name: "fastlogit", ...(await measure()) }));
}

/** Measures a peer and keeps its figures. A peer that the command line leaves out gives its kept figures, if any. */
export async function peerEntries(
  work: string,
  name: string,
  settings: Settings,
  measure: (earlier?: Figures) => Promise<Figures>,
): Promise<Entry[]> {
  const earlier = earlierEntry(work, name, settings);
  if (settings.peers && !settings.peers.some((start) => name.startsWith(start))) return earlier ? [earlier] : [];
  if (process.stderr.isTTY) console.error(`${work}: ${name}`);
  const figures = await attempt(`${work}, ${name}`, () => measure(earlier).catch(stoppedFigures));
  if (!figures) return [];
  writeJson(figuresPath(work, name, settings), { ...figures, crowded: loadavg()[0] > availableParallelism() + 1 });
  return [{ name, ...figures }];
}

/** A peer's kept figures, from its last run on the same data. */
export function earlierEntry(work: string, name: string, settings: Settings): Entry | undefined {
  const figures = readJson<Figures>(figuresPath(work, name, settings));
  return figures && { name, ...figures, earlier: true };
}

/** The fastest of the peers that count. */
export function fastestOf(peers: Entry[]): Entry | undefined {
  return peers.filter((peer) => !peer.missed).sort((one, other) => one.best - other.best)[0];
}

function figuresPath(work: string, name: string, settings: Settings): string {
  return join(runFolder(settings), "peers", `${`${work} ${name}`.replace(/\W+/g, "-")}.json`);
}

function stoppedFigures(error: unknown): Figures {
  if (error instanceof Overrun) return { best: error.allowed, missed: true, stopped: true };
  throw error;
}
