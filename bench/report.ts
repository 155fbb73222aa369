import { availableParallelism, cpus, totalmem } from "node:os";
import type { Entry } from "./race/entries.js";

/** One row of results: our time against the fastest peer that counts. */
export interface Comparison {
  work: string;
  ours?: Entry;
  peers: Entry[];
  /** The least that the peer's time over ours should be. */
  target?: number;
  note?: string;
}

/** One row of results that is not a race. */
export interface Quantity {
  work: string;
  value: number;
  unit: string;
  /** The most that the value should be. */
  limit?: number;
  note?: string;
}

export type Row = Comparison | Quantity;

export function hardware(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const system = `${process.platform} ${process.arch}, Node ${process.version}`;
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${memory} GiB, ${system}`;
}

export function ratioOf({ ours, peers }: Comparison): number | undefined {
  const fastest = fastestOf(peers);
  return ours && fastest && !ours.missed ? fastest.best / ours.best : undefined;
}

function fastestOf(peers: Entry[]): Entry | undefined {
  return peers.filter((peer) => !peer.missed).sort((one, other) => one.best - other.best)[0];
}

const comparisonTitles = ["Work", "fastlogit, ms", "First call, ms", "Accuracy", "Peers, ms", "Ratio", "Target"];
const quantityTitles = ["Measure", "Value", "Limit"];

/** Prints Markdown as the rows arrive, and starts a new table when their kind changes. */
export function printRow(row: Row, previous?: Row): void {
  const titles = titlesOf(row);
  if (!previous || titlesOf(previous) !== titles) {
    console.log();
    printCells(titles);
    printCells(titles.map(() => "---"));
  }
  const work = row.note ? `${row.work} (${row.note})` : row.work;
  printCells([work, ...("peers" in row ? comparisonCells(row) : quantityCells(row))]);
}

function titlesOf(row: Row): string[] {
  return "peers" in row ? comparisonTitles : quantityTitles;
}

function printCells(cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function comparisonCells(row: Comparison): string[] {
  const { ours, peers, target } = row;
  const ratio = ratioOf(row);
  return [
    ours ? rounded(ours.best) : "failed",
    ours?.first === undefined ? "" : rounded(ours.first),
    ours ? accuracy(ours).join(", ") : "",
    peers.map(peerText).join("; "),
    ratio === undefined ? "" : `${rounded(ratio)}×${fastestOf(peers)?.earlier ? " (earlier run)" : ""}`,
    target === undefined ? "" : `${target}×${ratio === undefined ? "" : verdict(ratio >= target)}`,
  ];
}

function quantityCells({ value, unit, limit }: Quantity): string[] {
  return [
    `${rounded(value)} ${unit}`,
    limit === undefined ? "" : `${rounded(limit)} ${unit}${verdict(value <= limit)}`,
  ];
}

function peerText(peer: Entry): string {
  const details = [
    ...(peer.tolerance === undefined ? [] : [`tolerance ${peer.tolerance.toExponential()}`]),
    ...accuracy(peer),
    ...(peer.earlier ? ["earlier run"] : []),
  ];
  return `${peer.name} ${rounded(peer.best)}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

function accuracy({ gap, checks = {}, missed }: Entry): string[] {
  return [
    ...(typeof gap === "number" ? [`gap ${gap.toExponential(1)}`] : []),
    ...Object.entries(checks).map(([name, value]) => `${name} ${rounded(value, 6)}`),
    ...(missed ? ["does not count"] : []),
  ];
}

function verdict(isMet: boolean): string {
  return isMet ? ", met" : ", **not met**";
}

function rounded(value: number, digits = 3): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}
