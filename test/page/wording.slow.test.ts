// Each code of an error or a warning, as the page words it.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import type { ErrorCode, WarningCode } from "../../src/index.js";
import { simulate } from "../cli/run.js";
import { csv, drop, PROGRAMMERS_TERMS, pageTest, settled } from "./browser.js";

/** A way to meet a code. */
interface Mistake {
  /** Columns beside `dose` and the outcome `y`, or in their place. */
  columns?: Record<string, (row: number) => unknown>;
  /** In place of those. It is only read. */
  file?: string | Uint8Array;
  /** The value for each control, by its name or its label. */
  set?: Record<string, string>;
  /** What the notice says. */
  says: RegExp;
  /** The button that takes the notice away. */
  button?: string;
}

const ROWS = simulate(120);
const dose = (row: number) => ROWS[row][0];
const cured = (row: number) => ROWS[row][2];
const groups = (count: number) => (row: number) => `g${row % count}`;
const grade = (row: number) => 1 + cured(row) + (row % 7 < 3 ? 1 : 0);
const gaps = (row: number) => (row % 5 ? row / 7 : "");
const OF_PREDICTIONS = "Only new rows can have it, and a case's levels are chosen from a list";
const OF_THE_MACHINE = "It is of the browser, and not of the data or the form";
const OF_ASCENT = "The lesson on gradient ascent has its own tests";

