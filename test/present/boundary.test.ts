import { expect, test } from "vitest";
import { fit } from "../../src/index.js";
import { readTable } from "../../src/io/index.js";
import { plotBoundary } from "../../src/report.js";
import { expectRefusal } from "../fit/support.js";

const points = await readTable("examples/points.txt");
const best = await fit("y ~ x1 + x2", points);
const early = await fit("y ~ x1 + x2", points, { solver: "gd", rate: 0.001, epochs: 20 });

const outlines = (svg, style) =>
  Array.from(svg.matchAll(new RegExp(`<path d="([^"]+)"[^>]*${style}`, "g")), ([, d]) => d);

test("another model's boundary is dashed where its own plot has it, and named as text", () => {
  const svg = plotBoundary(early, points, { compare: { model: best, name: "<best>" } });
  const own = plotBoundary(best, points, { compare: { model: early, name: "<best>" } });
  expect(outlines(svg, "stroke-dasharray")).toEqual([outlines(own, "evenodd")[1]]);
  expect(svg).not.toContain("<best>");
});

test("only a classifier of the same columns can be compared", async () => {
  const plot = (model) => () => plotBoundary(best, points, { compare: { model } });
  await expectRefusal(plot({}), "invalid-option", /compare/);
  await expectRefusal(plot(await fit("x1 ~ x2", points)), "invalid-option", /decision boundary/);
  const rows = points.toRows().map(({ x1, y }) => ({ other: x1, y }));
  await expectRefusal(plot(await fit("y ~ other", rows)), "unknown-column", /other/);
});
