import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder, debianFolder } from "../paths.js";
import { cachedCsv } from "./csv.js";
import { Random } from "./random.js";

/** The larger files, but for those that mix all subjects. */
const topics =
  "art computers definitions linux men-women people platitudes politics science songs-poems work zippy".split(" ");

/** The paths of the training file, the test file and its misspelt copy. The split is fixed, so that error rates compare across runs. */
export function fortunesSplit(): { train: string; test: string; misspelt: string } {
  const part = (name: string, isTest: boolean, change = (body: string) => body) =>
    cachedCsv(join(cacheFolder, "fortunes", `${name}.csv`), () => [
      ["body", "topic"],
      ...shuffledFortunes()
        .filter((_, position) => (position % 4 === 0) === isTest)
        .map(([body, topic]) => [change(body), topic]),
    ]);
  const random = new Random(2);
  return {
    train: part("train", false),
    test: part("test", true),
    misspelt: part("misspelt", true, (body) => misspell(body, random)),
  };
}

/** Drops one letter from each word of five or more. */
function misspell(body: string, random: Random): string {
  return body.replace(/\p{L}{5,}/gu, (word) => {
    const dropped = Math.floor(random.uniform() * word.length);
    return word.slice(0, dropped) + word.slice(dropped + 1);
  });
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
