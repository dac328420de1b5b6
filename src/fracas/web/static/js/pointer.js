// Mouse and touch on the map.

import { activateSquare, cancelStep, getIntentAt } from "./targeting.js";
import { getById } from "./dom.js";
import { app, canAct, findCreatureAt, getCreature, getName, isGm, notifyChange } from "./store.js";
import { selectCreature, sendAction } from "./sync.js";
import { applyTool, paintSquares } from "./tools.js";
import { findSquare, getPixel, getPoint, panMap, zoomMap } from "./viewport.js";
import { formatSquare, parseSquare } from "./format.js";
import { interpolatePoints } from "./geometry.js";

/** Pixels of movement at which a click becomes a drag. */
const DRAG_THRESHOLD = { mouse: 7, touch: 14 };
const map = getById("map");
/** @type {Map<number, Square>} */
const pointers = new Map();
/** @type {{ start: Square, kind: "pan" | "paint" | "carry" | "abandoned", id: string, offset: Square, moved: boolean } | null} */
let drag = null;
let lastPress = { dragged: false, touch: false };

/** @param {Square | null} square */
function setCursor(square) {
  if (String(square) === String(app.cursor) && !(square && app.hoveredText)) return;
  app.cursor = square;
  if (square) app.hoveredText = null;
  notifyChange("aim");
}

map.addEventListener("pointerdown", (event) => {
  if (event.button === 2) return;
  map.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, getPixel(event));
  const square = event.button === 0 && pointers.size === 1 ? findSquare(getPoint(event)) : null;
  const id = (square && findCreatureAt(square)) ?? "";
  const movable =
    app.tool === "place" || (app.tool === "play" && !app.verb && (isGm() || canAct(id)));
  const kind = square && app.tool === "paint" ? "paint" : id && movable ? "carry" : "pan";
  const [x, y] = parseSquare(getCreature(id)?.at ?? "A1");
  drag = {
    start: getPixel(event),
    kind,
    id,
    offset: square ? [square[0] - x, square[1] - y] : [0, 0],
    moved: pointers.size > 1,
  };
  Object.assign(app, {
    stroke: square && kind === "paint" ? [formatSquare(square)] : [],
    dragged: null,
  });
});

map.addEventListener("pointermove", (event) => {
  const [position, previous] = [getPixel(event), pointers.get(event.pointerId)];
  const square = findSquare(getPoint(event));
  if (!drag || !previous) return void (event.pointerType !== "touch" && setCursor(square));
  const threshold = event.pointerType === "touch" ? DRAG_THRESHOLD.touch : DRAG_THRESHOLD.mouse;
  if (drag.kind === "abandoned") return;
  const distance = Math.hypot(position[0] - drag.start[0], position[1] - drag.start[1]);
  if (!drag.moved && distance < threshold) return;
  if (!drag.moved && drag.kind === "carry") selectCreature(drag.id);
  drag.moved = true;
  pointers.set(event.pointerId, position);
  const anchor = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
  if (anchor) {
    const [gap, previousGap] = [position, previous].map(([x, y]) =>
      Math.max(1, Math.hypot(x - anchor[0], y - anchor[1])),
    );
    zoomMap(gap / previousGap, (position[0] + anchor[0]) / 2, (position[1] + anchor[1]) / 2);
    panMap((position[0] - previous[0]) / 2, (position[1] - previous[1]) / 2);
  } else if (drag.kind === "pan") panMap(position[0] - previous[0], position[1] - previous[1]);
  else if (drag.kind === "paint") {
    app.stroke = [...new Set([...app.stroke, ...interpolateSquares(app.stroke.at(-1), square)])];
    setCursor(square);
  } else {
    const to = square && findSquare([square[0] - drag.offset[0], square[1] - drag.offset[1]]);
    app.dragged = to && { id: drag.id, to };
    setCursor(to);
  }
});

/** Lists the squares up to `square`, as fast pointer movement skips some.
 * @param {string | undefined} last @param {Square | null} square */
function interpolateSquares(last, square) {
  if (!last || !square) return [];
  const [x, y] = app.cursor ?? parseSquare(last);
  const steps = Math.max(1, Math.abs(square[0] - x), Math.abs(square[1] - y));
  const points = interpolatePoints([x, y], square, steps);
  return points.map(([column, row]) => formatSquare([Math.round(column), Math.round(row)]));
}

/** Moves the creature if it can act; otherwise the GM places it. Touch needs confirmation.
 * @param {string} id @param {Square} to @param {PointerEvent} event */
function dropToken(id, to, { altKey, pointerType }) {
  const [square, touch] = [formatSquare(to), pointerType === "touch"];
  if (square === getCreature(id)?.at) return;
  if (isGm() && (altKey || app.tool === "place" || !canAct(id))) {
    const placeToken = () => void sendAction(`gm place ${id} ${square}`);
    if (!touch) return placeToken();
    app.toast = { error: `Put ${getName(id)} on ${square}?`, rule: null, confirm: placeToken };
    notifyChange();
  } else if (touch) activateSquare(to, { touch });
  else void sendAction(getIntentAt(to).text ?? `${id} move ${square}`);
}

/** Returns whether a drag was in progress. */
export function cancelDrag() {
  if (!drag || drag.kind === "pan") return false;
  Object.assign(drag, { kind: "abandoned", moved: true });
  Object.assign(app, { stroke: [], dragged: null, cursor: null });
  notifyChange("aim");
  return true;
}

/** @param {PointerEvent} event */
function handlePointerUp(event) {
  pointers.delete(event.pointerId);
  const { dragged, stroke } = app;
  lastPress = { dragged: Boolean(drag?.moved), touch: event.pointerType === "touch" };
  if (pointers.size) return;
  if (drag?.moved && event.type === "pointerup") {
    if (dragged) dropToken(dragged.id, dragged.to, event);
    else if (stroke.length) void paintSquares(stroke);
  }
  drag = null;
  Object.assign(app, { stroke: [], dragged: null }, lastPress.touch && { cursor: null });
  notifyChange("aim");
}

map.addEventListener("pointerup", handlePointerUp);
map.addEventListener("pointercancel", handlePointerUp);

map.addEventListener(
  "pointerleave",
  (event) => void (event.pointerType !== "touch" && setCursor(null)),
);

map.addEventListener("click", (event) => {
  const point = getPoint(event);
  if (lastPress.dragged) return;
  if (findSquare(point))
    applyTool(point, { append: event.shiftKey, touch: lastPress.touch, double: event.detail > 1 });
  else cancelStep();
});

map.addEventListener("contextmenu", (event) => {
  event.preventDefault();
  const square = findSquare(getPoint(event));
  const id = square && findCreatureAt(square);
  if (id) selectCreature(id);
  else cancelStep();
});
