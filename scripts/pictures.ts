// Draws the pictures of docs/reports.md and docs/recipes.md from the example data. Run it after `npm run build`.
import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fit, fitPath } from "fastlogit";
import { readTable } from "fastlogit/io";
import * as report from "fastlogit/report";

const [tumours, flowers, patients, points] = await Promise.all(
  ["breast-cancer.csv", "iris.csv", "stage.csv", "points.txt"].map((name) => readTable(`examples/${name}`)),
);
const stage = await fit("stage ~ sex + income", patients, { model: "ordinal", order: ["I", "II", "III", "IV"] });
const diagnosis = await fit("diagnosis ~ mean_radius + mean_texture", tumours);
const species = await fit("species ~ sepal_length + sepal_width", flowers, { l2: 0.01 });
const ascent = await fit("y ~ .", points, { solver: "sgd", rate: 0.01, epochs: 200, init: 1, trace: "epoch" });
const lasso = await fit("diagnosis ~ .", tumours, { l1: "auto", standardize: true });
const path = await fitPath("diagnosis ~ .", tumours, { standardize: true });

const pictures = {
  forest: report.plotForest(stage),
  effect: report.plotEffect(species, flowers, { predictor: "sepal_length" }),
  boundary: report.plotBoundary(species, flowers),
  roc: report.plotRoc(diagnosis, tumours),
  "precision-recall": report.plotPrecisionRecall(diagnosis, tumours),
  residuals: report.plotResiduals(diagnosis, tumours),
  trace: report.plotTrace(ascent),
  path: report.plotPath(path, { chosen: lasso.summary().penalty?.l1, data: tumours, height: 500 }),
  "cross-validation": report.plotCrossValidation(lasso),
};
for (const [name, svg] of Object.entries(pictures)) writeFileSync(`docs/images/${name}.svg`, `${svg}\n`);

mkdirSync("docs/images/recipes", { recursive: true });
for (const [command] of readFileSync("docs/recipes.md", "utf8").matchAll(/(?<=```sh\nfastlogit )[^`]*--plot[^`]*/g)) {
  const plotsOnly = command.replace(/--report \S+/, "").replace(/\w+\.svg/g, "docs/images/recipes/$&");
  execSync(`node dist/cli.cjs ${plotsOnly}`);
}
