import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, debianFolder } from "../paths.js";
import { cachedCsv } from "./csv.js";
import { Random } from "./random.js";

/** The larger files, but for those that mix all subjects. */
const topics =
  "art computers definitions linux men-women people platitudes politics science songs-poems work zippy".split(" ");

/** The paths of the training and test files. The split is fixed, so that error rates compare across runs. */
export function fortunesSplit(): { train: string; test: string } {
  const part = (name: string, holds: (position: number) => boolean) =>
    cachedCsv(join(cacheFolder, "fortunes", `${name}.csv`), () => [
      ["body", "topic"],
      ...shuffledFortunes().filter((_, position) => holds(position)),
    ]);
  const isTest = (position: number) => position % 4 === 0;
  return { train: part("train", (position) => !isTest(position)), test: part("test", isTest) };
}

function shuffledFortunes(): string[][] {
  const folder = debianFolder("fortunes", "songs-poems", "FASTLOGIT_FORTUNES");
  // Keyed by text, so that a fortune in two files cannot land on both sides of the split.
  const topicOf = new Map<string, string>();
  for (const topic of topics) {
    for (const fortune of readFileSync(join(folder, topic), "utf8").split(/^%$/m)) {
      const body = fortune.replace(/[\s\p{Cc}]+/gu, " ").trim();
      if (body) topicOf.set(body, topic);
    }
  }
  const rows = [...topicOf];
  return Array.from(new Random(1).permutation(rows.length), (row) => rows[row]);
}
