// Each editor tool's preview and edit for a stroke on the map.

import { s } from "../dom.js";
import { findNearestDoor, getDoorSegment, runsToPath, segmentToPath } from "../board.js";
import { SIZE, findSquare } from "../viewport.js";
import { formatSquare, parseSquare } from "../format.js";
import { applyEdits, editor, updateCreature, updateEditor } from "./draft.js";
import { findNearest, getDistance, isOccupying, listSegments, snapPoint } from "../geometry.js";
import { addCreatures } from "./add-creatures.js";

/** The pointer's path, in squares, and the modifier keys.
 * @typedef {{ path: Square[], shift: boolean, alt: boolean }} Stroke
 * @typedef {{ preview: Child, applyEdit: () => unknown }} ToolResult */

/** Squares per request, within the server's request size limit. */
const MAX_PAINTED = 7000;
/** In squares. */
const HIT_RADIUS = 0.25;

/** @param {Square[]} path */
const getLast = (path) => path[path.length - 1];

/** @param {Square} square @param {number} space */
const buildFrame = ([x, y], space = 1) =>
  s("rect.aimed", { x: x * SIZE, y: y * SIZE, width: space * SIZE, height: space * SIZE, rx: 8 });

/** @param {Draft} draft @param {Square} point */
export const findCreatureAt = ({ creatures }, point) =>
  creatures.find((creature) => isOccupying(creature, point));

/** @param {Draft} draft @param {Stroke} stroke @returns {ToolResult} */
function planPlacement(draft, { path }) {
  const creature = findCreatureAt(draft, path[0]);
  const [pending, [x, y]] = [editor.newCreature, getLast(path)];
  if (!creature) {
    const square = pending && findSquare([x, y]);
    return {
      preview: square && buildFrame(square),
      applyEdit: () =>
        pending && square
          ? addCreatures(pending.entry, formatSquare(square))
          : updateEditor({ selected: null }),
    };
  }
  const [left, top] = parseSquare(creature.at);
  const to = findSquare([left + x - Math.floor(path[0][0]), top + y - Math.floor(path[0][1])]);
  const moved = to && formatSquare(to) !== creature.at;
  return {
    preview: moved && buildFrame(to, creature.space),
    applyEdit() {
      updateEditor({ selected: creature.id, newCreature: null });
      if (moved) void updateCreature(creature.id, { at: formatSquare(to) });
    },
  };
}

/** @param {Square[]} path @returns {Square[]} */
function listRectangle(path) {
  const [[a, b], [c, d]] = [path[0], getLast(path)].map((point) => point.map(Math.floor));
  const [width, height] = [Math.abs(a - c) + 1, Math.abs(b - d) + 1];
  return Array.from({ length: width * height }, (_, n) => [
    Math.min(a, c) + (n % width),
    Math.min(b, d) + Math.floor(n / width),
  ]);
}

/** @param {Draft} _ @param {Stroke} stroke @returns {ToolResult} */
function planPaint(_, { path, shift }) {
  const squares = (shift ? listRectangle(path) : path).map(findSquare);
  const names = [...new Set(squares.flatMap((square) => (square ? formatSquare(square) : [])))];
  const tile = editor.tile;
  return {
    preview: s("path.aimed.painted", {
      d: runsToPath(names.map((name) => [...parseSquare(name), 1])),
    }),
    applyEdit() {
      for (let first = 0; first < names.length; first += MAX_PAINTED)
        void applyEdits({ do: "paint", squares: names.slice(first, first + MAX_PAINTED), tile });
    },
  };
}

/** @param {Draft} draft @param {Stroke} stroke @returns {ToolResult} */
function planLine({ map }, { path, alt }) {
  const [from, to] = [path[0], getLast(path)].map((point) => snapPoint(point, map, alt));
  /** @type {Segment} */
  const ends = [...from, ...to];
  return {
    preview: [
      s("path.drawing", { d: segmentToPath(ends) }),
      [from, to].map(([x, y]) => s("circle.end", { cx: x * SIZE, cy: y * SIZE, r: 11 })),
    ],
    applyEdit: () =>
      String(from) !== String(to) && applyEdits({ do: "draw", kind: editor.pen, ends }),
  };
}

/** @param {Draft} draft @param {Stroke} stroke @returns {ToolResult} */
function planErase({ map }, { path }) {
  const segments = listSegments(map);
  const hits = path.map((point) =>
    findNearest(segments, (line) => getDistance(point, line), HIT_RADIUS),
  );
  const lines = [...new Set(hits)].flatMap((line) => (line ? [line] : []));
  return {
    preview: s("path.rubbed", { d: lines.map(segmentToPath).join("") }),
    applyEdit: () => lines.length > 0 && applyEdits({ do: "erase", lines }),
  };
}

/** @param {Draft} draft @param {Stroke} stroke @returns {ToolResult} */
function planDoorToggle({ map }, { path }) {
  const door = findNearestDoor(map, getLast(path), 0.7);
  return {
    preview: door && s("path.drawing", { d: segmentToPath(getDoorSegment(door, map)) }),
    applyEdit: () => door && applyEdits({ do: "swing", door: door.id }),
  };
}

/** @param {Draft} draft @param {Stroke} stroke */
export function planStroke(draft, stroke) {
  const pen =
    editor.pen === "erase" ? planErase : editor.pen === "swing" ? planDoorToggle : planLine;
  const planners = { map: planPlacement, creatures: planPlacement, terrain: planPaint, walls: pen };
  return planners[editor.tab](draft, stroke);
}
