// Entry points to the creature library, sheets and house rules.

import { h } from "../dom.js";
import { showHouseRules } from "../sheet/house-rules.js";
import { buildLibrary } from "../sheet/library.js";
import { editDraftSheet } from "../sheet/sheet.js";
import { app } from "../store.js";
import { buildButton, buildIcon } from "../widgets.js";
import { getTargetSide } from "./add-creatures.js";

/** The "Creatures" tab. @param {Draft} draft @returns {Child} */
export const buildLibraryPanel = (draft) => [
  buildButton([buildIcon("plus"), "New creature"], () =>
    editDraftSheet(draft, { side: getTargetSide(draft) }),
  ),
  buildLibrary(draft),
];

/** @param {string} id */
export const editSheet = (id) => app.draft && editDraftSheet(app.draft, { creature: id });

/** @param {Draft} draft @returns {Child} */
export function buildRulesButton(draft) {
  const changeCount = Object.keys(draft.data.options ?? {}).length;
  return buildButton(
    ["House rules", changeCount > 0 && h("span.chip", changeCount)],
    () => showHouseRules(draft),
    { class: "quiet", "aria-label": "House rules" },
  );
}
