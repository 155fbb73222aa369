import { expect, test } from "vitest";
import { entries, resolve, sources } from "./sources.js";

const DECLARATION = /(\*\/\n)?^export (?:async |abstract )?(?:function\*?|class|const|interface|type) (\w+)/gm;
const REEXPORT = /^export (?:type )?(\*|\{[^}]*\}) from "(.*)";/gm;

/** Whether each export of a file has a doc comment. Of overloads, the first must. */
function documented(file: string): Map<string, boolean> {
  const text = sources.get(file);
  const found = new Map([...text.matchAll(DECLARATION)].reverse().map(([, comment, name]) => [name, Boolean(comment)]));
  for (const [, list, specifier] of text.matchAll(REEXPORT)) {
    const inner = documented(resolve(file, specifier));
    const names = list === "*" ? inner.keys() : list.replace(/\btype /g, "").match(/\w+(?: as \w+)?/g);
    for (const [name, alias = name] of Array.from(names, (item) => item.split(" as "))) {
      found.set(alias, inner.get(name) ?? false);
    }
  }
  return found;
}

test.each(Object.entries(entries))("every export of %s has a doc comment", async (_, file) => {
  const found = documented(file);
  // An export in a form that the patterns miss would otherwise pass unseen.
  const names = new Set([...found.keys(), ...Object.keys(await import(/* @vite-ignore */ `../../src/${file}`))]);
  expect(names.size).toBeGreaterThan(1);
  expect([...names].filter((name) => !found.get(name))).toEqual([]);
});