/** The ways to meet each code, or why there are none. */
const CODES: Record<ErrorCode | WarningCode, Mistake[] | string> = {
  "invalid-option": [
    {
      columns: { ward: groups(12) },
      set: { random: "ward", penalty: "l2" },
      says: /“Penalty” is not supported with “Random intercept for” \(ward\)/,
      button: 'Reset “Random intercept for” and set “Role” of "ward" to “Factor”',
    },
    {
      columns: { ward: groups(12) },
      set: { random: "ward", resamples: "200" },
      says: /bootstrap is not supported with “Random intercept for”/,
      button: "Reset “Random intercept for” and set “Clusters” to “ward”",
    },
    {
      columns: { pair: groups(40) },
      set: { matched: "pair", link: "probit" },
      says: /“Matched sets” \(pair\) needs the logit link/,
      button: "Reset “Link”",
    },
    {
      columns: { ward: groups(12) },
      set: { cluster: "ward", interval: "profile" },
      says: /“Clusters” does not apply/,
      button: "Reset “Confidence intervals”",
    },
  ],
  "invalid-data": [
    {
      columns: { n: () => 2, y: (row) => row % 4 },
      set: { model: "trials", trials: "n" },
      says: /"y".*-1 in line 5.*no more events than trials/,
    },
    { columns: { y: (row) => row / 7 }, set: { model: "poisson" }, says: /"y" holds.*the count with “Exposure”/ },
    { columns: { y: grade }, set: { model: "binary" }, says: /"y" has 1, 2, 3/, button: "to “Ordinal”" },
    {
      columns: { years: (row) => row % 4 },
      set: { model: "poisson", exposure: "years" },
      says: /“Exposure” needs "years" to be above 0.*line 2.*“Use only rows where”/,
    },
    { set: { subset: "dose > 9" }, says: /No row meets/, button: "Reset “Use only rows where”" },
    {
      columns: { visits: (row) => (row % 9 ? 0 : row) },
      set: { "Role of visits": "spline" },
      says: /visits.*too few different values/,
      button: 'Set “Role” of "visits" to “Covariate”',
    },
    {
      columns: { person: groups(120) },
      set: { random: "person" },
      says: /never varies within a group of "person"/,
      button: "Reset “Random intercept for” and set “Clusters” to “person”",
    },
    {
      columns: { site: () => "Lima" },
      set: { random: "site" },
      says: /the same "site"/,
      button: "Reset “Random intercept for”",
    },
    { columns: { person: groups(120) }, set: { matched: "person" }, says: /No set of “Matched sets” \(person\)/ },
  ],
  "invalid-formula": [
    { set: { terms: "dose^0.5" }, says: /^Check “Further terms”/ },
    {
      columns: { ward: groups(12), pair: groups(40) },
      set: { random: "ward", matched: "pair" },
      says: /“Matched sets” \(pair\) and “Random intercept for” \(ward\) do not go/,
      button: "Reset “Random intercept for”",
    },
  ],
  "invalid-model": "The page opens no saved model",
  "invalid-file": [
    {
      file: Buffer.from("Größe;Fall\n1,5;ja\n2,5;nein\n", "latin1"),
      says: /not UTF-8/,
      button: "Set “Encoding” to “windows-1252”",
    },
  ],
  "ambiguous-file": [
    {
      columns: { age: (row) => (row % 30 ? 20 + row / 2 : "k.A.") },
      says: /"age".*"k\.A\."/,
      button: 'Set “Missing codes” of "age"',
    },
  ],
  "ambiguous-model": "The form is not sent without a kind of model",
  "ambiguous-weights": [
    { columns: { n: (row) => 1 + (row % 3) }, set: { weights: "n" }, says: /whole numbers/, button: "Counts of cases" },
  ],
  "unknown-column": [
    { set: { subset: "dos > 0" }, says: /“Use only rows where” names "dos"/ },
    {
      columns: { y: grade },
      set: { model: "ordinal", nominal: "dos" },
      says: /^Check “Terms with an effect for each threshold”/,
    },
  ],
  "missing-value": [
    { columns: { age: gaps }, set: { missing: "error" }, says: /"age".*line 2/, button: "to “Drop the row”" },
  ],
  "unseen-level": OF_PREDICTIONS,
  "too-many-columns": [
    {
      columns: { note: (row) => `a${row} b${row}` },
      set: { "Role of note": "text" },
      says: /"note" makes 240/,
      button: 'Set “Role” of "note" to “Not used”',
    },
  ],
  limit: [{ columns: { y: (row) => row / 7 }, set: { model: "multinomial" }, says: /"y"/, button: "to “Linear”" }],
  diverged: OF_ASCENT,
  worker: OF_THE_MACHINE,
  "unsupported-runtime": OF_THE_MACHINE,
  aborted: "Cancel ends the worker, and gives no signal",

  aliased: [{ columns: { twice: (row) => 2 * dose(row) }, says: /"dose" is constant or a linear combination/ }],
  "constant-in-sets": [
    { columns: { pair: groups(30), sex: groups(2) }, set: { matched: "pair" }, says: /sex.*constant within every set/ },
  ],
  "crossing-lines": [
    {
      columns: { y: (row) => (dose(row) > 0 && row % 2 ? 2 : row % 3 ? 1 : 3) },
      set: { model: "ordinal", nominal: "dose" },
      says: /negative probability/,
    },
  ],
  "decimal-comma": [
    { file: "a;b;y\n1,5;1,250;0\n2,5;2,500;1\n", says: /comma in "b"/, button: "Set “Decimal mark” to “Point" },
  ],
  "dropped-rows": [{ columns: { age: gaps }, says: /"age" in 24/, button: 'Set “Role” of "age" to “Not used”' }],
  "empty-level": [
    { columns: { y: grade }, set: { model: "ordinal", subset: "y < 3" }, says: /No row has the outcome "3"/ },
  ],
  "far-from-optimum": OF_ASCENT,
  "few-clusters": [
    {
      columns: { ward: groups(3) },
      set: { random: "ward" },
      says: /only 3 groups of "ward"/,
      button: 'set “Role” of "ward" to “Factor”',
    },
    { columns: { ward: groups(4) }, set: { cluster: "ward" }, says: /only 4 clusters of "ward"/ },
  ],
  "few-events": [
    {
      columns: { pair: groups(15), y: (row) => Number(row % 8 < 3) },
      says: /"pair"/,
      button: "Set “Matched sets” to “pair”",
    },
  ],
  "grid-edge": [
    { columns: { y: (row) => 2 * dose(row) }, set: { model: "linear", penalty: "l2" }, says: /end of those tried\.$/ },
  ],
  "left-out": [
    { columns: { y: (row) => 2 * dose(row) }, set: { model: "linear" }, says: /fits the outcome perfectly/ },
  ],
  "no-band": [{ set: { terms: "cut(dose, c(-1, 0, 1))" }, says: /dose.* leave out 62 rows/ }],
  "non-parallel": [
    {
      columns: { y: (row) => (row % 3 === 0 ? 1 : cured(row) === Math.sign(row % 4) ? 3 : 2) },
      set: { model: "ordinal" },
      says: /“Terms with an effect for each threshold”/,
      button: "to “Multinomial”",
    },
  ],
  "not-converged": [
    {
      columns: { ward: groups(30), y: (row) => Number(dose(row) + (row % 30) / 5 > 3) },
      set: { random: "ward" },
      says: /"ward"/,
      button: "set “Clusters” to “ward”",
    },
  ],
  "numbers-as-text": "Only a program's table can have it, since a file's reader settles each column's type",
  "numeric-codes": [{ columns: { region: (row) => row % 4 }, says: /"region"/, button: '"region" to “Factor”' }],
  overdispersion: [
    {
      columns: { y: (row) => (row % 5 ? 0 : 30) },
      set: { model: "poisson" },
      says: /times as much/,
      button: "Set “Standard errors” to “Robust, HC1”",
    },
  ],
  "rare-class": [
    { columns: { y: (row) => (row < 2 ? "c" : "ab"[cured(row)]) }, set: { penalty: "l2" }, says: /have "c"/ },
  ],
  "row-numbers": "Only a formula's dot brings a column in unnamed",
  separation: [{ columns: { y: (row) => Number(dose(row) > 0) }, says: /"dose"/, button: "Tick “Firth's correction”" }],
  "single-level": [
    { columns: { sex: groups(2) }, set: { subset: "sex == 'g0'" }, says: /"sex" is "g0" in every used row/ },
  ],
  "skipped-text": [{ file: "A trial\n\ndose,y\n1,0\n2,1\n3,0\n", says: /begins with "A trial"/ }],
  "two-digit-years": [{ file: "day,y\n31.01.84,0\n15.02.93,1\n", says: /years in "day"/ }],
  "unmatched-text": [{ columns: { sex: groups(2) }, set: { subset: "sex != 'x'" }, says: /compares "sex" with "x"/ }],
  "unseen-outcome": OF_PREDICTIONS,
  "zero-variance": [
    {
      columns: { ward: (row) => row >> 2, y: (row) => row % 2 },
      set: { random: "ward" },
      says: /"ward" is estimated at 0/,
    },
  ],
};

