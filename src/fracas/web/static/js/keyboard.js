// Keyboard shortcuts, and cursor announcements for screen readers.

import { cancelStep } from "./targeting.js";
import { playTactics, suggestAction } from "./action-bar.js";
import { findElement, getById, h } from "./dom.js";
import { cancelDrag } from "./pointer.js";
import {
  addRenderer,
  app,
  canAct,
  findCreatureAt,
  getCreature,
  isControlled,
  isGm,
  listCreatures,
  notifyChange,
} from "./store.js";
import { sendAction, sendStep } from "./sync.js";
import { applyTool } from "./tools.js";
import { ARROWS, findSquare, fitMap, revealSquare, zoomIn, zoomOut } from "./viewport.js";
import { showDialog } from "./widgets.js";
import { formatSquare, parseSquare } from "./format.js";

const map = getById("map");
const HELP = [
  ["Click, or Enter", "Select a creature, then a square to move to or an enemy to attack"],
  ["Shift-click", "Add a waypoint or another target"],
  ["Right-click", "Select a creature without attacking it"],
  ["Drag a token", "Move it on its turn. The GM places any other, or any with Alt"],
  ["Drag, wheel, pinch", "Pan and zoom"],
  ["A, then Tab", "Go to the choices"],
  ["M, then arrows", "Go to the map, and move the cursor"],
  ["N, Shift+N", "Put the cursor on the next or previous creature"],
  ["+, −, 0", "Zoom in, zoom out, fit the map"],
  ["E", "End the turn"],
  ["S, T", "Show what tactics would do, or let them play the turn (GM)"],
  ["Ctrl+Z, Ctrl+Shift+Z", "Undo, redo. A player takes back their last step"],
  ["/", "Go to the command box"],
  ["Esc", "Cancel"],
];

export function showHelp() {
  const rows = HELP.map(([keys, effect]) => [h("dt", keys), h("dd", effect)]);
  showDialog("Mouse and keys", h("dl.keys", rows));
}

const getCursor = () => app.cursor ?? parseSquare(getCreature(app.selected)?.at ?? "A1");

/** @param {Square | null} square */
function moveCursor(square) {
  if (!square) return;
  Object.assign(app, { cursor: square, pinned: null, hoveredText: null });
  map.focus();
  revealSquare(square);
  notifyChange("aim");
}

/** @param {number} direction */
function cycleCreature(direction) {
  const creatures = listCreatures();
  const index = creatures.findIndex(([id]) => id === findCreatureAt(getCursor()));
  const next = creatures[(index + direction + creatures.length) % creatures.length];
  if (next) moveCursor(parseSquare(next[1].at));
}

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function findKeyHandler({ key, ctrlKey, metaKey, altKey, shiftKey, repeat, target }) {
  const [x, y] = getCursor();
  const arrow = ARROWS[key];
  if (ctrlKey || metaKey) {
    const route = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    if (!isGm()) return route === "undo" ? () => sendStep("back") : undefined;
    return route ? () => sendStep(route) : undefined;
  }
  if (altKey) return undefined;
  if (target === map && arrow) return () => moveCursor(findSquare([x + arrow[0], y + arrow[1]]));
  if (repeat) return undefined;
  if (target === map && (key === "Enter" || key === " "))
    return () => applyTool([x + 0.5, y + 0.5], { append: shiftKey });
  return {
    escape: () => cancelDrag() || cancelStep(),
    m: () => moveCursor(getCursor()),
    n: () => cycleCreature(shiftKey ? -1 : 1),
    e: () => canAct(app.selected) && sendAction(`${app.selected} end`),
    t: () => isGm() && playTactics(),
    s: () => isGm() && isControlled(app.selected) && suggestAction(),
    a: () => findElement("#dock .choice")?.focus(),
    "+": zoomIn,
    "=": zoomIn,
    "-": zoomOut,
    0: fitMap,
    "/": () => getById("command").querySelector("input")?.focus(),
    "?": showHelp,
  }[key.toLowerCase()];
}

document.addEventListener("keydown", (event) => {
  if (getById("table").hidden || document.querySelector("dialog[open]")) return;
  // An empty die input has no text to undo, so Ctrl+Z undoes in the fight.
  const field = event.target instanceof Element && event.target.closest("input, select, textarea");
  const isUndo =
    field && (event.ctrlKey || event.metaKey) && field.matches(".die:placeholder-shown");
  if (field && !isUndo) {
    if (event.key === "Escape") map.focus();
    return;
  }
  const handler = findKeyHandler(event);
  if (handler) event.preventDefault();
  handler?.();
});

addRenderer("aim", () => {
  if (!app.cursor || !map.matches(":focus-visible")) return;
  const [spoken, tag] = [getById("spoken"), getById("tag")];
  const text = `${formatSquare(app.cursor)}. ${tag.hidden ? "" : [...tag.childNodes].map((part) => part.textContent).join(" ")}`;
  if (spoken.textContent !== text) spoken.textContent = text;
});
