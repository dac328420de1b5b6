// Controls for late arrival, fleeing, surrender and surprise.

import { h } from "../dom.js";
import { buildMenuField, buildToggle } from "../widgets.js";
import { applyEdits, updateCreature } from "./draft.js";
import { toOptions } from "../format.js";

const MAX_ROUND = 10;
const THRESHOLDS = ["50%", "25%"];

/** @param {DraftCreature} creature */
export function buildBehavior({ id, arrives, flees, surrenders }) {
  const rounds = Array.from({ length: MAX_ROUND }, (_, n) => n + 1);
  /** @type {MenuOption[]} */
  const arrivals = [...new Set([...rounds, arrives ?? 1])].map((round) => [
    `${round}`,
    round > 1 ? `In round ${round}` : "At the start",
  ]);
  const current = surrenders ? `surrenders ${surrenders}` : flees ? `flees ${flees}` : "";
  const presets = ["flees", "surrenders"].flatMap((action) =>
    THRESHOLDS.map((threshold) => `${action} ${threshold}`),
  );
  const morale = toOptions([...new Set(["", ...presets, current])], (choice) => {
    const [action, threshold] = choice.split(" ");
    return action ? `${action === "flees" ? "Flees" : "Gives up"} at ${threshold} HP` : "Fights on";
  });
  return h(
    "div.joining",
    buildMenuField("Arrives", arrivals, `${arrives ?? 1}`, {
      onchange: ({ target }) =>
        updateCreature(id, { arrives: target.value > 1 ? +target.value : null }),
    }),
    buildMenuField("When hurt", morale, current, {
      title: "What it does when tactics play it",
      onchange: ({ target }) => {
        const [action, threshold] = target.value.split(" ");
        const fields = { flees: null, surrenders: null, ...(action && { [action]: threshold }) };
        return updateCreature(id, fields);
      },
    }),
  );
}

/** @param {string[]} surprised @returns {Edit} */
export const toSurpriseEdit = (surprised) => ({
  do: "set",
  key: "surprised",
  value: surprised.length ? surprised : null,
});

/** @param {Draft} draft @param {string} id A side, or a creature's id. */
export function buildSurpriseToggle({ surprised }, id) {
  const others = surprised.filter((name) => name !== id);
  const active = others.length < surprised.length;
  return buildToggle(
    "Surprised",
    active,
    () => applyEdits(toSurpriseEdit(active ? others : [...others, id])),
    { title: "Caught off guard as the fight starts" },
  );
}
