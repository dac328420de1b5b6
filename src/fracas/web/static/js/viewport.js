// Pan and zoom. A square is SIZE map units wide.

import { getById, isTouchScreen, render } from "./dom.js";
import { app } from "./store.js";
import { buildIconButton } from "./widgets.js";
import { clamp } from "./geometry.js";

export const SIZE = 100;
/** @type {Record<string, Square | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const TOOLBAR = 46;
/** The minimum touch target size, in pixels. */
const TOUCH_SIZE = 44;
const getViewport = () => getById(app.draft ? "plan" : "map");
const getBoard = () => app.draft?.map ?? app.board;
const view = { x: 0, y: 0, scale: 1, fitted: true };
/** @type {(() => void)[]} */
export const viewListeners = [];

function applyView() {
  const board = getBoard();
  if (!board) return;
  // Keep part of the map visible.
  const { clientWidth, clientHeight } = getViewport();
  view.x = Math.min(clientWidth - 60, Math.max(60 - board.width * SIZE * view.scale, view.x));
  view.y = Math.min(clientHeight - 60, Math.max(60 - board.height * SIZE * view.scale, view.y));
  const transform = `translate(${view.x} ${view.y}) scale(${view.scale})`;
  getById(app.draft ? "plan-world" : "world").setAttribute("transform", transform);
  viewListeners.forEach((listener) => listener());
}

export function fitMap() {
  const [board, { clientWidth: width, clientHeight: height }] = [getBoard(), getViewport()];
  if (!board || !width) return;
  const margin = width < 500 ? 4 : 10;
  // Half a square on each side is for the coordinate labels.
  view.scale = Math.min(
    0.9,
    (width - 2 * margin) / (board.width + 1) / SIZE,
    (height - TOOLBAR - margin) / (board.height + 1) / SIZE,
  );
  view.x = (width - board.width * SIZE * view.scale) / 2;
  view.y = (height + TOOLBAR - margin - board.height * SIZE * view.scale) / 2;
  view.fitted = true;
  applyView();
}

/** @param {number} dx @param {number} dy */
export function panMap(dx, dy) {
  Object.assign(view, { x: view.x + dx, y: view.y + dy, fitted: false });
  applyView();
}

/** Zooms about the viewport pixel `x`, `y`. @param {number} factor */
export function zoomMap(
  factor,
  x = getViewport().clientWidth / 2,
  y = getViewport().clientHeight / 2,
) {
  const scale = clamp(view.scale * factor, 0.01, 2.5);
  const ratio = scale / view.scale;
  Object.assign(view, { x: x - (x - view.x) * ratio, y: y - (y - view.y) * ratio, scale });
  panMap(0, 0);
}

/** The event's position in viewport pixels. @param {MouseEvent} event @returns {Square} */
export function getPixel({ clientX, clientY }) {
  const { left, top } = getViewport().getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** The event's position in fractional squares. @param {MouseEvent} event @returns {Square} */
export function getPoint(event) {
  const [x, y] = getPixel(event);
  return [(x - view.x) / view.scale / SIZE, (y - view.y) / view.scale / SIZE];
}

/** Converts fractional squares to viewport pixels. @param {Square} point @returns {Square} */
export const toPixel = ([x, y]) => [view.x + x * SIZE * view.scale, view.y + y * SIZE * view.scale];

/** @param {Square} point @returns {Square | null} */
export function findSquare([x, y]) {
  const board = getBoard();
  const isOnBoard = board && x >= 0 && y >= 0 && x < board.width && y < board.height;
  return isOnBoard ? [Math.floor(x), Math.floor(y)] : null;
}

/** The offset on one axis that centres square `at` with little empty space.
 * @param {number} at @param {number} squares @param {number} extent */
function computeOffset(at, squares, extent) {
  const side = SIZE * view.scale;
  if ((squares + 1) * side < extent) return (extent - squares * side) / 2;
  // The far margin is wider, as a phone's result line covers the bottom of the map.
  return clamp(extent / 2 - (at + 0.5) * side, extent - (squares + 1) * side, side / 2);
}

/** Pans only if the square is not visible. @param {Square} square */
export function revealSquare([x, y]) {
  const [left, top] = toPixel([x + 0.5, y + 0.5]);
  const { clientWidth: width, clientHeight: height } = getViewport();
  const half = Math.min(TOUCH_SIZE, SIZE * view.scale) / 2;
  const [offX, offY] = [left < half || left > width - half, top < half || top > height - 50];
  if (!width || app.draft || !(offX || offY)) return;
  if (offX) view.x = computeOffset(x, getBoard()?.width ?? 0, width);
  if (offY) view.y = computeOffset(y, getBoard()?.height ?? 0, height);
  panMap(0, 0);
}

/** Zooms in if squares are too small to click or tap. @param {Square} square */
export function zoomToSquare([x, y]) {
  const isTouch = isTouchScreen();
  if (app.draft || view.scale >= (isTouch ? TOUCH_SIZE / SIZE : 0.16)) return;
  view.scale = isTouch ? TOUCH_SIZE / SIZE : 0.32;
  view.x = computeOffset(x, getBoard()?.width ?? 0, getViewport().clientWidth);
  view.y = computeOffset(y, getBoard()?.height ?? 0, getViewport().clientHeight);
  panMap(0, 0);
}

export const zoomIn = () => zoomMap(1.3);
export const zoomOut = () => zoomMap(1 / 1.3);

for (const id of ["zoom", "plan-zoom"])
  render(
    getById(id),
    buildIconButton("minus", "Zoom out", zoomOut),
    buildIconButton("fit", "Fit the map", fitMap),
    buildIconButton("plus", "Zoom in", zoomIn),
  );

/** @param {WheelEvent} event */
function handleWheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
  zoomMap(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), ...getPixel(event));
}

for (const id of ["map", "plan"])
  getById(id).addEventListener("wheel", handleWheel, { passive: false });

const resizeObserver = new ResizeObserver(() => (view.fitted ? fitMap() : applyView()));
for (const stage of ["stage", "plan-stage"]) resizeObserver.observe(getById(stage));
