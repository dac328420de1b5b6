// A button that opens a searchable list.

import { findElement, h } from "../dom.js";
import { buildButton, buildIcon } from "../widgets.js";
import { toKey } from "./model.js";

/** @param {string} label @param {string} description @param {() => unknown} onPress @param {Attributes} attributes */
export const buildAddButton = (label, description, onPress, attributes = {}) =>
  buildButton([buildIcon("plus"), label], onPress, {
    class: "add",
    "aria-label": description,
    ...attributes,
  });

/** @param {KeyboardEvent} event @param {() => void} onClose */
function handleKey(event, onClose) {
  const elements = /** @type {HTMLElement[]} */ ([
    .../** @type {Element} */ (event.currentTarget).querySelectorAll("input, button"),
  ]);
  const index = elements.findIndex((element) => element === event.target);
  const handler = {
    Escape: onClose,
    ArrowDown: () => elements[index + 1]?.focus(),
    ArrowUp: () => elements[index - 1]?.focus(),
    Enter: () => elements[index || 1]?.click(),
  }[event.key];
  if (!handler) return;
  event.preventDefault();
  event.stopPropagation();
  handler();
}

/** `listCustom` returns extra items, such as one for the typed text.
 * @param {import("./model.js").FormModel} model @param {Path} path
 * @param {{ label: string, description: string, offers: () => Offer[], listCustom?: (typed: string) => Offer[], selectItem: (offer: Offer) => void }} options */
export function buildPicker(model, path, { label, description, offers, listCustom, selectItem }) {
  const key = toKey(path);
  const selector = `[data-picker="${CSS.escape(key)}"]`;
  /** @param {string} openKey @param {string} typed */
  const setState = (openKey, typed = "") => (
    (model.picker = { at: openKey, typed }),
    model.requestRender()
  );
  const closePicker = () => (setState(""), findElement(`${selector} button`)?.focus());
  function openPicker() {
    setState(key);
    findElement(`${selector} input`)?.focus();
    findElement(`${selector} .offers`)?.scrollIntoView({ block: "nearest" });
  }
  const attributes = { key: "picker", "data-picker": key };
  if (model.picker.at !== key)
    return h("div.picker", attributes, buildAddButton(label, description, openPicker));

  const typed = model.picker.typed.trim();
  const matchesQuery = (text = "") => text.toLowerCase().includes(typed.toLowerCase());
  /** @param {Offer} offer */
  function getRank({ name, text }) {
    if (name.toLowerCase() === typed.toLowerCase()) return 3;
    return matchesQuery(name) ? 2 : matchesQuery(text) ? 1 : 0;
  }
  const matches = offers()
    .filter(getRank)
    .sort((a, b) => getRank(b) - getRank(a));
  const custom = matches.some((offer) => getRank(offer) === 3) ? [] : (listCustom?.(typed) ?? []);
  /** @param {Offer} offer */
  const buildRow = (offer) =>
    buildButton(
      [h("b", offer.name), h("small", offer.text)],
      () => (closePicker(), selectItem(offer)),
      {
        key: offer.name,
        class: custom.includes(offer) ? "offer own" : "offer",
        "aria-label": offer.name,
        "aria-description": offer.text,
      },
    );
  return h(
    "div.picker.open",
    {
      ...attributes,
      onkeydown: (/** @type {KeyboardEvent} */ event) => handleKey(event, closePicker),
    },
    h("input", {
      type: "search",
      placeholder: listCustom ? "Search, or type your own" : "Search",
      "aria-label": description,
      oninput: ({ target }) => setState(key, target.value),
    }),
    h(
      "div.offers",
      (typed ? [...matches, ...custom] : [...custom, ...matches]).map(buildRow),
      matches.length + custom.length === 0 &&
        h("p.hint", listCustom ? "Type a name." : "Nothing has that name."),
    ),
  );
}
