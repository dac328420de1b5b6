// The preparation page: rendering, shortcuts and loading the draft.

import { getJson, toRefusal } from "../api.js";
import { getById, h, render } from "../dom.js";
import { getDraftId, goToPage } from "../router.js";
import { start } from "../start/state.js";
import { addRenderer, app, isGm, notifyChange } from "../store.js";
import { ARROWS, findSquare, fitMap, zoomIn, zoomOut } from "../viewport.js";
import { bindFileDrop, buildIconButton, toSentence } from "../widgets.js";
import { formatSquare, parseSquare } from "../format.js";
import { renderRoster } from "./roster.js";
import { renderDifficulty } from "./difficulty.js";
import {
  applyEdits,
  editor,
  findCreature,
  resetEditor,
  stepHistory,
  updateCreature,
  updateEditor,
} from "./draft.js";
import { cancelDrag } from "./gestures.js";
import { renderHeader } from "./header.js";
import { uploadMap } from "./map-panel.js";
import { getHint, renderPalette } from "./palette.js";
import { renderMap } from "./map-view.js";
import { saveDraft } from "./save.js";

let [loadingId, renderedId] = ["", ""];

/** @param {string} id */
async function fetchDraft(id) {
  loadingId = id;
  try {
    const draft = await getJson("draft", { id });
    if (getDraftId() === id) goToPage(draft);
  } catch (error) {
    start.problem = toRefusal(error).error;
    history.replaceState(null, "", "#start");
    notifyChange();
  }
  loadingId = "";
}

addRenderer("all", () => {
  const [{ draft }, id] = [app, getDraftId()];
  if (!draft) return void (id && isGm() && id !== loadingId && fetchDraft(id));
  if (draft.id !== renderedId) resetEditor();
  renderedId = draft.id;
  getById("prepare").dataset.revision = `${draft.revision}`;
  for (const renderer of [renderHeader, renderPalette, renderMap, renderRoster, renderDifficulty])
    renderer(draft);
  render(getById("plan-hint"), getHint(draft));
  const dismissButton = buildIconButton("close", "Dismiss", () => updateEditor({}));
  render(
    getById("plan-problem"),
    editor.problem && h("div.notice.refusal", h("p", toSentence(editor.problem)), dismissButton),
  );
});

/** @param {KeyboardEvent} event @returns {(() => unknown) | undefined} */
function findKeyHandler({ key, ctrlKey, metaKey, shiftKey, target }) {
  const [creature, arrow] = [findCreature(editor.selected), ARROWS[key]];
  if (ctrlKey || metaKey)
    return {
      z: () => stepHistory(shiftKey ? "redo" : "undo"),
      y: () => stepHistory("redo"),
      s: saveDraft,
      d: creature && (() => applyEdits({ do: "copy", id: creature.id })),
    }[key.toLowerCase()];
  if (key === "Escape")
    return () => (cancelDrag(), updateEditor({ newCreature: null, selected: null }));
  if (creature && (key === "Delete" || key === "Backspace"))
    return () => applyEdits({ do: "remove", ids: [creature.id] });
  if (creature && arrow && !(target instanceof Element && target.closest("#palette"))) {
    const [x, y] = parseSquare(creature.at);
    const to = findSquare([x + arrow[0], y + arrow[1]]);
    return () => to && updateCreature(creature.id, { at: formatSquare(to) });
  }
  return { "+": zoomIn, "-": zoomOut, 0: fitMap }[key];
}

document.addEventListener("keydown", (event) => {
  if (!app.draft || document.querySelector("dialog[open]")) return;
  if (event.target instanceof Element && event.target.matches("input, select, textarea")) return;
  const handler = findKeyHandler(event);
  if (handler) event.preventDefault();
  handler?.();
});

Object.assign(getById("prepare"), bindFileDrop(uploadMap));
