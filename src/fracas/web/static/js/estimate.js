// The components that the win forecast and the difficulty estimate share.

import { h } from "./dom.js";
import { clamp } from "./geometry.js";

/** Shown until the server reports a rate, which it does once the interval is narrow enough. */
export const NO_RATE = "…";

/** A whole percentage; only rates 0 and 1 give 0% and 100%. @param {number} rate */
export const formatRate = (rate) =>
  `${rate % 1 ? clamp(Math.round(100 * rate), 1, 99) : 100 * rate}%`;

/** Rounds outwards, so that the interval never narrows. @param {number[]} interval */
export const formatInterval = ([low, high]) =>
  `${Math.max(0, Math.floor(100 * low))}–${Math.min(100, Math.ceil(100 * high))}`;

/** @param {number} count */
export const formatFightCount = (count) =>
  `${count.toLocaleString("en")} ${count === 1 ? "fight" : "fights"}`;

/** A scale from 0 to 100%, with `interval` as a band and any `rate` as a mark.
 * @param {number[]} interval @param {number} [rate] */
export const buildIntervalBar = ([low, high], rate) =>
  h(
    "span.interval",
    h("i.band", { style: `left: ${100 * low}%; right: ${100 * (1 - high)}%` }),
    rate !== undefined && h("i.rate", { style: `left: calc(${rate} * (100% - 4px))` }),
  );
