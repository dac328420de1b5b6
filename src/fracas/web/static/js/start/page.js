// The start page: create, open or upload.

import { getById, h, render } from "../dom.js";
import { buildThemeButton } from "../header.js";
import { getDraftId, goToPage } from "../router.js";
import { addRenderer, app, isGm } from "../store.js";
import { bindFileDrop, buildButton, buildDropZone, buildLogo, toSentence } from "../widgets.js";
import { buildRulesetCard } from "./rulesets.js";
import { buildLists, buildTrashButton, buildUndoNotice } from "./lists.js";
import { loadListing, start } from "./state.js";
import { uploadFiles } from "./uploads.js";

const page = getById("start");
let wasShown = false;

/** @param {Listing} listing */
const buildBody = (listing) => [
  h("div.examples", listing.examples.map(buildRulesetCard)),
  h("div.columns", buildLists(listing)),
  buildDropZone(
    "Choose files, or drop them here",
    "A map or a picture of one, an encounter with its files, or a saved fight.",
    uploadFiles,
    true,
  ),
  h(
    "footer",
    h("p.hint.grow", "Everything is kept in ", h("code", listing.folder)),
    buildTrashButton(),
  ),
  buildUndoNotice(),
];

function renderPage() {
  const { listing, problem, busy } = start;
  const waiting = busy || getDraftId() || (!listing && !problem);
  page.setAttribute("aria-busy", `${busy}`);
  render(
    page,
    h(
      "header",
      buildLogo(52),
      h(
        "div.grow",
        h("h1", "Fracas"),
        h("p.hint", "Tabletop combat on a grid, with the odds in plain sight."),
      ),
      app.state &&
        buildButton(`Back to ${app.state.name}`, () => goToPage("table"), {
          key: "back",
          class: "primary",
        }),
      buildThemeButton(),
    ),
    h(
      "div",
      { role: "alert", key: "problem" },
      problem && h("pre.problem", toSentence(problem)),
      isGm() && waiting && h("progress", { "aria-label": "Opening" }),
    ),
    isGm()
      ? listing && !getDraftId() && buildBody(listing)
      : h("p", "The table is not ready for your side yet. This page will follow when it is."),
  );
}

Object.assign(
  page,
  bindFileDrop((files) => isGm() && uploadFiles(files)),
);

addRenderer("all", () => {
  const shown = !page.hidden;
  if (shown && !wasShown && isGm()) void loadListing();
  wasShown = shown;
  if (shown) renderPage();
  else Object.assign(start, { problem: "", justDeleted: null });
});
