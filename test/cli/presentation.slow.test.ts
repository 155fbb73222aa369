import { expect, test } from "vitest";
import { file, json, read, run, simulate } from "./run.js";

const data = file("doses.csv", ["dose,town,cured", ...simulate(200).map(String)]);
const aucIn = (name: string): number => Number(/AUC (\d\.\d+)</.exec(read(name))?.[1]);

test("with a test, the checks are of its rows, even those with a new level", () => {
  const rows = simulate(80, 2).map(
    ([dose, town, cured], k) => `${dose},${k % 9 ? town : "Rome"},${k % 3 ? cured : k % 2}`,
  );
  const fresh = file("fresh.csv", ["dose,town,cured", ...rows]);
  const outputs = ["--report", "test.html", "--plot", "roc=test.svg", "--save", "doses.json"];
  const { auc, test } = json(["fit", data, "--test", fresh, ...outputs]);
  expect(auc - test.auc).toBeGreaterThan(0.05);
  expect([aucIn("test.svg"), aucIn("test.html")]).toEqual(Array(2).fill(Number(test.auc.toFixed(3))));
  expect(read("test.html")).toMatch(/In 80 test rows, the AUC was.*Checks on the test rows.*Decision curve/s);

  const flags = ["--unseen-levels", "missing", "--report", "again.html", "--plot", "roc=again.svg"];
  const again = json(["evaluate", "doses.json", fresh, ...flags]);
  expect([aucIn("again.svg"), aucIn("again.html")]).toEqual(Array(2).fill(Number(again.auc.toFixed(3))));
  expect(read("again.html")).toContain("In 71 test rows");
});

test("--at, --title and --no-crude reach the plots and the report", () => {
  const plots = ["--plot", "effect:dose=dose.svg", "--plot", "ratios=ratios.svg", "--at", "dose=1,town=Oslo"];
  const report = ["--report", "short.md", "--title", "Cures", "--no-crude"];
  expect(run(["fit", data, "cured ~ ns(dose, 2) + town", ...plots, ...report]).status).toBe(0);
  expect(read("dose.svg")).toContain("Held fixed: town = Oslo.");
  expect(read("ratios.svg")).toContain("compared with dose = 1,");
  expect(read("short.md")).toMatch(/^# Cures\n(?!.*Crude)/s);
});
