import * as v from "valibot";
import type { Cell, Label } from "../../core/data.js";
import { log } from "../../core/elementary.js";
import { refuseOption } from "../../core/error.js";
import { checkOptions, type Declarations } from "../../core/options.js";
import { present } from "../../core/present.js";
import { seededRandom } from "../../core/random.js";
import { text } from "../../core/schema.js";
import { tabulate } from "../../core/vectors.js";
import { sortLevels } from "../../design/levels.js";
import { type Data, type Observations, observe, outcomesOf } from "../inputs/observations.js";
import type { Predictor } from "../inputs/predictor.js";
import { classifierViewOf } from "../inputs/view.js";
import { drawChart, type Place } from "../svg/chart.js";
import { outlines } from "../svg/contours.js";
import { cloud, colourOf, INK, lines, type Point } from "../svg/marks.js";
import { counted } from "../tables/numbers.js";
import { columnsOf, type Dimension, dimensionOf, drawableColumns, predictAt, type Scene, sceneOf } from "./columns.js";
import { type PlotOptions, plotOptions } from "./options.js";
import { sampleRows } from "./sample.js";

/** Predictions are made on a square grid with this many points to a side. */
const GRID = 120;
const MOST_KEYS = 20;
const COMPARED = { stroke: INK, "stroke-width": 2, "stroke-dasharray": "7 5" };

/** The options of `plotBoundary`. */
export interface BoundaryOptions extends PlotOptions {
  /** Another classifier of the same two columns, whose boundary is drawn dashed, and what the plot's note calls that. */
  compare?: { model: Predictor; name?: string | undefined } | undefined;
}

const boundaryOptions: Declarations<BoundaryOptions> = {
  ...plotOptions,
  compare: {
    schema: v.strictObject({
      model: v.custom<Predictor>((model) => typeof (model as Predictor | undefined)?.predictScores === "function"),
      name: v.optional(text),
    }),
    takes: "{ model, name }",
  },
};

/** The rows of a classifier with two predictors, over the regions in which each class is the likeliest. */
export function plotBoundary(model: Predictor, data: Data, options?: BoundaryOptions): string {
  const settings = checkOptions(boundaryOptions, options);
  if (settings.compare) classifierViewOf(settings.compare.model, "decision boundary");
  return drawBoundary(sceneOf(classifierViewOf(model, "decision boundary"), observe(model, data)), settings);
}

/** `plotBoundary`, for rows that are already read. */
export function drawBoundary(scene: Scene, { compare, ...settings }: BoundaryOptions): string {
  const { model, observations, names } = scene;
  const drawable = drawableColumns(model);
  if (drawable.length !== 2) {
    refuseOption(
      `A decision boundary needs two predictors, but the model has ${counted(drawable.length, "predictor")}.`,
      "fit two",
      "plot an effect",
    );
  }
  const [across, up] = drawable.map((column) => dimensionOf(column, scene));
  const grid = gridOf(scene, [drawable[0].name, across], [drawable[1].name, up]);
  const { levels, needsOffset } = model.parameters;
  const regionsUnder = (classifier: Predictor) =>
    regionsOf(predictAt(classifier, grid, GRID * GRID), classifier.parameters.levels.length);
  const regions = regionsUnder(model);
  // The first class's outline runs along the others'.
  const compared = compare ? regionsUnder(compare.model).slice(1).flat() : [];

  const classes = colouredLevels(levels, observations);
  const { outcomes } = outcomesOf(observations, classes);
  const { drawn, notes } = sampleRows(observations.rows, scene.frequencies, outcomes);
  const groups = pointsByClass(drawn, outcomes, classes.length, across, up);

  const draw = (place: Place): string => {
    const placed = (loops: typeof compared): Point[][] =>
      loops.map((loop) => loop.map(([x, y]) => place(gridPosition(across, x), gridPosition(up, y))));
    const shaded = regions.map((loops, level) =>
      lines(placed(loops), {
        fill: colourOf(classes.indexOf(levels[level])),
        "fill-opacity": "0.13",
        "fill-rule": "evenodd",
        stroke: INK,
      }),
    );
    const dots = groups.map(({ series, points }) =>
      cloud(
        points.map(([x, y]) => place(x, y)),
        series,
        drawn.length,
      ),
    );
    return [...shaded, ...dots, lines(placed(compared), COMPARED)].join("");
  };
  return drawChart({
    name: `Decision boundary for ${names.outcome}`,
    ...settings,
    legend: classes
      .slice(0, MOST_KEYS)
      .map((level, series) => ({ text: names.level(names.outcome, level), series, mark: "marker" })),
    notes: present([
      "Each region has the colour of the class that is likeliest there.",
      compare && `The dashed line is ${compare.name ?? "the other model's boundary"}.`,
      classes.length > MOST_KEYS && `The legend names ${MOST_KEYS} of the ${classes.length} classes.`,
      grid.size > 2 && "Offsets are at their medians, and text is empty.",
      needsOffset && "The offset is 0.",
      (across.levels || up.levels) && "Points are spread out within each level.",
      ...notes,
    ]),
    x: across.axis,
    panels: [{ y: up.axis, draw }],
  });
}

