// Controls that add creatures: side, count and creature.

import { h } from "../dom.js";
import { app } from "../store.js";
import {
  buildButton,
  buildCaption,
  buildIconButton,
  buildInputField,
  buildMenuField,
  showNameForm,
} from "../widgets.js";
import { toOptions } from "../format.js";
import { applyEdits, editor, postDraft, reportError, updateEditor } from "./draft.js";
import { clamp } from "../geometry.js";

const DEFAULT_SIDES = ["party", "enemies"];
const MAX_COUNT = 100;

/** Existing sides, plus defaults. @param {Draft} draft */
function listSides({ sides }) {
  const defaults =
    sides.length > 1 ? [] : sides.length && sides[0] !== "enemies" ? ["enemies"] : DEFAULT_SIDES;
  return [...new Set([...sides, ...defaults, ...(editor.side ? [editor.side] : [])])];
}

/** @param {Draft} draft */
export const getTargetSide = (draft) => editor.side || listSides(draft)[draft.sides.length ? 1 : 0];

/** @param {string} title @param {string} name @param {(name: string) => Promise<Refusal | null>} onSubmit */
export function promptSideName(title, name, onSubmit) {
  showNameForm(title, "OK", { name: "side", value: name, maxlength: 60 }, ({ side }) => {
    const lowercase = side.toLowerCase().replace(/['’]/g, "");
    return onSubmit(lowercase.match(/[\p{L}\p{N}\p{M}_]+/gu)?.join("-") ?? side);
  });
}

/** A menu of sides that ends with "A new side".
 * @param {Draft} draft @param {string} selected @param {(side: string) => unknown} onSelect */
export function buildSideField(draft, selected, onSelect) {
  return buildMenuField("Side", [...toOptions(listSides(draft)), ["", "A new side…"]], selected, {
    onchange: ({ target }) => {
      if (target.value) return onSelect(target.value);
      target.value = selected;
      return promptSideName("A new side", "", async (side) => (onSelect(side), null));
    },
  });
}

/** @param {Draft} draft */
export const buildAddControls = (draft) =>
  h(
    "div.joining",
    buildSideField(draft, getTargetSide(draft), (side) => updateEditor({ side })),
    buildInputField("How many", {
      type: "number",
      min: 1,
      max: MAX_COUNT,
      value: editor.count,
      oninput: ({ target }) =>
        updateEditor({ count: clamp(Math.round(target.value) || 1, 1, MAX_COUNT) }),
    }),
  );

/** If `at` is null, they are placed near their side.
 * @param {object} entry @param {string | null} at */
export function addCreatures(entry, at = null) {
  if (!app.draft) return;
  editor.side = getTargetSide(app.draft);
  const { side, count } = editor;
  // An entry with a `source` is from the party or bestiary, not the stock.
  return "source" in entry
    ? reportError(postDraft("recruit", { recruit: { ...entry, side, at, count } }))
    : applyEdits({ do: "add", entry: { ...entry, side }, at, count });
}

/** A click selects the creature for placement; the plus button adds it at once.
 * @param {string} name @param {string} description @param {object} entry */
export function buildAddRow(name, description, entry) {
  const active = JSON.stringify(editor.newCreature?.entry) === JSON.stringify(entry);
  return h(
    "div.recruit",
    { key: name },
    buildButton(
      buildCaption(name, description),
      () => updateEditor({ newCreature: active ? null : { name, entry }, selected: null }),
      { "aria-pressed": active, "aria-label": name, title: description },
    ),
    buildIconButton("plus", `Add ${name}`, () => addCreatures(entry)),
  );
}
