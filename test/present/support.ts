import { type FitOptions, fit } from "../../src/index.js";
import { reportMarkdown } from "../../src/report.js";
import { draws, times } from "../fit/support.js";

/** Seeded rows with two numbers, two factors, and an outcome of each kind. */
export function patients(rows = 400, seed = 3) {
  const { uniform, normal } = draws(seed);
  return times(rows, () => {
    const [age, dose] = [50 + 10 * normal(), Math.exp(normal())];
    const [town, sex] = [["Lima", "Oslo", "Pune"][Math.floor(3 * uniform())], uniform() < 0.5 ? "f" : "m"];
    const score = 0.05 * (age - 50) + Number(town === "Oslo") + 0.5 * Math.log(dose) + 1.5 * normal();
    const stage = Number(score > -0.5) + Number(score > 1);
    return { age, dose, town, sex, score, ill: Number(score > 0), stage, kind: "abc"[stage] };
  });
}

/** The lines of one part of a Markdown report, without their escapes. */
export function part(markdown: string, heading: string): string[] {
  const body = markdown.split(/^## /m).find((text) => text.startsWith(heading)) ?? "";
  return body.replace(/\\(.)/g, "$1").replaceAll("−", "-").split("\n");
}

/** A fit, with its report's sentences, and the cells and notes of its table for a paper. */
export async function reported(formula: string, rows: object[], options?: FitOptions) {
  const model = await fit(formula, rows, options);
  const markdown = await reportMarkdown(model, rows);
  const paper = part(markdown, "Table for a paper");
  return {
    model,
    markdown,
    sentences: part(markdown, "In words").flatMap((line) => (line.startsWith("- ") ? line.slice(2) : [])),
    cells: paper
      .filter((line) => /^\| (?!---)/.test(line))
      .map((line) => line.slice(2, -2).replace("\u2003", "").split(" | ")),
    methods: part(markdown, "Methods").join(""),
    notes: paper.filter((line) => !line.startsWith("|")).join(" "),
  };
}

/** The points of each path with the given attribute, for paths made of straight lines. */
export function paths(svg: string, attribute: string): number[][][] {
  return [...svg.matchAll(/<path d="([^"]*)"[^>]*>/g)]
    .filter(([tag]) => tag.includes(attribute))
    .map(([, d]) => [...d.matchAll(/(-?[\d.]+),(-?[\d.]+)/g)].map(([, x, y]) => [Number(x), Number(y)]));
}

/** The width and height of a plot's first panel. */
export function panelSize(svg: string): number[] {
  return (/<svg x="[^"]*" y="[^"]*" width="([^"]*)" height="([^"]*)"/.exec(svg) ?? []).slice(1).map(Number);
}
