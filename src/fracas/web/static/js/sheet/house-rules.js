// A draft's house rules: the ruleset's options, grouped by rule.

import { getJson, postJson } from "../api.js";
import { h } from "../dom.js";
import { postDraft, reportError } from "../prepare/draft.js";
import { buildButton, buildToggle } from "../widgets.js";
import { buildControl } from "./controls.js";
import { FormModel } from "./model.js";
import { FormDialog, buildContents } from "./dialog.js";
import { focusField } from "./inputs.js";

/** Serializes 2 and "2" identically. @param {unknown} value */
const toComparable = (value) =>
  JSON.stringify(value, (_, item) => (typeof item === "number" ? String(item) : item));

/** @param {FormModel} model @param {Control} control */
const isChanged = (model, { key, usual }) =>
  toComparable(model.values.options[key] ?? usual) !== toComparable(usual);

/** An option is labelled with its help text. @param {FormModel} model @param {Control} control */
function buildOption(model, control) {
  const [path, label] = [["options", control.key], control.help || control.label];
  const resetOption = () => (
    model.shown.clear(),
    model.replaceValue(path, structuredClone(control.usual)),
    focusField(path)
  );
  const changed = isChanged(model, control);
  return h(
    "div.option",
    { key: control.key, class: changed && "changed" },
    buildControl(model, { ...control, label, help: "" }, path),
    h(
      "div.mark",
      changed && [
        h("span.chip", "Changed"),
        buildButton("Reset", resetOption, { class: "add", "aria-label": `Reset: ${label}` }),
      ],
    ),
  );
}

/** @param {FormModel} model @param {FormSection} section */
const buildRule = (model, { title, text, core, fields }) =>
  h(
    "section.group-of-fields",
    { key: fields[0].key, "aria-label": title },
    h(
      "h3",
      title,
      " ",
      h("small", core ? "The game’s own rule" : "Fills a gap in the game’s rules"),
    ),
    h("p.hint", text),
    fields.map((field) => buildOption(model, field)),
  );

/** @param {Draft} draft */
export async function showHouseRules({ id, revision }) {
  const response = await reportError(getJson("draft/options", { id }));
  if (!response) return;
  const model = new FormModel(response.form, response.values, (values) =>
    postJson("draft/options/check", { id, revision, ...values }),
  );
  let [search, onlyChanged] = ["", false];
  const hasChanges = (/** @type {FormSection} */ { fields }) =>
    fields.some((field) => isChanged(model, field));
  const matchesSearch = (/** @type {FormSection} */ { title, text, fields }) =>
    [title, text, ...fields.map(({ help }) => help)]
      .join(" ")
      .toLowerCase()
      .includes(search.trim().toLowerCase());

  function buildParts() {
    const sections = model.form.sections.filter(
      (section) => matchesSearch(section) && (!onlyChanged || hasChanges(section)),
    );
    return {
      title: "House rules",
      tools: [
        h("input", {
          type: "search",
          placeholder: "Search the rules",
          "aria-label": "Search the rules",
          oninput: ({ target }) => ((search = target.value), model.requestRender()),
          onkeydown: (/** @type {KeyboardEvent} */ event) =>
            void (event.key === "Enter" && event.preventDefault()),
        }),
        buildToggle(
          "Only changed",
          onlyChanged,
          () => ((onlyChanged = !onlyChanged), model.requestRender()),
        ),
      ],
      sidebar: buildContents(sections.map((section) => [section.title, hasChanges(section)])),
      body: sections.length
        ? sections.map((section) => buildRule(model, section))
        : h("p.hint", search ? "No rule has those words." : "Nothing is changed."),
    };
  }
  new FormDialog(model, () => postDraft("options", model.values).then(() => null), buildParts);
}