/** Every column of the model at each point of the grid, row by row. The columns off the axes are at their typical values. */
function gridOf(scene: Scene, ...axes: [name: string, dimension: Dimension][]): Map<string, Cell[]> {
  const grid = new Map<string, Cell[]>();
  for (const [axis, [name, dimension]] of axes.entries()) {
    const stepOf = (point: number): number => (axis === 0 ? point % GRID : Math.floor(point / GRID));
    grid.set(
      name,
      Array.from({ length: GRID * GRID }, (_, point) => dimension.cellAt(gridPosition(dimension, stepOf(point)))),
    );
  }
  for (const { name } of columnsOf(scene.model)) {
    if (!grid.has(name)) grid.set(name, Array(GRID * GRID).fill(scene.typicalValue(name)));
  }
  return grid;
}

/** The points of some rows, jittered within a factor's levels. The rarest class comes last, so that it is drawn on top. */
function pointsByClass(
  rows: number[],
  outcomes: ArrayLike<number>,
  classes: number,
  across: Dimension,
  up: Dimension,
): { series: number; points: Point[] }[] {
  const random = seededRandom(0);
  const jittered = ({ positions, levels }: Dimension, row: number): number =>
    positions[row] + (levels ? 0.7 * (random() - 0.5) : 0);
  const groups = Array.from({ length: classes }, (_, series) => ({ series, points: [] as Point[] }));
  for (const row of rows) {
    const [x, y] = [jittered(across, row), jittered(up, row)];
    if (!Number.isNaN(x + y)) groups[outcomes[row]].points.push([x, y]);
  }
  return groups.sort((a, b) => b.points.length - a.points.length);
}

function gridPosition({ axis: { low, high } }: Dimension, step: number): number {
  return low + ((high - low) * step) / (GRID - 1);
}

/** A learner may not have met every class yet, and the colours must not change when it does. */
function colouredLevels(levels: readonly Label[], { labels }: Observations): readonly Label[] {
  const all = new Map([...new Set(Array.from(labels)), ...levels].map((label) => [String(label), label]));
  return all.size > levels.length ? sortLevels([...all.values()]) : levels;
}

/** For each class, the outlines of where it is the likeliest. Log odds are near linear, so they interpolate well. */
function regionsOf(probabilities: Float64Array, levels: number): ReturnType<typeof outlines>[] {
  const logs = probabilities.map((probability) => log(Math.max(probability || 0, 1e-300)));
  const winners = new Int32Array(GRID * GRID);
  const runnersUp = new Float64Array(GRID * GRID).fill(-1000);
  for (let k = 0; k < winners.length; k++) {
    for (let c = 1; c < levels; c++) {
      const [best, other] = [logs[k * levels + winners[k]], logs[k * levels + c]];
      runnersUp[k] = Math.max(runnersUp[k], Math.min(best, other));
      if (other > best) winners[k] = c;
    }
  }
  const leadOf = (c: number, k: number): number =>
    logs[k * levels + c] - (winners[k] === c ? runnersUp[k] : logs[k * levels + winners[k]]);
  return Array.from({ length: levels }, (_, c) =>
    winners.includes(c)
      ? outlines(
          tabulate(winners.length, (k) => leadOf(c, k)),
          GRID,
        )
      : [],
  );
}
