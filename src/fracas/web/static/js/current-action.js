// The current action: a verb, its parameters and its targets. It survives a reload.

import { addRenderer, app, isControlled, notifyChange } from "./store.js";
import { selectCreature } from "./sync.js";
import { formatParams } from "./format.js";

/** @param {string} name */
export const findVerb = (name) => app.ruleset?.verbs.find((verb) => verb.name === name);

export const getVerb = () => (app.verb ? findVerb(app.verb) : undefined);

/** The listed choice that best matches the current action, whose parameters may differ. */
export function getChoice() {
  const choices = app.options?.choices.filter(({ verb }) => verb === app.verb) ?? [];
  /** @param {Choice} choice */
  const countArgs = ({ targets, params }) => targets.length + Object.keys(params).length;
  const matches = choices.filter(
    ({ targets, params }) =>
      targets.every((word, index) => app.targets[index] === word) &&
      Object.entries(params).every(([name, value]) => app.params[name] === value),
  );
  return matches.sort((a, b) => countArgs(b) - countArgs(a))[0] ?? choices[0];
}

/** @param {Action} parts */
export const formatCommand = ({ verb, targets, params }) =>
  [app.selected, verb, ...targets, ...formatParams(params)].join(" ");

/** The current action's command, with `extra` targets. @param {string[]} extra */
export const getCommand = (...extra) =>
  formatCommand({ verb: app.verb ?? "", targets: [...app.targets, ...extra], params: app.params });

/** Whether the current action has all its targets. */
export function isComplete() {
  const [verb, choice] = [getVerb(), getChoice()];
  if (!verb || !choice || app.targets.length < verb.least) return false;
  return choice.aim === "nothing" || app.targets.length > choice.targets.length;
}

/** Null clears the current action. @param {Action | null} parts */
export function setAction(parts) {
  Object.assign(app, {
    verb: parts?.verb ?? null,
    params: { ...parts?.params },
    targets: [...(parts?.targets ?? [])],
    pinned: null,
    armed: Boolean(parts),
    tool: "play",
    hoveredText: null,
  });
  notifyChange();
}

/** @param {string} name @param {string} value */
export function setParam(name, value) {
  app.params = { ...app.params, [name]: value };
  notifyChange();
}

/** @param {string[]} targets */
export function setTargets(targets) {
  Object.assign(app, { targets, pinned: null, hoveredText: null });
  notifyChange();
}

// history.state is per tab, and works when site storage is blocked.
let pendingRestore = history.state?.chosen;
let savedJson = "";

addRenderer("all", () => {
  const { state, fight, selected, verb, params, targets } = app;
  if (!state) return;
  const turn = `${fight} ${state.round} ${state.turn}`;
  if (pendingRestore) {
    const saved = pendingRestore;
    pendingRestore = null;
    if (saved.turn === turn && isControlled(saved.selected))
      return queueMicrotask(() => {
        selectCreature(saved.selected);
        setAction(saved);
      });
  }
  const action = verb ? { turn, selected, verb, params, targets } : null;
  if (savedJson !== JSON.stringify(action))
    history.replaceState({ ...history.state, chosen: action }, "");
  savedJson = JSON.stringify(action);
});