async function make(page: Page, { columns, file, set = {} }: Mistake): Promise<void> {
  if (file) return drop(page, "mistake.csv", file);
  const { y, ...others } = { y: cured, ...columns };
  const all = Object.entries({ ...others, dose, y });
  const rows = ROWS.map((_, row) => all.map(([, cellAt]) => cellAt(row)));
  await drop(page, "mistake.csv", csv([all.map(([name]) => name), ...rows]));
  await page.$$eval("#model-form details", (parts) => parts.map((part) => part.setAttribute("open", "")));
  for (const [name, value] of Object.entries(set)) {
    const control = page.locator(`#model-form :is([name="${name}"], [aria-label="${name}"])`);
    if (await control.evaluate(({ localName }) => localName === "select")) await control.selectOption(value);
    else await control.fill(value);
  }
  await page.click("#fit");
  await settled(page);
}

test("every code has its wording on the page, or a reason why the page cannot meet it", () => {
  const source = ["error", "warning"].map((name) => readFileSync(`src/core/${name}.ts`, "utf8")).join("");
  const codes = Array.from(source.matchAll(/^ {2}\| "([a-z-]+)"/gm), ([, code]) => code);
  expect(Object.keys(CODES).sort()).toEqual([...new Set(codes)].sort());
});

for (const [code, mistakes] of Object.entries(CODES)) {
  for (const mistake of typeof mistakes === "string" ? [] : mistakes) {
    pageTest(`${code}: ${mistake.says.source}`, async (page) => {
      await make(page, mistake);
      const shown = page.locator("#analysis :is(.refusal, .warning):visible");
      const texts = await shown.allInnerTexts();
      for (const text of texts) expect(text).not.toMatch(PROGRAMMERS_TERMS);
      const notice = shown.and(page.locator(`[data-code="${code}"]`)).filter({ hasText: mistake.says });
      expect(await notice.count(), texts.join("\n")).toBeGreaterThan(0);
      if (!mistake.button) return;
      await notice.getByRole("button", { name: mistake.button }).last().click();
      await settled(page);
      expect(await notice.count()).toBe(0);
    });
  }
}
