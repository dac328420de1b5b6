// Pointer input on the draft's map. A drag uses the active tool, or pans.

import { getById, render } from "../dom.js";
import { app } from "../store.js";
import { getPixel, getPoint, panMap } from "../viewport.js";
import { editor } from "./draft.js";
import { editSheet } from "./panels.js";
import { findCreatureAt, planStroke } from "./tools.js";
import { interpolatePoints } from "../geometry.js";

/** Pixels of movement at which a click becomes a drag. */
const DRAG_THRESHOLD = 7;
/** The maximum distance between a stroke's points, in squares. */
const MAX_STEP = 0.2;
const map = getById("plan");
/** @type {{ pointer: number, path: Square[], pans: boolean, last: Square, moved: boolean } | null} */
let drag = null;

export function cancelDrag() {
  drag = null;
  render(getById("plan-over"));
}

/** @param {Draft} draft @param {PointerEvent} event */
const planDrag = (draft, event) =>
  planStroke(draft, {
    path: drag?.path ?? [getPoint(event)],
    shift: event.shiftKey,
    alt: event.altKey,
  });

map.addEventListener("pointerdown", (event) => {
  if (!app.draft || drag) return cancelDrag();
  map.setPointerCapture(event.pointerId);
  const point = getPoint(event);
  const draws = editor.tab === "walls" || editor.tab === "terrain";
  const pans = event.button !== 0 || !(draws || findCreatureAt(app.draft, point));
  drag = { pointer: event.pointerId, path: [point], pans, last: getPixel(event), moved: false };
});

map.addEventListener("pointermove", (event) => {
  if (!app.draft) return;
  if (drag?.pointer === event.pointerId) {
    const [x, y] = getPixel(event);
    if (!drag.moved && Math.hypot(x - drag.last[0], y - drag.last[1]) < DRAG_THRESHOLD) return;
    if (drag.pans) panMap(x - drag.last[0], y - drag.last[1]);
    else {
      const [from, to] = [drag.path[drag.path.length - 1], getPoint(event)];
      const count = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / MAX_STEP);
      drag.path.push(...interpolatePoints(from, to, count));
    }
    Object.assign(drag, { last: [x, y], moved: true });
  }
  render(getById("plan-over"), !drag?.pans && planDrag(app.draft, event).preview);
});

map.addEventListener("pointerup", (event) => {
  if (app.draft && drag && event.button === 0 && !(drag.pans && drag.moved))
    planDrag(app.draft, event).applyEdit();
  cancelDrag();
});

map.addEventListener("pointercancel", cancelDrag);
map.addEventListener("pointerleave", () => drag || cancelDrag());
map.addEventListener("contextmenu", (event) => event.preventDefault());

map.addEventListener("dblclick", (event) => {
  const creature =
    app.draft && editor.tab === "creatures" && findCreatureAt(app.draft, getPoint(event));
  if (creature && creature.id === editor.selected) editSheet(creature.id);
});
