// The preview card's rolls and totals, with their modifiers.

import { h, isTouchScreen } from "./dom.js";
import { app, getName } from "./store.js";
import { buildButton, showRule } from "./widgets.js";
import { toLabel } from "./format.js";

/** @param {string} number */
const addSign = (number) => number.replace(/^(?!−)/, "+");

/** @param {Modifier} modifier @param {boolean} isBase */
function buildModifier({ value, label, rule, type, suppressed }, isBase) {
  const content = [
    value ? h("b", isBase ? value : addSign(value)) : h("i", "rolled"),
    " ",
    label,
    suppressed && " (does not stack)",
  ];
  const attributes = { class: suppressed ? "part suppressed" : "part", title: type };
  // Too small for touch. The log links to the same rules.
  if (isTouchScreen()) return h("span", attributes, content);
  return buildButton(content, () => showRule(rule), attributes);
}

/** @param {Sum} sum @param {string[]} ids */
function buildRow(sum, ids) {
  const { label, dice, modifiers, total, at_most: limit } = sum;
  const addsToDice = dice && limit === null;
  const others = ids.filter((id) => id !== app.selected).map(getName);
  return h(
    "div.sum",
    h("span.label", toLabel(label), others.length > 0 && h("small", others.join(", "))),
    h(
      "span.parts",
      addsToDice && h("span.dice", dice),
      limit !== null && h("b.needs", `roll ${limit} or under`),
      modifiers.map((modifier, index) => buildModifier(modifier, !addsToDice && !index)),
    ),
    h("b.total", limit === null && total && (addsToDice ? addSign(total) : total)),
  );
}

/** Targets with the same numbers share a row. @param {Sum[]} sums */
export function buildSums(sums) {
  /** @type {Map<string, { sum: Sum, ids: string[] }>} */
  const rows = new Map();
  for (const sum of sums.filter(({ varies }) => !varies)) {
    const key = JSON.stringify({ ...sum, who: sum.who === app.selected });
    rows.set(key, { sum, ids: [...(rows.get(key)?.ids ?? []), ...(sum.who ? [sum.who] : [])] });
  }
  const elements = [...rows.values()].map(({ sum, ids }) => buildRow(sum, ids));
  return elements.length > 0 && h("div.sums", { key: "sums" }, elements);
}
