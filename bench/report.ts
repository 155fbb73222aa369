import { availableParallelism, cpus, totalmem } from "node:os";
import { type Entry, fastestOf } from "./race/entries.js";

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
  /** The least, where there is a limit on both sides. */
  floor?: number;
  note?: string;
}

/** One row of results. */
export type Row = Comparison | Quantity;

/** The machine and the runtime, in one line. */
export function hardware(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const system = `${process.platform} ${process.arch}, Node ${process.version}`;
  return `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${memory} GiB, ${system}`;
}

/** The fastest peer's time over ours, if both count. */
export function ratioOf({ ours, peers }: Comparison): number | undefined {
  const fastest = fastestOf(peers);
  return ours && fastest && !ours.missed ? fastest.best / ours.best : undefined;
}

const comparisonTitles = ["Work", "fastlogit, ms", "First call, ms", "Accuracy", "Peers, ms", "Ratio", "Target"];
const quantityTitles = ["Measure", "Value", "Limit"];

/** Prints Markdown as the rows arrive, and starts a new table when their kind changes. */
export function printRow(row: Row, previous?: Row): void {
  const titles = titlesOf(row);
  if (!previous || titlesOf(previous) !== titles) console.log(`\n${markdownHeader(titles)}`);
  console.log(markdownRow([labelOf(row), ...("peers" in row ? comparisonCells(row) : quantityCells(row))]));
}

/** A row's name, with its note. */
export function labelOf({ work, note }: Row): string {
  return note ? `${work} (${note})` : work;
}

/** One line of a Markdown table. */
export function markdownRow(cells: string[]): string {
  return `| ${cells.join(" | ")} |`;
}

/** The first two lines of a Markdown table. */
export function markdownHeader(titles: string[]): string {
  return [titles, titles.map(() => "---")].map(markdownRow).join("\n");
}

function titlesOf(row: Row): string[] {
  return "peers" in row ? comparisonTitles : quantityTitles;
}

function comparisonCells(row: Comparison): string[] {
  const { ours, peers } = row;
  const ratio = ratioText(row);
  return [
    ours ? rounded(ours.best) : "failed",
    ours?.first === undefined ? "" : rounded(ours.first),
    ours ? accuracy(ours).join(", ") : "",
    peers.map(peerText).join("; "),
    ratio && fastestOf(peers)?.earlier ? `${ratio} (earlier run)` : ratio,
    targetText(row),
  ];
}

/** A race's ratio, or nothing if a side has no time that counts. */
export function ratioText(row: Comparison): string {
  const ratio = ratioOf(row);
  return ratio === undefined ? "" : `${rounded(ratio)}×`;
}

/** A race's target, and whether it was met. */
function targetText(row: Comparison): string {
  const [{ target }, ratio] = [row, ratioOf(row)];
  return target === undefined ? "" : `${target}×${ratio === undefined ? "" : verdict(ratio >= target)}`;
}

/** A quantity with its unit. */
export function valueText({ value, unit }: Quantity): string {
  return `${rounded(value, Number.isInteger(value) ? 9 : 3)} ${unit}`;
}

/** A quantity's value and its limit. */
function quantityCells(quantity: Quantity): string[] {
  const { value, unit, limit, floor } = quantity;
  const shown = valueText(quantity);
  if (limit === undefined) return [shown, ""];
  const range = `${floor === undefined ? "" : `${rounded(floor)} to `}${rounded(limit)} ${unit}`;
  return [shown, range + verdict(value <= limit && value >= (floor ?? -Infinity))];
}

function peerText(peer: Entry): string {
  const details = [
    ...(peer.tolerance === undefined ? [] : [`tolerance ${peer.tolerance.toExponential()}`]),
    ...accuracy(peer),
    ...(peer.earlier ? ["earlier run"] : []),
  ];
  return `${peer.name} ${rounded(peer.best)}${details.length > 0 ? ` (${details.join(", ")})` : ""}`;
}

function accuracy({ gap, checks = {}, missed, stopped }: Entry): string[] {
  return [
    ...(typeof gap === "number" ? [`gap ${gap.toExponential(1)}`] : []),
    ...Object.entries(checks).map(([name, value]) => `${name} ${rounded(value, 6)}`),
    ...(missed ? [stopped ? "stopped" : "does not count"] : []),
  ];
}

/** What follows a target or a limit. */
function verdict(isMet: boolean): string {
  return isMet ? ", met" : ", **not met**";
}

/** A number to so many significant digits. */
export function rounded(value: number, digits = 3): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: digits });
}
