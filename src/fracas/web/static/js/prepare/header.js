// The editor's header: encounter name, undo, save and start.

import { getById, h, render } from "../dom.js";
import { buildThemeButton } from "../header.js";
import { goToPage } from "../router.js";
import { queueSnapshot } from "../sync.js";
import { buildButton, buildCommandButton, buildIconButton, buildLogo } from "../widgets.js";
import { toLabel } from "../format.js";
import { applyEdits, postDraft, reportError, stepHistory } from "./draft.js";
import { buildRulesButton } from "./panels.js";
import { saveDraft, saveDraftAs } from "./save.js";

async function startFight() {
  if (getById("prepare").hasAttribute("data-starting")) return;
  getById("prepare").toggleAttribute("data-starting");
  const snapshot = await reportError(postDraft("start"));
  if (snapshot) await queueSnapshot(snapshot).then(() => goToPage("table"));
  getById("prepare").toggleAttribute("data-starting");
}

/** @param {Draft} draft */
export function renderHeader(draft) {
  const empty = draft.creatures.length === 0;
  render(
    getById("prepare-header"),
    buildIconButton(buildLogo(), "All encounters and fights", () => goToPage("start")),
    h("input.title", {
      key: draft.name,
      value: draft.name,
      maxlength: 200,
      "aria-label": "The encounter’s name",
      onchange: ({ target }) =>
        target.value.trim()
          ? applyEdits({ do: "set", key: "name", value: target.value.trim() })
          : (target.value = draft.name),
    }),
    h("span.chip", toLabel(draft.ruleset)),
    h("p.status", h("b", "Preparing"), h("span.wordy", "Players see none of this")),
    h(
      "div.buttons",
      buildIconButton("undo", "Undo", () => stepHistory("undo"), { disabled: !draft.can_undo }),
      buildIconButton("redo", "Redo", () => stepHistory("redo"), { disabled: !draft.can_redo }),
      buildRulesButton(draft),
      buildThemeButton(),
    ),
    draft.file &&
      buildButton("Save a copy", () => saveDraftAs(`${draft.name} copy`), { class: "quiet" }),
    draft.file && !draft.unsaved
      ? buildButton("Saved", saveDraft, { disabled: true, key: "save", title: `As ${draft.file}` })
      : buildButton("Save", saveDraft, { key: "save" }),
    buildCommandButton("Start the fight", startFight, {
      class: "primary",
      key: "start",
      disabled: empty,
      title: empty ? "Add some creatures first" : "Roll initiative, and show it to the players",
    }),
  );
}
