// The action bar below the map: the actor, its choices and "End turn".

import { activateSquare, previewOnHover } from "./targeting.js";
import { getJson } from "./api.js";
import { buildChoices, buildModes } from "./choices.js";
import { getChoice, getCommand, getVerb, isComplete, setAction } from "./current-action.js";
import { buildConfirmButton, buildTwoTapButton, isTouch } from "./confirmation.js";
import { findElement, getById, h, render } from "./dom.js";
import { buildParams } from "./action-params.js";
import {
  addRenderer,
  app,
  canAct,
  getCreature,
  getName,
  isControlled,
  isGm,
  isSuspended,
  listCreatures,
  listTokens,
  notifyChange,
} from "./store.js";
import { selectCreature, sendAction, sendStep, tryRequest } from "./sync.js";
import { buildAvatar } from "./tokens.js";
import { buildToolPanel, selectTool } from "./tools.js";
import { revealSquare } from "./viewport.js";
import { buildButton, toSentence } from "./widgets.js";
import { parseSquare, toLabel } from "./format.js";

/** @type {Record<Choice["aim"], string>} */
const NEXT_STEP = {
  nothing: "",
  enemy: "Pick an enemy.",
  ally: "Pick an ally.",
  creature: "Pick a creature.",
  area: "Pick where to aim.",
  path: "Pick where to go.",
};
const MAX_TARGETS = 12;
let isSuggesting = false;

/** If a side chooses its own order, tactics play the selected member. */
export const playTactics = () =>
  sendStep("auto", { ask_dice: app.typeDice, actor: canAct(app.selected) ? app.selected : null });

/** Sets the current action to the tactics' suggestion, without sending it. */
export async function suggestAction() {
  const { selected, state } = app;
  if (isSuggesting) return;
  isSuggesting = true;
  notifyChange();
  const parts = await tryRequest(() => getJson("suggestion", { id: selected ?? "" }));
  isSuggesting = false;
  notifyChange();
  if (!parts || app.selected !== selected || app.state?.revision !== state?.revision) return;
  app.cursor = null;
  setAction(parts);
}

function getHint() {
  const choice = getChoice();
  if (choice?.refusal) return `${toSentence(choice.refusal.error)}.`;
  if (!canAct(app.selected)) return "Waiting for its turn.";
  if (!choice) return "Pick a square or an enemy.";
  return isComplete() ? getVerb()?.help : NEXT_STEP[choice.aim];
}

/** Lists targets nearest first, as a small screen may not show every token.
 * @param {Creature} actor @param {Choice} choice */
function buildTargets(actor, { aim }) {
  if (aim === "nothing" || aim === "path" || app.targets.length >= (getVerb()?.most ?? 0))
    return null;
  const [x, y] = parseSquare(actor.at);
  const getDistance = (/** @type {Creature} */ { at }) =>
    Math.hypot(parseSquare(at)[0] - x, parseSquare(at)[1] - y);
  const isEligible = (/** @type {Creature} */ { side, up }) =>
    aim === "creature" || (aim === "ally" ? side === actor.side : up && side !== actor.side);
  const targets = listTokens().filter(([, creature]) => isEligible(creature));
  targets.sort(([, a], [, b]) => getDistance(a) - getDistance(b));
  const buttons = targets.slice(0, MAX_TARGETS).map(([id, creature]) => {
    const pickTarget = () => {
      revealSquare(parseSquare(creature.at));
      activateSquare(parseSquare(creature.at), { touch: isTouch() });
    };
    const attributes = { key: id, ...previewOnHover(getCommand(id)) };
    return buildButton([buildAvatar(creature), creature.name], pickTarget, attributes);
  });
  return h("div.targets", { key: "targets", role: "group", "aria-label": "Targets" }, buttons);
}

/** @param {Creature} creature @param {Verb} verb @param {Choice} choice */
function buildActionPanel(creature, verb, choice) {
  const { inline, expanded } = buildParams(verb, choice);
  const targetNames = app.targets.slice(choice.targets.length).map(getName).join(", ");
  const label =
    targetNames && choice.aim !== "nothing" ? `${choice.name} → ${targetNames}` : choice.name;
  const sendCurrentAction = () => sendAction(getCommand());
  const confirmButton =
    isComplete() &&
    buildConfirmButton(`Confirm: ${label}`, sendCurrentAction, { key: "go", id: "go" });
  return [
    buildModes(),
    h("div.params", { key: "beside" }, inline, confirmButton),
    expanded,
    !isComplete() && buildTargets(creature, choice),
  ];
}

function buildTacticsButtons() {
  const actor = canAct(app.selected) ? app.selected : app.state?.turn;
  return [
    isControlled(app.selected) &&
      buildButton(isSuggesting ? "Thinking…" : "Suggest", suggestAction, {
        key: "suggest",
        title: "Show what tactics would do next (S)",
      }),
    actor &&
      buildTwoTapButton("Let tactics play", playTactics, {
        key: "auto",
        title: `Tactics play ${getName(actor)}’s turn (T)`,
      }),
  ];
}

function buildActorPanel() {
  const [actor, verb, choice] = [getCreature(app.selected), getVerb(), getChoice()];
  if (isGm() && !listCreatures().length) {
    return h(
      "div.lead",
      { key: "empty" },
      h("span.hint.grow", "The map is empty."),
      buildButton("Add the first creature", () => selectTool("add"), { class: "primary" }),
    );
  }
  if (!actor || !isControlled(app.selected)) {
    const controlled = listCreatures().filter(([id]) => !isGm() && isControlled(id));
    const hint = isGm() ? "Select a creature." : "Select one of your creatures.";
    const buttons = controlled.map(([id, creature]) =>
      buildButton([buildAvatar(creature), creature.name], () => selectCreature(id), { key: id }),
    );
    return [
      h("div.lead", { key: "nobody" }, h("span.hint.grow", hint), isGm() && buildTacticsButtons()),
      h("div.params", { key: "own" }, buttons),
    ];
  }
  const pips = actor.actions?.map((name) => h("span.pip", toLabel(name)));
  return [
    h(
      "div.lead",
      { key: "lead" },
      buildAvatar(actor),
      h("b", actor.name),
      canAct(app.selected) && h("span.pips", { key: "pips", title: "Actions left" }, pips),
      h("span.hint.grow", { key: "advice", title: getHint() }, getHint()),
      isGm() && buildTacticsButtons(),
      buildTwoTapButton("End turn", () => sendAction(`${app.selected} end`), {
        key: "end",
        class: !isComplete() && "primary",
        disabled: !canAct(app.selected),
      }),
    ),
    verb && choice ? buildActionPanel(actor, verb, choice) : buildChoices(),
  ];
}

let lastKey = "";

addRenderer("all", () => {
  const actionBar = getById("dock");
  const hadFocus = actionBar.contains(document.activeElement);
  actionBar.inert = isSuspended();
  render(actionBar, app.tool === "play" ? buildActorPanel() : buildToolPanel());
  const key = `${app.selected} ${getChoice()?.group}`;
  const mover = getChoice()?.aim === "path" && getCreature(app.selected);
  if (key !== lastKey) actionBar.scrollTo(0, 0);
  if (key !== lastKey && mover) revealSquare(parseSquare(mover.at));
  lastKey = key;
  // If the focused button was removed, focus its replacement.
  if (hadFocus && !actionBar.contains(document.activeElement) && !isTouch()) {
    const selectors = ["#go", ".choice[aria-pressed=true]", ".choice"];
    const buttons = selectors.map((selector) => findElement(selector, actionBar));
    buttons.find(Boolean)?.focus({ preventScroll: true });
  }
});
