// The searchable creature library: party, bestiary and stock.

import { getJson, toRefusal } from "../api.js";
import { h } from "../dom.js";
import { buildAddRow } from "../prepare/add-creatures.js";
import { app, notifyChange } from "../store.js";
import { toLabel } from "../format.js";

/** @typedef {{ name: string, description: string, entry: object, onMap?: boolean }} Row */

let [search, requestedId] = ["", ""];
/** @type {{ ruleset: string, library: Library } | null} */
let cache = null;

/** Forces a reload, as the files may have changed. */
export function invalidateLibrary() {
  requestedId = "";
  if (app.draft) notifyChange();
}
addEventListener("focus", invalidateLibrary);

/** @param {Draft} draft */
function getLibrary({ id, ruleset }) {
  if (requestedId !== id) {
    requestedId = id;
    getJson("library", { draft: id }).then(
      (library) => ((cache = { ruleset, library }), notifyChange()),
      toRefusal,
    );
  }
  return cache?.ruleset === ruleset ? cache.library : null;
}

/** @param {Stock} card @param {string} [source] @returns {Row} */
const toRow = ({ id, name, hp, weapons }, source) => ({
  name: name ?? toLabel(id),
  description: [`${hp} HP`, ...weapons.map((weapon) => weapon.replaceAll("-", " "))].join(" · "),
  entry: { like: id, ...(source && { source }) },
});

/** @param {Draft} draft @param {Library} library @returns {Row[]} */
function listPartyRows({ creatures }, { party, ready }) {
  const members = party.creatures.map((card) => ({
    ...toRow(card, "party"),
    onMap: creatures.some(({ id }) => id === card.id),
  }));
  const absent = members.filter(({ onMap }) => !onMap).map(({ name }) => name);
  return [
    ...(absent.length > 1
      ? [{ name: "The whole party", description: absent.join(", "), entry: { source: "party" } }]
      : []),
    ...members,
    ...(ready.length
      ? [{ name: "A ready-made party", description: ready.join(", "), entry: { source: "ready" } }]
      : []),
  ];
}

/** @param {string} title @param {Row[]} rows @param {LibraryFile} [file] */
function buildGroup(title, rows, file) {
  const query = search.trim().toLowerCase();
  const matches = rows.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(query),
  );
  if (!matches.length && !file?.problem) return null;
  return h(
    "section.shelved",
    { key: title, "aria-label": title },
    h("h3.caption", { title: file?.file }, title),
    file?.problem && h("p.problem", `${file.file} cannot be read: ${file.problem}`),
    matches.map(({ name, description, entry, onMap }) =>
      onMap
        ? h("p.present", { key: name }, h("b", name), h("small", "On the map"))
        : buildAddRow(name, description, entry),
    ),
  );
}

/** @param {Draft} draft @returns {Child} */
export function buildLibrary(draft) {
  const library = getLibrary(draft);
  const bestiary = library?.bestiary.creatures ?? [];
  const stock = draft.stock.filter((card) => !bestiary.some(({ id }) => id === card.id));
  const bestiaryRows = bestiary.map((card) => toRow(card, "bestiary"));
  const stockRows = stock.map((card) => toRow(card));
  const groups = [
    library && buildGroup("Party", listPartyRows(draft, library), library.party),
    library && buildGroup("Bestiary", bestiaryRows, library.bestiary),
    buildGroup("Stock", stockRows),
  ].filter(Boolean);
  return [
    h("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": "Search the creatures",
      value: search,
      oninput: ({ target }) => ((search = target.value), notifyChange()),
    }),
    h("div.recruits", groups.length ? groups : h("p.hint", "No creature has that name or weapon.")),
  ];
}
