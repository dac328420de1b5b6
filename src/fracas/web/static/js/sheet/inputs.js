// Scalar controls, and the label, help and messages around any control.

import { findElement, h } from "../dom.js";
import { buildMenu, toSentence } from "../widgets.js";
import { toLabel } from "../format.js";
import { toKey } from "./model.js";

/** @typedef {import("./model.js").FormModel} FormModel */

/** @param {FormModel} model @param {Path} path */
export function buildMessages(model, path) {
  const { errors, warnings } = model.takeMessages(path);
  return [
    errors.map((text) => h("p.problem", { role: "alert" }, toSentence(text))),
    warnings.map((text) => h("p.caution", toSentence(text))),
  ].flat();
}

/** @param {FormModel} model @param {Control} control @returns {Offer[]} */
export const listOffers = ({ form }, { offers, choices, suggested }) =>
  choices?.map(([id, name]) => ({ id, name })) ??
  suggested?.map((id) => ({ id, name: toLabel(id) })) ??
  form.offers[offers] ??
  [];

/** @param {Control} control @param {any} value */
function formatValue({ kind }, value) {
  if (value === undefined || value === null) return "";
  if (Array.isArray(value)) return value.join(", ");
  return kind === "name" && /^[^\sA-Z]+$/.test(value) ? toLabel(String(value)) : String(value);
}

/** Anything but an integer stays text, for the server to parse. @param {string} text */
const parseNumber = (text) => (/^[+-]?\d{1,9}$/.test(text) ? Number(text) : text);

/** @param {Control} control @param {string} text */
function parseValue({ kind }, text) {
  if (!text.trim()) return undefined;
  if (kind === "numbers")
    return text
      .split(/[\s,;×x]+/)
      .filter(Boolean)
      .map(parseNumber);
  return kind === "number" ? parseNumber(text.trim()) : text;
}

/** @param {FormModel} model @param {Control} control @param {Path} path @param {Attributes} attributes */
function buildChoice(model, control, path, attributes) {
  const value = model.getValue(path) ?? control.usual;
  const offers = listOffers(model, control);
  const items =
    value === null || offers.some(({ id }) => id === value)
      ? offers
      : [...offers, { id: value, name: toLabel(String(value)) }];
  /** @type {MenuOption[]} */
  const choices = items.map(({ id, name }) => [String(id), name]);
  if (control.usual === null) choices.unshift(["", control.required ? "Choose…" : "—"]);
  return buildMenu(choices, String(value ?? ""), {
    ...attributes,
    onchange: ({ target }) =>
      model.setValue(path, items.find(({ id }) => String(id) === target.value)?.id),
  });
}

/** @param {FormModel} model @param {Control} control @param {Path} path @param {Attributes} attributes */
function buildInput(model, control, path, attributes) {
  const value = model.getValue(path);
  if (control.kind === "flag")
    return h("input", {
      ...attributes,
      type: "checkbox",
      checked: Boolean(value ?? control.usual),
      onchange: ({ target }) => model.setValue(path, target.checked),
    });
  if (listOffers(model, control).length) return buildChoice(model, control, path, attributes);
  /** @type {Attributes} */
  const shared = {
    ...attributes,
    autocomplete: "off",
    placeholder: formatValue(control, control.usual),
    oninput: ({ target }) => model.setValue(path, parseValue(control, target.value)),
  };
  return control.kind === "lines"
    ? h("textarea", { ...shared, rows: 3 }, formatValue(control, value))
    : h("input", { ...shared, value: formatValue(control, value) });
}

/** @param {FormModel} model @param {Control} control @param {Path} path @param {Child} after */
export function buildScalar(model, control, path, after = null) {
  const messages = buildMessages(model, path);
  const isLong = control.kind === "lines" || control.key === "text";
  const input = buildInput(model, control, path, {
    key: model.version,
    "data-path": toKey(path),
    "aria-description": control.help,
    "aria-invalid": messages.some((message) => message.matches(".problem")),
  });
  return h(
    "div.entry",
    {
      key: toKey(path),
      class: isLong ? "wide" : `of-${input.matches("select") ? "choice" : control.kind}`,
      "data-help": control.help || null,
    },
    h("label", { title: control.help }, h("span", control.label), input),
    after,
    messages,
  );
}

/** A labelled container of controls.
 * @param {FormModel} model @param {Control} control @param {Path} path @param {Child[]} content */
export const buildGroup = (model, control, path, ...content) =>
  h(
    "div.entry.compound",
    {
      key: toKey(path),
      role: "group",
      "aria-label": control.label,
      "data-path": toKey(path),
      "data-help": control.help || null,
    },
    h("span.heading", { title: control.help }, control.label),
    content,
    buildMessages(model, path),
  );

/** Focuses the field at `path`, or a group's first field. @param {Path} path */
export function focusField(path) {
  const element = findElement(`dialog.form [data-path="${CSS.escape(toKey(path))}"]`);
  if (!element) return;
  const input = findElement("input, select, textarea", element) ?? findElement("button", element);
  (input ?? element).focus();
}
