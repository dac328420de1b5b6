// Dialogs that carry the party to the next fight, or download this one.

import { getJson, postJson } from "./api.js";
import { h } from "./dom.js";
import { goToPage } from "./router.js";
import { app } from "./store.js";
import { tryRequest } from "./sync.js";
import {
  buildField,
  buildIcon,
  buildMenu,
  buildMenuField,
  showDialog,
  showForm,
} from "./widgets.js";
import { toOptions } from "./format.js";

/** @type {MenuOption[]} */
const REST_OPTIONS = [
  ["", "No rest: wounds and spent supplies come along"],
  ["yes", "A rest: hit points, uses and ammunition come back"],
];

/** Candidate encounters, each with the request that opens it.
 * @param {string} ruleset @returns {Promise<{ title: string, open: () => Promise<Draft> }[]>} */
async function listEncounters(ruleset) {
  /** @type {[Listing, DraftInfo[]]} */
  const [{ files }, drafts] = await Promise.all([getJson("shelf"), getJson("drafts")]);
  const saved = files.filter((file) => file.kind === "encounter" && file.ruleset === ruleset);
  const unsaved = drafts.filter((draft) => !draft.file && draft.ruleset === ruleset);
  return [
    { title: "A new encounter", open: () => postJson("drafts", { kind: "blank", name: ruleset }) },
    ...saved.map(({ title, name }) => ({
      title,
      open: () => postJson("drafts", { kind: "file", name }),
    })),
    ...unsaved.map(({ title, id }) => ({
      title: `${title} (not saved)`,
      open: () => getJson("draft", { id }),
    })),
  ];
}

export async function showNextFight() {
  const { state, sides } = app;
  const encounters = state && (await tryRequest(() => listEncounters(state.ruleset)));
  if (!state || !encounters) return;
  const defaultSide = sides.includes("party") ? "party" : (state.winner ?? sides[0]);
  /** @type {MenuOption[]} */
  const encounterOptions = encounters.map(({ title }, index) => [`${index}`, title]);
  const content = [
    h(
      "div.fields",
      buildMenuField("Bring", toOptions(sides), defaultSide, { name: "side" }),
      buildField("To", buildMenu(encounterOptions, "0", { name: "place" }), { class: "double" }),
      buildField("In between", buildMenu(REST_OPTIONS, "", { name: "rest" }), { class: "wide" }),
    ),
    h("p.hint", "The fallen and the fled come too. You place them before anything is rolled."),
  ];
  showForm("Next fight", "Prepare it", content, async ({ side, place: index, rest }) => {
    const { id, revision } = await encounters[Number(index)].open();
    goToPage(await postJson("draft/carry", { id, revision, side, rest: Boolean(rest) }));
  });
}

export function showDownloads() {
  /** @param {string} href @param {string} name @param {string} description */
  const buildLink = (href, name, description) =>
    h(
      "a.button.download",
      { href, download: true },
      buildIcon("save"),
      h("span", h("b", name), h("small", description)),
    );
  showDialog(
    "Download",
    buildLink(
      "api/fights/download",
      "The whole fight",
      "Its picture, log, turn order and settings too. Upload it to any table to carry on.",
    ),
    buildLink(
      "api/encounter",
      "This position, as an encounter",
      "Text to edit or simulate. The picture, the round, the order and dropped things stay behind.",
    ),
  );
}
