// Draws the pictures of docs/gradient-ascent.md. Run it from the package's folder, after `npm run build`.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fit, sigmoid } from "fastlogit";
import { readTable } from "fastlogit/io";
import { plotBoundary, plotTrace } from "fastlogit/report";
import { METHODS } from "../src/page/ascent/methods.js";
import { linearAxis } from "../src/present/svg/axes.js";
import { drawChart } from "../src/present/svg/chart.js";
import { line, strokeOf } from "../src/present/svg/marks.js";

// The source measures text with a library that it loads by `require`, which a bundler otherwise supplies.
Object.assign(globalThis, { require: createRequire(import.meta.url) });

const SCORES = Array.from({ length: 241 }, (_, k) => k / 20 - 6);

function save(name: string, svg: string): void {
  writeFileSync(`docs/images/lesson-${name}.svg`, `${svg}\n`);
}

/** Some functions of the score, by their legends. */
function plotOfScore(name: string, label: string, curves: Record<string, (score: number) => number>): string {
  const functions = Object.values(curves);
  const values = functions.flatMap((curve) => SCORES.map(curve));
  return drawChart({
    name,
    width: 520,
    height: 320,
    legend: Object.keys(curves).map((text, series) => ({ text, series, mark: "line" })),
    x: linearAxis("Score z", SCORES, 0),
    panels: [
      {
        y: linearAxis(label, values),
        draw: (place) =>
          functions
            .map((curve, series) =>
              line(
                SCORES.map((score) => place(score, curve(score))),
                strokeOf(series),
              ),
            )
            .join(""),
      },
    ],
  });
}

mkdirSync("docs/images", { recursive: true });
save(
  "sigmoid",
  plotOfScore("The sigmoid", "Probability", { "Of class 0: 1 − p": (z) => sigmoid(-z), "Of class 1: p": sigmoid }),
);
save(
  "likelihood",
  plotOfScore("One row's term of the log-likelihood", "Term of L", {
    "A row of class 0: log(1 − p)": (z) => Math.log(sigmoid(-z)),
    "A row of class 1: log p": (z) => Math.log(sigmoid(z)),
  }),
);

const points = await readTable("examples/points.txt");
const size = { title: "", width: 420, height: 400 };
for (const [name, { options }] of Object.entries(METHODS)) {
  const model = await fit("y ~ x1 + x2", points, { ...options, trace: "update" });
  save(`${name}-boundary`, plotBoundary(model, points, size));
  save(`${name}-trace`, plotTrace(model, size));
}
