// Loads the current intent's preview, slow odds, attack ranking and move reach.

import { getIntent, getPreview } from "./targeting.js";
import { getJson, sleep, toRefusal } from "./api.js";
import { formatCommand, getChoice } from "./current-action.js";
import { addRenderer, app, getCreature, isGm, isSuspended, notifyChange } from "./store.js";

/** Hover time before slow requests are sent. */
const HOVER_DELAY_MS = 200;
let loading = false;

/** One request at a time, for the latest intent, so that none queue up. */
async function loadPreview() {
  const [{ text }, state] = [getIntent(), app.state];
  if (loading || !text || app.preview?.text === text) return;
  loading = true;
  /** @type {Preview} */
  const data = await getJson("preview", { text }).catch((error) => ({ refusal: toRefusal(error) }));
  loading = false;
  if (app.state?.revision === state?.revision) app.preview = { text, data };
  notifyChange("aim");
}

/** @type {{ preview: Preview, controller: AbortController } | null} */
let slowRequest = null;

/** Loads slow odds and the ranking after HOVER_DELAY_MS; a new preview aborts them. */
async function loadSlowResults() {
  const [preview, { text = "", target = "", verb }] = [getPreview(), getIntent()];
  if (slowRequest?.preview === preview) return;
  slowRequest?.controller.abort();
  slowRequest = preview && isGm() ? { preview, controller: new AbortController() } : null;
  if (!slowRequest || !preview) return;
  const { signal } = slowRequest.controller;
  /** @param {string} route @param {Record<string, string>} query */
  const fetchResult = (route, query) => getJson(route, query, signal).catch(() => undefined);
  await sleep(HOVER_DELAY_MS);
  if (preview.odds === null) {
    const odds = await fetchResult("odds", { text });
    if (signal.aborted) return;
    preview.odds = odds;
    notifyChange("aim");
  }
  if (!getCreature(target) || verb?.kind !== "attack" || preview.ranking || signal.aborted) return;
  preview.ranking = await fetchResult("ranking", { id: app.selected ?? "", target });
  notifyChange("aim");
}

/** The move whose reach is drawn: the current action, or else the default move. */
function getMoveCommand() {
  const actor = getCreature(app.selected);
  if (!actor || !app.options || app.tool !== "play" || isSuspended()) return null;
  if (app.verb && getChoice()?.aim !== "path") return null;
  return formatCommand({ verb: app.verb ?? "move", targets: [actor.at], params: app.params });
}

/** @type {{ options: Options | null, results: Map<string, Reach | null> }} */
let reachCache = { options: null, results: new Map() };

/** Null if no move is displayed, or while loading. */
export const getReach = () =>
  (reachCache.options === app.options && reachCache.results.get(getMoveCommand() ?? "")) || null;

async function loadReach() {
  if (reachCache.options !== app.options) reachCache = { options: app.options, results: new Map() };
  const [text, { results }] = [getMoveCommand(), reachCache];
  if (!text || results.has(text)) return;
  results.set(text, null);
  results.set(text, await getJson("reach", { text }).catch(() => null));
  notifyChange();
}

addRenderer("all", loadReach);
addRenderer("aim", loadPreview);
addRenderer("aim", loadSlowResults);
