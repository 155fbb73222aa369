import { fastestOf } from "../race/entries.js";
import { labelOf, markdownHeader, markdownRow, type Row, ratioText, rounded, valueText } from "../report.js";

const libraries: [prefix: string, library: string][] = [
  ["intel-lasso-fallback", "scikit-learn"],
  ["intel", "Intel"],
  ["sklearn", "scikit-learn"],
  ["clm", "R clm"],
  ["orm", "R orm"],
  ["glm-", "R glm"],
];

/** The library behind a peer, as readers know it. */
export function libraryOf(peer: string): string {
  return libraries.find(([prefix]) => `${peer}-`.startsWith(prefix))?.[1] ?? peer;
}

/** Markdown for the races among `rows`, and then for the other measures. `again` has the same rows on another seed. */
export function markdownTables(rows: Row[], again: Row[], otherSeed: number): string {
  const isRace = (row: Row) => "peers" in row;
  const repeats = again.filter(isRace);
  const titles = ["Work", "fastlogit, ms", "First call, ms", "Fastest peer", "Its time, ms", "Ratio"];
  const races = rows.filter(isRace).map((row) => {
    const { ours } = row;
    const peer = fastestOf(row.peers);
    const repeat = repeats.find(({ work }) => work === row.work);
    return [
      labelOf(row),
      ours && !ours.missed ? rounded(ours.best) : "failed",
      ours?.first === undefined ? "" : rounded(ours.first),
      peer ? libraryOf(peer.name) : "none is accurate enough",
      peer ? rounded(peer.best) : "",
      ratioText(row),
      ...(repeats.length > 0 ? [repeat ? ratioText(repeat) : "not run"] : []),
    ];
  });
  const quantities = rows.flatMap((row) => (isRace(row) ? [] : [[labelOf(row), valueText(row)]]));
  return [
    table([...titles, ...(repeats.length > 0 ? [`On seed ${otherSeed}`] : [])], races),
    table(["Measure", "Value"], quantities),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function table(titles: string[], rows: string[][]): string {
  return rows.length === 0 ? "" : [markdownHeader(titles), ...rows.map(markdownRow)].join("\n");
}
