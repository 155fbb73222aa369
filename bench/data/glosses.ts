import { readFileSync } from "node:fs";
import { join } from "node:path";
import { debianFolder } from "../paths.js";
import type { Settings } from "../settings.js";
import { Random } from "./random.js";

/** WordNet's 117,659 definitions in a seeded order, each with the part of speech of the word that it defines. */
export function shuffledGlosses({ seed }: Settings): string[][] {
  const folder = debianFolder("wordnet-base", "data.noun", "FASTLOGIT_WORDNET");
  const rows = ["noun", "verb", "adj", "adv"].flatMap((part) =>
    readFileSync(join(folder, `data.${part}`), "utf8")
      .split("\n")
      .filter((line) => /^\d/.test(line))
      .map((line) => [line.slice(line.indexOf("|") + 1).trim(), part]),
  );
  return Array.from(new Random(seed).permutation(rows.length), (row) => rows[row]);
}
