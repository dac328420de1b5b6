// The GM's dialog for adding a creature to the fight.

import { h } from "./dom.js";
import { app, getCreature, getName, listCreatures } from "./store.js";
import { buildDatalist, buildField, buildInputField, buildMenuField, showForm } from "./widgets.js";
import { toLabel, toOptions } from "./format.js";

/** @type {MenuOption[]} */
const HIDDEN_OPTIONS = [
  ["no", "yes"],
  ["yes", "no, it is hidden"],
];

/** @param {() => void} onSubmit */
export function showAddDialog(onSubmit) {
  const ids = listCreatures().map(([id]) => id);
  const stock = app.ruleset?.creatures.filter((id) => !ids.includes(id)) ?? [];
  /** @param {string} label @param {MenuOption[]} options */
  function buildGroup(label, options) {
    const elements = options.map(([value, text]) => h("option", { value }, text));
    return h("optgroup", { label }, elements);
  }
  const like = h(
    "select",
    { name: "like" },
    buildGroup("Ready made", toOptions(stock)),
    buildGroup("In this fight", toOptions(ids, getName)),
    h("option", { value: "" }, "A blank sheet"),
  );
  const content = h(
    "div.fields",
    buildField("Like", like),
    buildInputField("Name", { name: "name", placeholder: "the same", autocomplete: "off" }),
    buildInputField("Side", {
      name: "side",
      list: "sides",
      required: true,
      placeholder: app.sides.join(", "),
      autocomplete: "off",
    }),
    buildDatalist("sides", app.sides),
    buildInputField("Hit points", { name: "hp", type: "number", min: 1, placeholder: "the same" }),
    buildMenuField("Players see it", HIDDEN_OPTIONS, "no", { name: "hidden" }),
  );
  showForm("Add a creature", "Choose a square", content, async (values) => {
    if (!values.like && !(values.name && values.hp))
      return { error: "a blank sheet needs a name and hit points", rule: null };
    app.newCreature = {
      ...values,
      name: values.name || (getCreature(values.like)?.name ?? toLabel(values.like)),
    };
    onSubmit();
  });
}
