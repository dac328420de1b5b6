// The stat block input, and its unparsed lines.

import { postJson, toRefusal } from "../api.js";
import { findElement, h } from "../dom.js";
import { buildButton, toSentence } from "../widgets.js";
import { toLabel } from "../format.js";

/** Encounter-specific keys, which a stat block does not overwrite. */
const PRESERVED_KEYS = [
  "id",
  "at",
  "side",
  "hidden",
  "arrives",
  "flees",
  "surrenders",
  "initiative_group",
  "picture",
];

export class StatBlockPanel {
  open = false;
  text = "";
  problem = "";
  /** @type {PasteResult | null} */ result = null;
  selected = 0;

  /** @param {import("./model.js").FormModel} model @param {string | undefined} draft */
  constructor(model, draft) {
    this.model = model;
    this.draft = draft;
  }

  togglePanel() {
    this.open = !this.open;
    this.model.requestRender();
    findElement(".pasting textarea")?.focus();
  }

  async parseText() {
    try {
      this.result = await postJson("sheet/paste", { draft: this.draft, text: this.text });
      this.problem = "";
      this.applyBlock(0);
    } catch (error) {
      Object.assign(this, { result: null, problem: toRefusal(error).error });
      this.model.requestRender();
    }
  }

  /** @param {number} index */
  applyBlock(index) {
    const preserved = Object.entries(this.model.values.sheet).filter(([key]) =>
      PRESERVED_KEYS.includes(key),
    );
    const block = structuredClone(this.result?.combatants[index]);
    this.selected = index;
    this.model.shown.clear();
    this.model.replaceValue(["sheet"], {
      name: toLabel(block.id),
      ...block,
      ...Object.fromEntries(preserved),
    });
  }

  /** @param {PasteResult} result */
  buildResult({ combatants, unread }) {
    const buttons = combatants.map(({ id, name }, index) =>
      buildButton(name ?? toLabel(id), () => this.applyBlock(index), {
        "aria-pressed": index === this.selected,
      }),
    );
    const summary = unread.length
      ? "The sheet is filled in, but this was left out or assumed:"
      : "The sheet is filled in. Everything was read.";
    const items = unread.map(({ line, text, reason }) =>
      h("li", h("q", text), " ", h("small", `Line ${line}: ${reason}`)),
    );
    return h(
      "div.outcome",
      { role: "status" },
      buttons.length > 1 && h("div.chips", h("span", "Which of them is this?"), buttons),
      h("p", h("b", summary)),
      items.length > 0 && h("ul.unread", items),
    );
  }

  buildPanel() {
    if (!this.open) return null;
    return h(
      "div.pasting",
      h(
        "textarea",
        {
          rows: 5,
          "aria-label": "Stat block",
          placeholder: "Paste a stat block here, from a book, a PDF or a web page.",
          oninput: ({ target }) => (this.text = target.value),
        },
        this.text,
      ),
      buildButton("Fill in the sheet", () => this.parseText()),
      this.problem && h("p.problem", { role: "alert" }, toSentence(this.problem)),
      this.result && this.buildResult(this.result),
    );
  }
}
