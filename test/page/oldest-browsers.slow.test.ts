// The manual's oldest browsers, against MDN's record of the features that the built page names. The page holds the
// library and all that it bundles. Methods are not told by their names; `lib` in tsconfig.json keeps ours to ES2023.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";

const { api, css, javascript, webassembly } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const PAGE = readFileSync("dist/fastlogit.html", "utf8");
const STYLES = /<style>(.*?)<\/style>/s.exec(PAGE)[1];

/** A bundled library's own class, and two functions that are called only where they exist. */
const HARMLESS = ["Highlight", "Error.captureStackTrace", "Uint8Array.fromBase64"];

/** The features that no name in the code shows. */
const UNNAMED = {
  simd: webassembly["fixed-width-SIMD"],
  lookbehind: javascript.regular_expressions.lookbehind_assertion,
  "the flag v": javascript.builtins.RegExp.unicodeSets,
  inert: api.HTMLElement.inert,
  ES2023: javascript.builtins.Array.toSorted,
};

function membersOf(feature: object, prefix = "") {
  const members = Object.entries(feature).filter(([, member]) => member.__compat);
  return members.map(([name, member]) => [prefix + name, member] as const);
}

function usedFeatures() {
  const constructed = new Set(PAGE.match(/(?<=\bnew )[A-Z][\w.]+/g));
  const called = new Set(PAGE.match(/(?<![\w.])[A-Z]\w+\.\w+(?=\()/g));
  const styled = new Set(STYLES.match(/(?<=[{;])[a-z-]+(?=:)/g));
  const selected = new Set(STYLES.match(/(?<=:)[a-z-]+/g));
  const classes = [...membersOf(javascript.builtins), ...membersOf(api)];
  const members = classes.flatMap(([name, feature]) => membersOf(feature, `${name}.`));
  return [
    ...Object.entries(UNNAMED),
    ...[...classes, ...members].filter(([name]) => constructed.has(name) || called.has(name)),
    ...membersOf(css.properties).filter(([name]) => styled.has(name)),
    ...membersOf(css.selectors).filter(([name]) => selected.has(name)),
  ].filter(([name]) => !HARMLESS.includes(name));
}

/** The first version of a browser that has a feature without a prefix or a flag. */
function firstVersion(feature, browser: string): number {
  const plain = [feature.__compat.support[browser]].flat().filter(({ prefix, flags }) => !prefix && !flags);
  return Math.min(...plain.map(({ version_added: added }) => (added ? Number(added.replace("≤", "")) : Infinity)));
}

test.each(["Chrome", "Firefox", "Safari"])("the manual names the oldest %s that has all that is used", (browser) => {
  const stated = new RegExp(`^\\| ${browser}[^|]*\\| ([\\d.]+) \\|`, "m").exec(
    readFileSync("docs/runtimes.md", "utf8"),
  );
  const needs = usedFeatures().map(([name, feature]) => ({
    name,
    version: firstVersion(feature, browser.toLowerCase()),
  }));
  expect(needs.filter(({ version }) => !(version <= Number(stated[1])))).toEqual([]);
  expect(Math.max(...needs.map(({ version }) => version))).toBe(Number(stated[1]));
});
