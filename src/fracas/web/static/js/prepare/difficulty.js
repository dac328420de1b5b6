// The difficulty estimate, requested again (debounced) when the draft changes.

import { getJson, postJson, sleep, toRefusal } from "../api.js";
import { getById, h, render } from "../dom.js";
import {
  NO_RATE,
  buildIntervalBar,
  formatFightCount,
  formatInterval,
  formatRate,
} from "../estimate.js";
import { app, notifyChange } from "../store.js";
import { buildButton, buildMenuField, buildStat, toSentence } from "../widgets.js";
import { toLabel, toOptions } from "../format.js";
import { applyEdits, editor, findCreature } from "./draft.js";

const DEBOUNCE_MS = 700;
const POLL_MS = 400;
const LEVELS = ["easy", "fair", "hard", "deadly"];

/** An empty `side` or `kind` selects the default. */
const settings = { side: "", kind: "", level: "fair" };
/** @type {Difficulty} */
let status = { asked: 0, running: false };
/** The input that `status` describes, and a counter that cancels earlier polling. */
let [statusKey, runId, timer] = ["", 0, 0];
/** The enemy count search: its state, and its result's quantity, target and draft revision. */
let searching = false;
let searchResult = { quantity: "", level: "", revision: -1 };

/** @param {Draft} draft */
const getSide = ({ sides, carry }) =>
  [settings.side, carry?.side, "party"].find((side) => side && sides.includes(side)) ?? sides[0];

/** One enemy per kind, the most numerous first. @param {Draft} draft */
function listEnemyKinds(draft) {
  const enemies = draft.creatures.filter(({ side }) => side && side !== getSide(draft));
  /** @param {DraftCreature} enemy */
  const listSameKind = (enemy) =>
    enemies.filter(({ kind, side }) => kind === enemy.kind && side === enemy.side);
  return enemies
    .filter((enemy) => listSameKind(enemy)[0] === enemy)
    .sort((a, b) => listSameKind(b).length - listSameKind(a).length);
}

/** Returns the final response, or null if a later request supersedes it.
 * @param {Draft} draft @param {object} params */
async function pollDifficulty(draft, params = {}) {
  const id = ++runId;
  try {
    /** @type {Difficulty} */
    let response = await postJson("draft/difficulty", {
      id: draft.id,
      side: getSide(draft),
      ...params,
    });
    const { asked: requestId } = response;
    while (id === runId && response.asked === requestId) {
      // A search leaves the draft's estimate on display.
      status = { ...(searching && { ...status, error: undefined }), ...response };
      if (app.draft) renderDifficulty(app.draft);
      if (!response.running) return response;
      await sleep(POLL_MS);
      response = await getJson("draft/difficulty");
    }
    if (id === runId) status = { ...status, running: false };
  } catch (error) {
    if (id === runId) status = { asked: 0, running: false, error: toRefusal(error).error };
  }
  notifyChange();
  return null;
}

/** @param {Draft} draft @param {DraftCreature} enemy */
async function tuneEnemyCount(draft, enemy) {
  clearTimeout(timer);
  [searching, searchResult.revision] = [true, -1];
  const { level } = settings;
  const response = await pollDifficulty(draft, { level, vary: enemy.id });
  searching = false;
  if (response?.edits && response.result && app.draft?.revision === draft.revision) {
    if (response.edits.length && !(await applyEdits(...response.edits))) return;
    const quantity = `${response.number} × ${enemy.kind}`;
    searchResult = { quantity, level, revision: app.draft.revision };
  }
  notifyChange();
}

/** @param {Difficulty} difficulty */
function describeSample({ interval, fights, result }) {
  if (!result)
    return interval && fights
      ? `${formatInterval(interval)}% in ${formatFightCount(fights)} · too early to say.`
      : "Trying out tactics…";
  const { mean_rounds: rounds, stalemate = 0 } = result;
  return [
    `${formatInterval(result.interval)}% in ${formatFightCount(result.fights)} · about ${Math.round(rounds)} rounds.`,
    stalemate > 0.2 && ` ${formatRate(stalemate)} never ended: can the sides reach each other?`,
  ];
}

/** @param {Difficulty} difficulty @param {string} side */
function buildOutcome(difficulty, side) {
  const { interval, result } = difficulty;
  return h(
    "div.outcome",
    h(
      "div.figures",
      buildStat(result ? formatRate(result.win) : NO_RATE, `${toLabel(side)} wins`),
      buildStat(result ? formatRate(result.any_down) : NO_RATE, "One of them falls"),
    ),
    buildIntervalBar(result?.interval ?? interval ?? [0, 0], result?.win),
    h(
      "p.hint",
      { title: "Tactics play both sides. The range is a 95% interval of the chance to win." },
      describeSample(difficulty),
    ),
    result?.orders_description && h("p.hint", result.orders_description),
  );
}

/** @param {Draft} draft */
function buildTuner(draft) {
  const enemies = listEnemyKinds(draft);
  const selectedKind = findCreature(editor.selected)?.kind ?? settings.kind;
  const enemy = enemies.find(({ kind }) => kind === selectedKind) ?? enemies[0];
  /** @param {keyof typeof settings} key */
  const bindSetting = (key) => ({
    onchange: (/** @type {{ target: HTMLSelectElement }} */ { target }) => {
      settings[key] = target.value;
      if (key === "kind") editor.selected = null;
      notifyChange();
    },
  });
  const { quantity, level } = searchResult;
  const kinds = toOptions([...new Set(enemies.map(({ kind }) => kind))], String);
  return h(
    "details",
    { open: getById("difficulty").querySelector("details")?.open },
    h("summary", "Choose a difficulty"),
    h(
      "div.joining",
      buildMenuField("Make it", toOptions(LEVELS), settings.level, bindSetting("level")),
      buildMenuField("For", toOptions(draft.sides), getSide(draft), bindSetting("side")),
    ),
    h(
      "div.joining",
      buildMenuField("With more or fewer", kinds, enemy.kind, bindSetting("kind")),
      buildButton(
        searching ? `Trying ${status.trying ?? ""}…` : "Find how many",
        () => tuneEnemyCount(draft, enemy),
        { disabled: searching },
      ),
    ),
    searchResult.revision === draft.revision &&
      status.result &&
      h(
        "p.hint",
        { role: "status" },
        `${quantity} ${status.result.level === level ? `makes it ${level}` : "comes nearest"}.`,
      ),
  );
}

/** @param {Draft} draft */
export function renderDifficulty(draft) {
  const opposed = draft.sides.length > 1;
  // Renaming and saving change the revision, but not the fight.
  const { id, creatures, map, carry, data } = draft;
  const inputs = [id, getSide(draft), creatures, map, carry, { ...data, name: "" }];
  const key = JSON.stringify(inputs);
  if (key !== statusKey) {
    status = { asked: 0, running: opposed };
    statusKey = key;
    runId++;
    clearTimeout(timer);
    if (opposed) timer = setTimeout(() => app.draft && pollDifficulty(app.draft), DEBOUNCE_MS);
  }
  const { result, running, error } = status;
  getById("difficulty").setAttribute("aria-busy", `${running}`);
  render(
    getById("difficulty"),
    h(
      "header",
      h("h2.grow", "How hard is it?"),
      running && h("progress", { "aria-label": "Playing it out" }),
      result && h("b.verdict", { class: result.level }, toLabel(result.level)),
    ),
    !opposed && h("p.hint", "Add two sides to see who would win."),
    error && h("p.problem", toSentence(error)),
    opposed && !error && buildOutcome(status, getSide(draft)),
    opposed && buildTuner(draft),
  );
}
