// The command reads a new file as it read the training file, or refuses it by name.
import { resolve } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { file, json, run, simulate } from "./run.js";

const line = ([dose, town, cured], i) => {
  const amount = dose === undefined || i === 3 ? "refused" : `${Math.round(5 + dose)}.${100 + i},50`;
  return [
    amount,
    `${13 + (i % 9)}/0${1 + (i % 7)}/2024`,
    `0${town.length + (i % 2)}`,
    ["EU", "NA", "US"][i % 3],
    cured,
  ].join("\t");
};
const training = file("loans.tsv", ["amount\tday\tzip\tregion\tcured", ...simulate(90).map(line)]);
let fitted: ReturnType<typeof run>;
beforeAll(() => {
  fitted = run([
    "fit",
    training,
    "--types",
    "zip=text",
    "--missing-values",
    "amount=refused,region=",
    "--save",
    "loans.json",
  ]);
});
const predict = (name: string, lines: string[], ...flags: string[]) =>
  run(["predict", "loans.json", file(name, lines), ...flags]);
const probability = ({ stdout, stderr }) => stdout.trim().split(",").at(-1) || stderr;

test("says once that a comma was the decimal mark", () => {
  expect(fitted.status).toBe(0);
  expect(fitted.stderr.match(/decimal mark/g)).toHaveLength(1);
  expect(fitted.stderr).toContain('Note: The comma in "amount"');
});

test("takes the decimal mark, the date order, the types and NA from training, under any header case", () => {
  const row = { amount: 5500, day: "2024-03-02", zip: "04", region: "NA" };
  const wanted = probability(predict("new.json", [JSON.stringify([row])]));
  expect(wanted).toMatch(/^0\.\d+$/);
  for (const flag of ["--stream", "--no-stream"])
    expect(probability(predict("new.tsv", ["AMOUNT\tDay\tZip\tRegion", "5.500\t02/03/2024\t04\tNA"], flag))).toBe(
      wanted,
    );
});

test("refuses a spreadsheet's serial for a date, and knows the saved missing codes and further ones", () => {
  const header = "amount,day,zip,region";
  expect(predict("serial.csv", [header, "5500,45353,04,EU"]).stderr).toMatch(/"day" holds plain numbers/);
  const gaps = [header, "refused,2024-03-02,04,EU", "-9,2024-03-02,04,EU", "5500,2024-03-02,04,EU"];
  expect(predict("gaps.csv", gaps, "--missing-values", "-9").stderr).toContain("No prediction for 2 rows");
});

test("takes an SPSS file's weight variable, unless it is turned off", () => {
  const words = ["fit", resolve("test/io/data/weighted.sav"), "y ~ x", "--style", "spss"];
  expect([json(words).weights?.name, json([...words, "--no-weights"]).weights]).toEqual(["n", undefined]);
});
