// Start page uploads: a saved fight, an encounter or a map.

import { fetchJson, postJson } from "../api.js";
import { h } from "../dom.js";
import { uploadMap } from "../prepare/map-panel.js";
import { app, notifyChange } from "../store.js";
import { buildField, buildMenu, buildMenuField, showForm } from "../widgets.js";
import { toOptions } from "../format.js";
import { openDraft, openFight, start } from "./state.js";

/** @param {string} route @param {File[]} files */
function postFiles(route, files) {
  const query = new URLSearchParams(
    files.flatMap(({ name, size }) => [
      ["name", name],
      ["size", `${size}`],
    ]),
  );
  return fetchJson(`${route}?${query}`, { method: "POST", body: new Blob(files) });
}

/** @param {File} file */
function showMapDialog(file) {
  const rulesets = toOptions(start.listing?.examples.map(({ ruleset }) => ruleset) ?? []);
  /** @type {MenuOption[]} */
  const templates = [
    ["blank", "Nobody"],
    ["example", "The example’s creatures"],
  ];
  const content = h(
    "div.fields",
    buildMenuField("Ruleset", rulesets, undefined, { name: "ruleset" }),
    buildField("Start with", buildMenu(templates, "blank", { name: "kind" }), { class: "double" }),
  );
  showForm(`An encounter on ${file.name}`, "Prepare", content, async ({ kind, ruleset }) => {
    void openDraft(() => postJson("drafts", { kind, name: ruleset })).then(
      () => app.draft && uploadMap([file]),
    );
  });
}

/** @param {File[]} files */
export async function uploadFiles(files) {
  const limit = start.listing?.limit ?? 0;
  if (files.reduce((sum, { size }) => sum + size, 0) > limit) {
    start.problem = `That is larger than the limit of ${limit / 2 ** 20} MB.`;
    notifyChange();
  } else if (files.length === 1 && /(vtt|\.png|\.jpe?g|\.webp)$/i.test(files[0].name))
    showMapDialog(files[0]);
  else if ((await files[0].slice(0, 6).text()) === "SQLite")
    await openFight(() => postFiles("upload", files));
  else await openDraft(() => postFiles("drafts/upload", files));
}
