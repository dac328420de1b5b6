// Notices over the map: the open question, the last refusal and encounter warnings.

import { cancelStep, findAnswerSquare, getIntentAt, listOwnAnswers } from "./targeting.js";
import { buildConfirmButton } from "./confirmation.js";
import { findElement, getById, h, render } from "./dom.js";
import { addRenderer, app, getCreature, isControlled, isGm } from "./store.js";
import { sendAction } from "./sync.js";
import { buildAvatar } from "./tokens.js";
import { revealSquare } from "./viewport.js";
import {
  buildCommandButton,
  buildForm,
  buildIconButton,
  buildRuleLink,
  toSentence,
} from "./widgets.js";
import { quoteWord, toLabel } from "./format.js";

/** @param {Question} question */
function buildDiceForm({ dice }) {
  const inputs = dice.map((sides, index) =>
    h("input.die", {
      name: `die-${index}`,
      inputmode: "numeric",
      required: true,
      placeholder: `d${sides}`,
      "aria-label": `d${sides}, die ${index + 1}`,
      title: `1 to ${sides}`,
      autocomplete: "off",
    }),
  );
  return buildForm(
    { class: "answers" },
    (faces) => sendAction(`answer ${Object.values(faces).join(" ")}`),
    app.mayTypeDice && [inputs, h("button.primary", "Enter")],
    buildCommandButton("Roll for me", () => sendAction("answer roll")),
  );
}

/** @param {Question} question */
function buildQuestion(question) {
  const creature = getCreature(question.who);
  if (creature && !isGm() && !isControlled(question.who))
    return h("div.notice", h("p", buildAvatar(creature), h("b", `Waiting for ${creature.name}`)));
  const picked = app.pinned && getIntentAt(app.pinned).answer;
  /** @param {string} option @param {number} index */
  const buildAnswer = (option, index) =>
    buildConfirmButton(
      `${option === picked ? "Confirm: " : ""}${getCreature(option)?.name ?? (findAnswerSquare(option) ? option.toUpperCase() : toLabel(option))}`,
      () => sendAction(`answer ${quoteWord(option)}`),
      { class: !index && option !== question.declines && "primary" },
    );
  const answers = (picked ? [picked] : question.options).map(buildAnswer);
  const hint = !picked && question.options.some(findAnswerSquare) ? " Pick a marked square. " : " ";
  return h(
    "div.notice",
    { key: app.state?.revision, role: "group", "aria-label": "Question" },
    h(
      "p",
      creature && buildAvatar(creature),
      h("span", h("b", question.prompt), hint, buildRuleLink(question.rule)),
    ),
    question.kind === "dice"
      ? buildDiceForm(question)
      : answers.length > 0 && h("div.answers", answers),
  );
}

/** A refusal or a confirmation request. @param {NonNullable<typeof app.toast>} toast */
const buildToast = ({ error, rule, confirm, retry }) =>
  h(
    "div.notice",
    { class: confirm ? "proposal" : "refusal" },
    h("p", h("span", toSentence(error), " ", buildRuleLink(rule))),
    confirm && buildConfirmButton("Confirm", confirm),
    retry && buildCommandButton("Allow anyway", retry),
    buildIconButton("close", "Dismiss", cancelStep),
  );

let lastRevision = -1;
let dismissed = "";

/** Lists the encounter's unrecognized words, until dismissed or the revision changes. */
function buildWarnings() {
  const warnings = app.ruleset?.warnings ?? [];
  if (!warnings.length || dismissed === warnings.join() || app.state?.revision !== 1) return null;
  const dismissWarnings = () => {
    dismissed = warnings.join();
    render(getById("toast"));
  };
  const words = warnings.map((warning) => /'([^']*)'/.exec(warning)?.[1] ?? warning).map(toLabel);
  return h(
    "div.notice.refusal",
    { title: warnings.join("\n") },
    h("p", h("span", `These have no effect in this fight: ${words.join(", ")}.`)),
    buildIconButton("close", "Dismiss", dismissWarnings),
  );
}

addRenderer("all", () => {
  const [{ state, toast }, panel] = [app, getById("question")];
  const hadFocus = panel.contains(document.activeElement);
  getById("latest").hidden = Boolean(state?.question);
  render(panel, state?.question && buildQuestion(state.question));
  render(getById("toast"), toast ? buildToast(toast) : buildWarnings());
  const typing = !hadFocus && document.activeElement?.matches("input, textarea");
  if (state?.question && lastRevision !== state.revision && !typing)
    findElement(".answers > *", panel)?.focus();
  else if (hadFocus && !state?.question && matchMedia("(hover: hover)").matches)
    getById("map").focus();
  if (state?.question && lastRevision !== state.revision)
    for (const square of listOwnAnswers().map(findAnswerSquare).reverse())
      if (square) revealSquare(square);
  lastRevision = state?.revision ?? -1;
});
