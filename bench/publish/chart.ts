import { rounded } from "../report.js";

/** One workload in the chart. */
export interface Bar {
  name: string;
  /** The fastest peer's name, and its time over ours. */
  peer: string;
  ratio: number;
  /** The same for our first call in a process. */
  firstRatio: number;
}

const [width, left, right, top, rowHeight] = [760, 120, 590, 84, 28];
const ticks = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];

// The chart has its own background, since an image cannot know the page's. The blues are Okabe and Ito's.
const style = `
  svg { font: 13px system-ui, sans-serif; }
  .page { fill: #fff; } text { fill: #1f2328; } .quiet { fill: #59636e; } .grid { stroke: #d1d9e0; }
  .mark { stroke: #1f2328; stroke-width: 2; } .bar { fill: #56b4e9; }
  @media (prefers-color-scheme: dark) {
    .page { fill: #0d1117; } text { fill: #f0f6fc; } .quiet { fill: #9198a1; } .grid { stroke: #3d444d; }
    .mark { stroke: #f0f6fc; } .bar { fill: #0072b2; }
  }`;

const text = (x: number, y: number, content: string, attributes = "") =>
  `<text x="${x}" y="${y + 4.5}" ${attributes}>${content}</text>`;
const upright = (x: number, from: number, to: number, kind: string) =>
  `<path class="${kind}" d="M${x} ${from}V${to}"/>`;
const box = (from: number, to: number, y: number) =>
  `<rect class="bar" x="${Math.min(from, to)}" y="${y - 7}" width="${Math.abs(to - from)}" height="14"/>`;

/** An SVG of each workload's ratios. The scale is logarithmic, and bars start at equal speed. */
export function speedChart(bars: Bar[]): string {
  const values = bars.map(({ ratio }) => ratio);
  const low = ticks.findLast((tick) => tick <= Math.min(0.5, ...values)) ?? Math.min(...values);
  const high = ticks.find((tick) => tick >= Math.max(2, ...values)) ?? Math.max(...values);
  const xOf = (value: number) => Math.round(left + ((right - left) * Math.log(value / low)) / Math.log(high / low));
  const bottom = top + bars.length * rowHeight;
  const height = bottom + 52;

  const axis = ticks
    .filter((tick) => tick >= low && tick <= high)
    .flatMap((tick) => [
      upright(xOf(tick), top, bottom, "grid"),
      text(xOf(tick), bottom + 12, `${tick}×`, 'class="quiet" text-anchor="middle"'),
    ]);
  const rows = bars.flatMap(({ name, peer, ratio, firstRatio }, index) => {
    const y = top + (index + 0.5) * rowHeight;
    return [
      text(left - 10, y, name, 'text-anchor="end"'),
      box(xOf(1), xOf(ratio), y),
      ...(firstRatio >= low ? [upright(xOf(firstRatio), y - 11, y + 11, "mark")] : []),
      text(right + 54, y, `${rounded(ratio)}×`, 'text-anchor="end" font-weight="600"'),
      text(right + 68, y, peer, 'class="quiet"'),
    ];
  });
  const title = "How many times as fast as the fastest peer, at equal accuracy";
  const description = bars
    .map(({ name, ratio, firstRatio }) => `${name}: ${rounded(ratio)}, first call ${rounded(firstRatio)}`)
    .join("; ");
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img">`,
    `<title>${title}</title>`,
    `<desc>${description}</desc>`,
    `<style>${style}\n</style>`,
    `<rect class="page" width="${width}" height="${height}" rx="6"/>`,
    text(left, 24, title, 'font-size="16" font-weight="600"'),
    upright(left + 1, 45, 67, "mark"),
    text(left + 10, 56, "First call"),
    box(left + 100, left + 120, 56),
    text(left + 126, 56, "Later calls"),
    text(right + 68, top - 10, "Fastest peer", 'class="quiet" font-weight="600"'),
    ...axis,
    ...rows,
    text(
      (left + right) / 2,
      bottom + 34,
      "The peer's time over fastlogit's, on a logarithmic scale",
      'class="quiet" text-anchor="middle"',
    ),
    "</svg>\n",
  ].join("\n");
}
