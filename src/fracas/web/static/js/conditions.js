// The GM's dialog that adds a condition.

import { h } from "./dom.js";
import { app, getName } from "./store.js";
import { sendCommand } from "./sync.js";
import { buildDatalist, buildField, buildInputField, buildMenuField, showForm } from "./widgets.js";
import { formatParams, quoteWord, toOptions } from "./format.js";

/** @type {MenuOption[]} */
const ENDINGS = [
  ["end", "At the end of"],
  ["start", "At the start of"],
];

/** @param {string} id */
export function showConditionDialog(id) {
  const turnOptions = toOptions(app.state?.order ?? [], getName);
  /** Choosing an end time defaults `turns` to 1. @param {{ target: HTMLSelectElement }} event */
  const handleInput = ({ target: { form } }) => void (form && (form.turns.value ||= 1));
  const content = h(
    "div.fields",
    buildField(
      "Condition, or your own words",
      h("input", { name: "name", required: true, list: "conditions", autocomplete: "off" }),
      { class: "wide" },
    ),
    buildDatalist("conditions", app.ruleset?.conditions ?? []),
    buildInputField("Turns from now", {
      name: "turns",
      type: "number",
      min: 1,
      placeholder: "until removed",
    }),
    buildMenuField("It ends", ENDINGS, "end", { name: "until", oninput: handleInput }),
    buildMenuField("The turn of", turnOptions, id, { name: "of", oninput: handleInput }),
  );
  showForm(`A condition on ${getName(id)}`, "Add", content, ({ name, ...timing }) => {
    const ending = formatParams(timing.turns ? timing : {});
    return sendCommand("act", {
      text: ["gm condition", id, quoteWord(name), "custom=yes", ...ending].join(" "),
    });
  });
}
