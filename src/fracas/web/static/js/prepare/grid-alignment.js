// The dialog that aligns a grid with a picture.

import { getJson } from "../api.js";
import { h, render, s } from "../dom.js";
import { app } from "../store.js";
import { buildField, buildToggle, showForm } from "../widgets.js";
import { reportError, tryEdit } from "./draft.js";

const DEFAULT_COLUMNS = 30;
const ZOOM_COLUMNS = 8;

/** @param {number} number */
const roundPixels = (number) => Math.round(number * 100) / 100;

/** @param {string} picture @param {Grid | undefined} initial @param {boolean} keep */
export function showGridDialog(picture, initial, keep) {
  const query = { id: app.draft?.id ?? "", name: picture };
  const href = `api/draft/uncut?${new URLSearchParams(query)}`;
  const grid = { square: 50, left: 0, top: 0, ...initial };
  const [view, controls] = [s("svg.line-up", { tabindex: 0 }), h("div.fields")];
  const suggestionList = h(
    "div.grid-suggestions",
    { role: "group", "aria-label": "Likely grids" },
    h("span.hint", "Reading the picture…"),
  );
  /** @type {Grid[]} */
  let suggestions = [];
  /** @type {[number, number][]} The size of the map, in squares, under each suggestion. */
  let sizes = [];
  let [width, height, zoomed] = [0, 0, false];
  /** The anchor intersection, and the resize handle's offset from it in squares. */
  const getHandles = () => {
    const { square, left, top } = grid;
    const span = Math.max(1, Math.floor(Math.min(getViewBox()[2], getViewBox()[3]) / square) - 3);
    const [x, y] = [(left % square) + square, (top % square) + square];
    return { x, y, span };
  };
  const getViewBox = () => {
    const viewWidth = zoomed ? Math.min(width, (ZOOM_COLUMNS * width) / DEFAULT_COLUMNS) : width;
    return [0, 0, viewWidth, (viewWidth * height) / width];
  };
  /** @type {{ x: number, y: number, span: number, resizing: boolean, last: DOMPoint } | null} */
  let drag = null;

  /** @param {Partial<Grid>} changes */
  function setGrid(changes) {
    Object.assign(grid, changes);
    grid.square = Math.max(grid.square, 2, Math.max(width, height) / 500);
    for (const key of /** @type {const} */ (["left", "top"]))
      grid[key] = ((grid[key] % grid.square) + grid.square) % grid.square;
    renderGrid();
  }

  /** @param {string} label @param {number} value @param {(value: number) => void} onInput */
  function buildInput(label, value, onInput) {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      target.value && onInput(Number(target.value));
    const input = h("input", { type: "number", step: "any", value: roundPixels(value), oninput });
    const typing = document.activeElement?.closest("label")?.dataset.label === label;
    const old = controls.querySelector(`[data-label="${label}"]`);
    return typing && old ? old : buildField(label, input, { "data-label": label });
  }

  /** @param {Grid} suggestion @param {number} index */
  function buildSuggestion(suggestion, index) {
    const [columns, rows] = sizes[index];
    return buildToggle(
      `${columns} × ${rows} squares`,
      roundPixels(grid.square) === suggestion.square,
      () => setGrid(suggestion),
      { key: suggestion.square },
    );
  }

  function renderGrid() {
    const { square, left, top } = grid;
    const { x, y, span } = drag?.resizing ? drag : getHandles();
    /** @param {number} start @param {number} end @param {(at: number) => string} toPath */
    const buildLines = (start, end, toPath) =>
      Array.from({ length: Math.ceil(end / square) }, (_, n) => toPath(start + n * square)).join(
        "",
      );
    const d =
      buildLines(left, width, (at) => `M${at} 0V${height}`) +
      buildLines(top, height, (at) => `M0 ${at}H${width}`);
    const r = getViewBox()[2] / 70;
    view.setAttribute("viewBox", getViewBox().join(" "));
    render(
      view,
      s("rect.floor", { width, height }),
      s("image", { href, width, height, preserveAspectRatio: "none" }),
      s("path.under", { d }),
      s("path.over", { d }),
      s("circle.anchor", { cx: x, cy: y, r: r / 2 }),
      s("circle.handle", { cx: x + span * square, cy: y + span * square, r }),
    );
    render(suggestionList, h("span.hint", "Likely grids"), suggestions.map(buildSuggestion));
    const fields = [
      buildInput("Squares across", width / square, (n) => n >= 1 && setGrid({ square: width / n })),
      buildInput("Square, in pixels", square, (n) => setGrid({ square: n })),
      buildInput("Shift right", left, (n) => setGrid({ left: n })),
      buildInput("Shift down", top, (n) => setGrid({ top: n })),
      buildToggle("Look closer", zoomed, () => ((zoomed = !zoomed), renderGrid())),
    ];
    // Keep the focused input, to preserve its text and focus.
    fields.forEach((field, n) => {
      const old = controls.children[n];
      if (!old) controls.append(field);
      else if (old !== field) old.replaceWith(field);
    });
  }

  /** @param {PointerEvent} event */
  const getPoint = ({ clientX, clientY }) =>
    new DOMPoint(clientX, clientY).matrixTransform(
      /** @type {SVGSVGElement} */ (view).getScreenCTM()?.inverse(),
    );
  view.onpointerdown = (event) => {
    const resizing = event.target instanceof Element && event.target.matches(".handle");
    view.setPointerCapture(event.pointerId);
    drag = { ...getHandles(), resizing, last: getPoint(event) };
  };
  view.onpointermove = (event) => {
    if (!drag) return;
    const [point, { x, y, span, last }] = [getPoint(event), drag];
    drag.last = point;
    if (drag.resizing) setGrid({ square: (point.x - x + point.y - y) / 2 / span, left: x, top: y });
    else setGrid({ left: grid.left + point.x - last.x, top: grid.top + point.y - last.y });
  };
  view.onpointerup = view.onpointercancel = () => ((drag = null), renderGrid());

  // The grid is in the file's pixels; the displayed picture may be scaled down.
  void reportError(getJson("draft/grids", query)).then((response) => {
    if (!response) return;
    ({ width, height, grids: suggestions, sizes } = response);
    setGrid(initial ?? suggestions[0]);
  });
  showForm(
    "Line up the grid",
    "Use this map",
    [
      h(
        "p.hint",
        "Drag the grid until the small dot is on a corner of the picture’s squares. Then drag the large dot until the squares are the right size.",
      ),
      suggestionList,
      view,
      controls,
    ],
    async () => {
      if (!width) return { error: "the picture has not loaded yet", rule: null };
      const [square, left, top] = [grid.square, grid.left, grid.top].map(roundPixels);
      return tryEdit({ do: "ground", picture, grid: { square, left, top }, keep });
    },
  );
}
