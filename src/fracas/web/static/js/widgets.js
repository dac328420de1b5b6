// Shared UI components.

import { toRefusal } from "./api.js";
import { findElement, getById, h, render, s } from "./dom.js";
import { app } from "./store.js";
import { clamp } from "./geometry.js";

const ICONS = {
  undo: "M8 5 3 10l5 5M3 10h12a5 5 0 0 1 0 10h-4",
  redo: "m16 5 5 5-5 5M21 10H9a5 5 0 0 0 0 10h4",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3M8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  chart: "M5 20v-7M12 20V5M19 20V10",
  people:
    "M9 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M2 20c0-7 14-7 14 0M16 4.5a3.5 3.5 0 0 1 0 6M19 15q3 1.5 3 5",
  theme: "M20 14A8.5 8.5 0 0 1 10 4a8.5 8.5 0 1 0 10 10",
  help: "M8.5 8.5a3.5 3.5 0 1 1 5.3 3C12.6 12.3 12 13 12 15M12 19h.1",
  save: "M12 4v11M7 11l5 5 5-5M4 20h16",
  play: "M6 3v16l4.5-4 3 6 2.5-1.2-3-5.8h6Z",
  place: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  paint: "M20 4 10 12l2.5 2.5ZM9 13c-5 0-2 5-6 7 6 1 9-1 8.5-4.5",
  door: "M4 21h16M6 21V3h12v18M14.5 12h.1",
  add: "M10 11a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7M3 20c0-6 9-7 12-3.5M19 9v6M16 12h6",
  fog: "M7 13a4 4 0 0 1 0-8 5.5 5.5 0 0 1 10.5 2A3 3 0 0 1 17 13ZM4 17h13M8 21h12",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  close: "M6 6l12 12M18 6 6 18",
  back: "m15 6-6 6 6 6",
  up: "m6 15 6-6 6 6",
  down: "m6 9 6 6 6-6",
  next: "M4 12h13M12 6l6 6-6 6M21 5v14",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  pencil: "M4 20l1-4L16 5l3 3L8 19ZM14 7l3 3",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9a3 3 0 1 0 0 6 3 3 0 1 0 0-6",
  map: "M3 6l6-2 6 2 6-2v14l-6 2-6-2-6 2ZM9 4v14M15 6v14",
  wall: "M4 20V5h16M4 12h7v8",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
};

/** @param {keyof typeof ICONS} name */
export const buildIcon = (name) =>
  s("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, s("path", { d: ICONS[name] }));

/** @param {Child} label @param {() => unknown} onPress @param {Attributes} attributes */
export const buildButton = (label, onPress, attributes = {}) =>
  h("button", { type: "button", onclick: () => void onPress(), ...attributes }, label);

/** A button with a check box.
 * @param {string} label @param {boolean} isPressed @param {() => unknown} onPress @param {Attributes} attributes */
export const buildToggle = (label, isPressed, onPress, attributes = {}) =>
  buildButton(label, onPress, { class: "flag", "aria-pressed": isPressed, ...attributes });

/** A button that sends a command, and ignores the second click of a double click.
 * @param {Child} label @param {() => unknown} onPress @param {Attributes} attributes */
export function buildCommandButton(label, onPress, attributes = {}) {
  return buildButton(label, onPress, {
    onclick: (/** @type {MouseEvent} */ event) =>
      void ((!event.detail || event.detail % 2) && onPress()),
    ...attributes,
  });
}

/** @param {keyof typeof ICONS | HTMLElement} icon @param {string} label @param {() => unknown} onPress @param {Attributes} attributes */
export const buildIconButton = (icon, label, onPress, attributes = {}) =>
  buildButton(typeof icon === "string" ? buildIcon(icon) : icon, onPress, {
    class: "quiet square",
    title: label,
    "aria-label": label,
    ...attributes,
  });

/** @param {string} label @param {Child} control @param {Attributes} attributes */
export const buildField = (label, control, attributes = {}) =>
  h("label.field", attributes, h("span", label), control);

/** @param {string} label @param {Attributes} attributes The input's attributes. */
export const buildInputField = (label, attributes) => buildField(label, h("input", attributes));

/** @param {MenuOption[]} options @param {string | undefined} selected @param {Attributes} attributes */
export function buildMenu(options, selected, attributes = {}) {
  const elements = options.map(([value, label]) =>
    h("option", { key: value, value, selected: value === selected }, label),
  );
  return h("select", attributes, elements);
}

/** @param {string} label @param {Parameters<typeof buildMenu>} menu */
export const buildMenuField = (label, ...menu) => buildField(label, buildMenu(...menu));

/** A form that passes its trimmed values to `onSubmit`.
 * @param {Attributes} attributes
 * @param {(values: Record<string, string>, event: SubmitEvent) => unknown} onSubmit @param {Child[]} content */
export function buildForm(attributes, onSubmit, ...content) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const entries = [...new FormData(/** @type {HTMLFormElement} */ (event.target))];
    onSubmit(Object.fromEntries(entries.map(([name, value]) => [name, `${value}`.trim()])), event);
  }
  return h("form", { ...attributes, onsubmit }, content);
}

