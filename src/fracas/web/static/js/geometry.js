// Hit testing, snapping and interpolation on the map.

import { parseSquare } from "./format.js";

/** In squares. */
const SNAP = 0.22;

/** `min` takes precedence over `max`. @param {number} value @param {number} min @param {number} max */
export const clamp = (value, min, max) => Math.max(min, Math.min(max, value));

/** Returns `count` evenly spaced points that exclude `from` and end at `to`.
 * @param {Square} from @param {Square} to @param {number} count @returns {Square[]} */
export const interpolatePoints = ([x1, y1], [x2, y2], count) =>
  Array.from({ length: count }, (_, index) => [
    x1 + ((x2 - x1) * (index + 1)) / count,
    y1 + ((y2 - y1) * (index + 1)) / count,
  ]);

/** @param {Pick<Creature, "at" | "space">} creature @param {Square} point */
export function isOccupying({ at, space }, [x, y]) {
  const [left, top] = parseSquare(at);
  return x >= left && x < left + space && y >= top && y < top + space;
}

/** @param {Square} point @param {Segment} line */
export function getDistance([x, y], [a, b, c, d]) {
  const projection = ((x - a) * (c - a) + (y - b) * (d - b)) / ((c - a) ** 2 + (d - b) ** 2);
  const fraction = clamp(projection, 0, 1);
  return Math.hypot(a + fraction * (c - a) - x, b + fraction * (d - b) - y);
}

/** @param {Board} board */
export const listSegments = ({ walls, doors }) => [
  ...doors.flatMap(({ segment }) => (segment ? [segment] : [])),
  ...walls,
];

/** @template T @param {T[]} items @param {(item: T) => number} measure @param {number} limit */
export function findNearest(items, measure, limit) {
  let nearest;
  for (const item of items) {
    const distance = measure(item);
    if (distance < limit) [nearest, limit] = [item, distance];
  }
  return nearest;
}

/** Snaps to a nearby segment end, to leave no gap, or else to the grid.
 * @param {Square} point @param {Board} board @param {boolean} fine @returns {Square} */
export function snapPoint(point, board, fine) {
  const [x, y] = [clamp(point[0], 0, board.width), clamp(point[1], 0, board.height)];
  /** @type {Square[]} */
  const ends = listSegments(board).flatMap(([a, b, c, d]) => [
    [a, b],
    [c, d],
  ]);
  const steps = fine ? 20 : 1;
  const end = findNearest(ends, ([a, b]) => Math.hypot(a - x, b - y), fine ? SNAP / 2 : SNAP);
  return end ?? [Math.round(x * steps) / steps, Math.round(y * steps) / steps];
}
