// Touch confirmation: neither a single tap nor a double tap sends a command.

import { app, notifyChange } from "./store.js";
import { buildCommandButton } from "./widgets.js";

const DOUBLE_TAP = { ms: 350, pixels: 30 };
/** Timeout for the confirming tap. */
const TIMEOUT_MS = 4000;
let lastPress = { touch: false, doubled: false, time: 0, x: 0, y: 0 };

/** @param {PointerEvent} event */
function recordPress({ pointerType, timeStamp: time, clientX: x, clientY: y }) {
  const touch = pointerType === "touch";
  const isNear = Math.hypot(x - lastPress.x, y - lastPress.y) < DOUBLE_TAP.pixels;
  const doubled = touch && isNear && time - lastPress.time < DOUBLE_TAP.ms;
  lastPress = { touch, doubled, time, x, y };
}

addEventListener("pointerdown", recordPress, true);
addEventListener("keydown", () => Object.assign(lastPress, { touch: false, doubled: false }), true);

/** Whether the current click came from touch input. */
export const isTouch = () => lastPress.touch;

/** A confirm button. It ignores a double tap, as it may appear between the taps.
 * @param {Child} label @param {() => unknown} onPress @param {Attributes} attributes */
export const buildConfirmButton = (label, onPress, attributes = {}) =>
  buildCommandButton(label, () => lastPress.doubled || onPress(), {
    class: "primary",
    ...attributes,
  });

let pendingKey = "";
let timer = 0;

/** @param {string} key */
function setPending(key) {
  pendingKey = key;
  clearTimeout(timer);
  if (key) timer = setTimeout(() => setPending(""), TIMEOUT_MS);
  notifyChange();
}

/** A command button that needs a second, confirming tap on a touch screen.
 * @param {string} label @param {() => unknown} onPress @param {Attributes} attributes */
export function buildTwoTapButton(label, onPress, attributes = {}) {
  const key = `${label} ${app.selected} ${app.state?.revision}`;
  if (pendingKey === key)
    return buildConfirmButton("Tap to confirm", () => (setPending(""), onPress()), {
      ...attributes,
      class: "asking",
      "aria-label": `Confirm: ${label}`,
    });
  return buildCommandButton(label, () => (isTouch() ? setPending(key) : onPress()), attributes);
}
