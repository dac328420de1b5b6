// A player's read-only sheet, formatted by the server.

import { getJson } from "./api.js";
import { h } from "./dom.js";
import { addRenderer, app, isControlled, isGm, notifyChange } from "./store.js";

/** @type {{ id: string | null, key: string, sheet: Character | null }} */
let cache = { id: null, key: "", sheet: null };

/** @param {Fact[]} facts */
export const buildDefinitions = (facts) =>
  facts.map(({ label, value }) => h("div", h("dt", label), h("dd", value)));

/** @param {Fact[]} facts */
export const buildFacts = (facts) => facts.length > 0 && h("dl.stats", buildDefinitions(facts));

/** @param {Character["sections"][number]["entries"][number]} entry */
function buildEntry({ name, text, facts }) {
  const numbers = facts.map(({ label, value }) => h("span", h("small", label), " ", value));
  return h("li", h("b", name), text && h("p", text), h("p.facts", numbers));
}

/** @param {string} id */
export function buildCharacter(id) {
  const sheet = cache.id === id ? cache.sheet : null;
  if (!sheet) return null;
  const sections = sheet.sections.map(({ title, facts, entries }) => [
    h("h3.caption", title),
    buildFacts(facts),
    entries.length > 0 && h("ul", entries.map(buildEntry)),
  ]);
  const notes = sheet.notes && [h("h3.caption", "Notes"), h("p.notes", sheet.notes)];
  return h("div", { key: "character", id: "character" }, sections, notes);
}

// The GM may edit a sheet at any time, so reload it on each revision.
addRenderer("all", async () => {
  const { selected: id, fight, state } = app;
  const key = `${fight} ${state?.revision} ${id}`;
  if (isGm() || app.seat.screen || !id || !isControlled(id) || cache.key === key) return;
  cache = { id, key, sheet: cache.id === id ? cache.sheet : null };
  const sheet = await getJson("character", { id }).catch(() => null);
  if (cache.key !== key || !sheet) return;
  cache.sheet = sheet;
  notifyChange();
});
