import type { Point } from "./marks.js";

/**
 * The outlines of the region where a field is above 0, by marching squares. The field is known at whole x and y from 0
 * up to `size`, row by row. Outlines that meet the edge close one step outside it. Fill them by the even-odd rule.
 */
export function outlines(field: ArrayLike<number>, size: number): Point[][] {
  const valueAt = (x: number, y: number): number =>
    x < 0 || y < 0 || x >= size || y >= size ? -Number.MIN_VALUE : field[y * size + x];
  // Each edge that an outline crosses, with the place of the crossing and the edge that comes next.
  const links = new Map<number, { point: Point; next: number }>();
  for (let y = -1; y < size; y++) {
    for (let x = -1; x < size; x++) {
      const values = [valueAt(x, y), valueAt(x + 1, y), valueAt(x + 1, y + 1), valueAt(x, y + 1)];
      if (values.every(isPositive) || !values.some(isPositive)) continue;
      const isInside = (corner: number): boolean => values[corner % 4] > 0;
      for (let side = 0; side < 4; side++) {
        if (isInside(side) || !isInside(side + 1)) continue;
        let exit = side + 1;
        while (isInside(exit + 1)) exit++;
        const [from, to] = [CORNERS[side], CORNERS[(side + 1) % 4]];
        const along = values[side] / (values[side] - values[(side + 1) % 4]);
        const point: Point = [x + from[0] + along * (to[0] - from[0]), y + from[1] + along * (to[1] - from[1])];
        links.set(edgeOf(x, y, side, size), { point, next: edgeOf(x, y, exit % 4, size) });
      }
    }
  }
  const loops: Point[][] = [];
  for (const start of links.keys()) {
    const loop: Point[] = [];
    for (let edge = start, link = links.get(edge); link; edge = link.next, link = links.get(edge)) {
      loop.push(link.point);
      links.delete(edge);
    }
    loops.push([...loop, loop[0]]);
  }
  return loops;
}

const isPositive = (value: number): boolean => value > 0;

/** A cell's corners in turn. Side k runs from corner k to the next. */
const CORNERS = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

/** A number for a cell's side, which the neighbour across that side gives it too. */
function edgeOf(x: number, y: number, side: number, size: number): number {
  return 2 * ((y + Number(side === 2)) * (size + 3) + x + Number(side === 1)) + (side % 2);
}
