// Converts pointer input to commands, which the server validates.

import { findVerb, getCommand, getVerb, isComplete, setAction } from "./current-action.js";
import {
  addRenderer,
  app,
  canAct,
  findCreatureAt,
  getCreature,
  isControlled,
  isSuspended,
  notifyChange,
} from "./store.js";
import { selectCreature, sendAction } from "./sync.js";
import { formatSquare, isSquare, parseSquare, quoteWord } from "./format.js";

/** @param {string} option */
export const findAnswerSquare = (option) =>
  !getCreature(option) && isSquare(option.toUpperCase()) ? parseSquare(option.toUpperCase()) : null;

/** The open question's options, if this seat answers it. */
export function listOwnAnswers() {
  const question = app.state?.question;
  return question && isControlled(question.who) ? question.options : [];
}

/** The option that names `square` or its occupant. @param {Square} square */
const findAnswerAt = (square) =>
  listOwnAnswers().find(
    (option) => `${findAnswerSquare(option)}` === `${square}` || option === findCreatureAt(square),
  );

/** @param {Square} square @returns {Intent} */
export function getIntentAt(square) {
  const id = findCreatureAt(square);
  const [actor, occupant] = [getCreature(app.selected), getCreature(id)];
  const name = formatSquare(square);
  const selection = id ? { select: id } : {};
  const answer = findAnswerAt(square);
  if (answer) return { answer };
  if (!actor || !isControlled(app.selected) || isSuspended()) return selection;
  /** @param {Verb | undefined} verb @param {string} target @returns {Intent} */
  const buildIntent = (verb, target) => {
    if (!verb) return selection;
    const text = app.verb ? getCommand(target) : `${app.selected} ${verb.name} ${target}`;
    return { verb, target, text };
  };
  const verb = getVerb();
  if (verb && app.targets.length >= verb.most) return selection;
  if (verb?.creatures && id && (occupant?.up || !verb.squares)) return buildIntent(verb, id);
  if (verb) return verb.squares ? buildIntent(verb, name) : verb.creatures ? {} : selection;
  if (id && occupant?.up && occupant.side !== actor.side) {
    return { ...buildIntent(findVerb("attack"), id), ...(canAct(app.selected) ? {} : selection) };
  }
  return app.options?.reach.includes(name) && canAct(app.selected)
    ? buildIntent(findVerb("move"), name)
    : selection;
}

/** The intent that the card and the map display. @returns {Intent} */
export function getIntent() {
  if (app.tool !== "play" || isSuspended()) return {};
  if (app.hoveredText && !app.pinned) return { text: app.hoveredText };
  const square = app.pinned ?? app.cursor;
  const intent = square ? getIntentAt(square) : {};
  if (intent.text || !isComplete()) return intent;
  return { verb: getVerb(), text: getCommand(), isComplete: true };
}

/** The current intent's preview, or null until it loads. */
export const getPreview = () =>
  app.preview && app.preview.text === getIntent().text ? app.preview.data : null;

/** @param {Intent} intent */
export const canAddTarget = ({ verb, target }) =>
  Boolean(verb && target && app.targets.length + 1 < verb.most);

/** @param {Intent} intent */
export function addTarget({ verb, target }) {
  if (verb && target)
    setAction({ verb: verb.name, params: app.params, targets: [...app.targets, target] });
}

/** A first click only selects an actor or a target. Touch input never sends an action: that takes
 * the confirm button.
 * @param {Square} square @param {{ append?: boolean, touch?: boolean }} options */
export function activateSquare(square, { append = false, touch = false }) {
  const intent = getIntentAt(square);
  // A pinned card stays displayed, so a click elsewhere must pin its own first.
  const isConfirmed = app.pinned ? getIntentAt(app.pinned).text === intent.text : app.armed;
  const refusal = app.preview && app.preview.text === intent.text && app.preview.data.refusal;
  app.hoveredText = null;
  if (intent.answer && !touch) return void sendAction(`answer ${quoteWord(intent.answer)}`);
  if (intent.select) return selectCreature(intent.select);
  if (intent.answer) app.pinned = square;
  else if (!intent.text || !intent.verb) app.pinned = null;
  else if (canAddTarget(intent) && (append || app.targets.length + 1 < intent.verb.least))
    return addTarget(intent);
  else if (isConfirmed && !touch && (app.pinned || !refusal)) return void sendAction(intent.text);
  else app.pinned = square;
  notifyChange();
}

/** Handlers that preview `text` on hover or keyboard focus.
 * @param {string | null} text @returns {Attributes} */
export function previewOnHover(text) {
  /** @param {string | null} command */
  const setHover = (command) => {
    app.hoveredText = command;
    notifyChange("aim");
  };
  return {
    onpointerenter: ({ pointerType }) => void (pointerType !== "touch" && setHover(text)),
    onfocus: ({ target }) => void (target.matches(":focus-visible") && setHover(text)),
    onpointerleave: () => setHover(null),
    onblur: () => setHover(null),
  };
}

/** Handles Escape: clears the toast, else the pin, else the action. */
export function cancelStep() {
  if (app.toast) app.toast = null;
  else if (app.pinned) app.pinned = null;
  else return setAction(null);
  notifyChange();
}

// A removed button fires no pointerleave.
let hoverKey = "";
addRenderer("all", () => {
  const key = `${app.state?.revision} ${app.selected}`;
  if (key !== hoverKey) app.hoveredText = null;
  hoverKey = key;
});
