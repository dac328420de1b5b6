// Selects the start, preparation or table page by URL, so that Back and reload work. Imported
// first, as a map must be visible to be measured.

import { getById } from "./dom.js";
import { addRenderer, app, isGm, notifyChange } from "./store.js";
import { fitMap } from "./viewport.js";

/** The draft id in the URL, if any. */
export const getDraftId = () => /^#prepare\/(\w+)$/.exec(location.hash)?.[1];

/** @param {"start" | "table" | Draft} page */
export function goToPage(page) {
  const hash = page === "table" ? "" : page === "start" ? "#start" : `#prepare/${page.id}`;
  if (hash !== location.hash) history.pushState(null, "", location.pathname + hash);
  app.draft = typeof page === "string" ? null : page;
  notifyChange();
}

let currentUrl = location.href;

addEventListener("popstate", () => {
  // If a dialog cancels its closing, as for Escape, stay on the page.
  for (const dialog of document.querySelectorAll("dialog"))
    if (dialog.open && dialog.dispatchEvent(new Event("cancel", { cancelable: true })))
      dialog.close();
  if (document.querySelector("dialog[open]")) history.pushState(null, "", currentUrl);
  notifyChange();
});

let lastDraftId = "";

addRenderer("all", () => {
  currentUrl = location.href;
  if (app.draft?.id !== getDraftId()) app.draft = null;
  const offTable = isGm() && (location.hash === "#start" || getDraftId());
  const page = app.draft ? "prepare" : offTable || !app.state ? "start" : "table";
  for (const name of ["start", "prepare", "table"]) getById(name).hidden = name !== page;
  getById("table").dataset.revision = `${app.state?.revision}`;
  getById("table").dataset.fight = `${app.fight}`;
  const name = (app.draft ?? app.state)?.name;
  document.title = name ? `${name} · Fracas` : "Fracas";
  const draftId = app.draft?.id ?? "";
  if (draftId === lastDraftId) return;
  lastDraftId = draftId;
  // Browsers do not draw an SVG pattern defined in a hidden element.
  getById(app.draft ? "plan" : "map").prepend(getById("patterns"));
  fitMap();
});