/** @param {string} label @param {string} hint @param {(files: File[]) => unknown} onSelect */
export function buildDropZone(label, hint, onSelect, multiple = false) {
  /** @param {{ target: HTMLInputElement }} event */
  function onchange({ target }) {
    if (target.files?.length) onSelect([...target.files]);
    target.value = "";
  }
  const input = h("input.unseen", { type: "file", multiple, onchange });
  return h("label.drop", buildIcon("upload"), h("b", label), h("span.hint", hint), input);
}

/** @param {(files: File[]) => unknown} onDrop */
export const bindFileDrop = (onDrop) => ({
  ondragover: (/** @type {DragEvent} */ event) => event.preventDefault(),
  ondrop(/** @type {DragEvent} */ event) {
    event.preventDefault();
    if (event.dataTransfer?.files.length) onDrop([...event.dataTransfer.files]);
  },
});

/** @param {string} value @param {string} label */
export const buildStat = (value, label) => h("div.figure", h("b", value), h("span", label));

/** @param {string} name @param {string} description */
export const buildCaption = (name, description) =>
  h("span.who", h("b.name", name), h("small", description));

export const buildLogo = (size = 26) =>
  h("img", { src: "icon.svg", alt: "", width: size, height: size });

/** @param {string} id @param {string[]} words */
export const buildDatalist = (id, words) =>
  h(
    "datalist",
    { id },
    words.map((value) => h("option", { value })),
  );

/** Capitalizes a server message. @param {string} text */
export const toSentence = (text) =>
  text.replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());

const dialog = /** @type {HTMLDialogElement} */ (getById("dialog"));
export const closeDialog = () => dialog.close();
dialog.addEventListener("mousedown", ({ target }) => void (target === dialog && dialog.close()));

/** @param {string} title @param {Child[]} content */
export function showDialog(title, ...content) {
  const header = h(
    "header",
    h("h2", { id: "dialog-title" }, title),
    buildIconButton("close", "Close", closeDialog),
  );
  dialog.replaceChildren(h("div.sheet", header, content));
  if (!dialog.open) dialog.showModal();
  findElement("input, select", dialog)?.focus();
}

/** A dialog that stays open, keeping its input, while `submit` returns a refusal.
 * @param {string} title @param {string} submitLabel @param {Child} content
 * @param {(values: Record<string, string>) => Promise<Refusal | null | void>} submit */
export function showForm(title, submitLabel, content, submit) {
  const problem = h("p.problem", { role: "alert" });
  /** @param {Record<string, string>} values */
  async function handleSubmit(values) {
    const refusal = await submit(values).catch(toRefusal);
    if (refusal) render(problem, toSentence(refusal.error));
    else dialog.close();
  }
  const footer = h(
    "footer",
    problem,
    buildButton("Cancel", closeDialog),
    h("button.primary", submitLabel),
  );
  showDialog(title, buildForm({}, handleSubmit, content, footer));
}

/** A form with one required text input, which `attributes` name and fill in.
 * @param {string} title @param {string} submitLabel @param {Attributes} attributes
 * @param {Parameters<typeof showForm>[3]} submit @param {Child} hint */
export function showNameForm(title, submitLabel, attributes, submit, hint = null) {
  const input = h("input", { required: true, maxlength: 200, ...attributes });
  showForm(
    title,
    submitLabel,
    [h("div.fields", buildField("Name", input, { class: "wide" })), hint],
    submit,
  );
  return /** @type {HTMLInputElement} */ (input);
}

/** @param {string} id */
export function showRule(id) {
  const rule = app.ruleset?.rules[id];
  const origin = !rule?.core
    ? "A default: it fills a gap in the game's text, and options can change it."
    : rule.house
      ? "A house rule: this encounter changes the game's own numbers."
      : "A core rule.";
  showDialog(
    id,
    h("p", rule?.text ?? "The ruleset has no text for this rule."),
    rule && h("p.hint", origin),
    rule?.options.map(({ shown, text }) => h("p", text, " ", h("b", toSentence(shown)))),
  );
}

/** @param {string | null} id */
export function buildRuleLink(id) {
  if (!id) return null;
  const rule = app.ruleset?.rules[id];
  const suffix = rule?.house ? " · house rule" : rule && !rule.core ? " · default" : "";
  return buildButton(id + suffix, () => showRule(id), { class: "rule", title: rule?.text });
}

/** @param {Creature} creature */
export function buildHealthBar({ hp, max_hp: maxHp }) {
  if (hp === undefined || !maxHp) return null;
  return h(
    "span.health",
    { class: getHealthClass(hp / maxHp) },
    h("span", { style: `width: ${clamp((100 * hp) / maxHp, 0, 100)}%` }),
  );
}

/** @param {number} fraction */
export const getHealthClass = (fraction) =>
  fraction > 0.5 ? "well" : fraction > 0.25 ? "hurt" : "dying";
