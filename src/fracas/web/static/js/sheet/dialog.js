// The form dialog. It asks before discarding unsaved changes.

import { toRefusal } from "../api.js";
import { findElement, h, render } from "../dom.js";
import { buildButton, buildForm, buildIconButton, toSentence } from "../widgets.js";
import { joinParts } from "../format.js";

/** @typedef {import("./model.js").FormModel} FormModel */
/** @typedef {() => Promise<Refusal | null>} Saver */
/** A question that replaces the footer's buttons. The first answer is the safe one.
 * @typedef {{ text: string, answers: [label: string, onPress: () => unknown][] }} Prompt */

const dialog = /** @type {HTMLDialogElement} */ (
  h("dialog.form", { id: "form", "aria-labelledby": "form-title" })
);
document.body.append(dialog);

let handleEscape = () => {};
// Browsers allow only one consecutive cancel event to be prevented, so intercept the key.
addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || !dialog.open) return;
  event.preventDefault();
  handleEscape();
});

export class FormDialog {
  /** @type {Prompt | null} */ prompt = null;
  problem = "";
  help = "";
  busy = false;

  /**
   * @param {FormModel} model @param {Saver} saveForm
   * @param {(dialog: FormDialog) => { title: string, tools?: Child, sidebar: Child, body: Child, buttons?: Child }} buildParts
   */
  constructor(model, saveForm, buildParts) {
    this.model = model;
    this.saveForm = saveForm;
    this.buildParts = buildParts;
    model.requestRender = () => dialog.open && this.renderForm();
    dialog.onmousedown = (event) => {
      if (event.target !== dialog) return;
      event.preventDefault(); // Keeps the focus on the prompt.
      this.requestClose();
    };
    dialog.oncancel = (event) => (event.preventDefault(), this.requestClose());
    handleEscape = () => (this.prompt ? this.setPrompt(null) : this.requestClose());
    dialog.onclick = ({ target }) => {
      if (!model.picker.at || !(target instanceof Element)) return;
      if (!target.isConnected || target.closest(".picker")) return;
      model.picker = { at: "", typed: "" };
      this.renderForm();
    };
    dialog.onmouseover = ({ target }) => this.showHelp(target);
    dialog.onclose = () => void (dialog.open || (window.onbeforeunload = null));
    window.onbeforeunload = (event) => void (model.isDirty && event.preventDefault());
    dialog.replaceChildren();
    this.renderForm();
    findElement("form", dialog)?.addEventListener("focusin", ({ target }) => this.showHelp(target));
    dialog.showModal();
    findElement("input:not([type=file])", dialog)?.focus();
    void model.checkValues();
  }

  /** @param {EventTarget | null} target */
  showHelp(target) {
    const element = target instanceof Element && target.closest("[data-help]");
    if (!element) return;
    this.help = element.getAttribute("data-help") ?? "";
    findElement(".help", dialog)?.replaceChildren(this.help);
  }

  /** @param {Prompt | null} prompt */
  setPrompt(prompt) {
    this.prompt = prompt;
    this.renderForm();
    findElement(prompt ? "footer button" : "footer .primary", dialog)?.focus();
  }

  requestClose() {
    if (!this.model.isDirty) return dialog.close();
    this.setPrompt({
      text: "You have changes that are not saved.",
      answers: [
        ["Keep editing", () => {}],
        ["Discard them", () => dialog.close()],
      ],
    });
  }

  /** Validates and saves, then closes unless `saveForm` refuses or prompts.
   * @param {Saver} saveForm */
  async submitForm(saveForm) {
    if (this.busy) return;
    Object.assign(this, { busy: true, problem: "" });
    this.model.submitted = true;
    try {
      if (await this.model.checkValues()) {
        const refusal = await saveForm().catch(toRefusal);
        if (!refusal && !this.prompt) return dialog.close();
        this.problem = refusal?.error ?? "";
      }
    } finally {
      this.busy = false;
    }
    this.renderForm();
    findElement(".scroller .problem", dialog)?.scrollIntoView({ block: "center" });
    findElement("[aria-invalid=true]", dialog)?.focus();
  }

  /** @param {Child} buttons */
  buildFooter(buttons) {
    if (this.prompt)
      return h(
        "footer.asking",
        { key: "query", role: "alertdialog", "aria-label": this.prompt.text },
        h("p.grow", this.prompt.text),
        this.prompt.answers.map(([label, onPress]) =>
          buildButton(label, () => (this.setPrompt(null), onPress())),
        ),
      );
    const hasFieldErrors =
      this.model.submitted && this.model.placed.size > 0 && this.model.errors.length > 0;
    const problem = joinParts([this.problem, ...this.model.takeMessages([]).errors], " ");
    const message = toSentence(problem) || (hasFieldErrors && "Mend the fields marked in red.");
    const alert = message && h("p.problem", { role: "alert" }, message);
    return h(
      "footer",
      h("div.grow", alert, h("p.help.hint", this.help)),
      buttons,
      buildButton("Cancel", () => this.requestClose()),
      h("button.primary", "Save"),
    );
  }

  renderForm() {
    this.model.placed.clear();
    const { title, tools, sidebar, body, buttons } = this.buildParts(this);
    const closeButton = buildIconButton("close", "Close", () => this.requestClose());
    const form = buildForm(
      { novalidate: true },
      () => this.submitForm(this.saveForm),
      h("header", h("h2.grow", { id: "form-title" }, title), tools, closeButton),
      h("aside.rail", sidebar),
      h("div.scroller", body),
      this.buildFooter(buttons),
    );
    render(dialog, form);
  }
}

/** Buttons that scroll to each section. @param {[title: string, marked?: boolean][]} sections */
export function buildContents(sections) {
  const buttons = sections.map(([title, marked], index) => {
    const goToSection = () => {
      const section = dialog.querySelectorAll("section.group-of-fields")[index];
      section.scrollIntoView();
      findElement("input, select, button", section)?.focus({ preventScroll: true });
    };
    return buildButton(title, goToSection, {
      class: ["quiet", marked && "marked"],
      "aria-label": `Go to ${title}`,
    });
  });
  return h("nav", { "aria-label": "Sections" }, buttons);
}
