// The command input, with the syntax of `fracas act`.

import { findVerb } from "./current-action.js";
import { playTactics } from "./action-bar.js";
import { getById, h, render } from "./dom.js";
import { addRenderer, app, isControlled, isGm, listCreatures, notifyChange } from "./store.js";
import { sendAction, sendStep } from "./sync.js";
import { buildButton } from "./widgets.js";
import { clamp } from "./geometry.js";

const input = /** @type {HTMLInputElement} */ (
  h("input", {
    "aria-label": "Command",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  })
);
const hints = h("div.completions");
/** @type {string[]} */
const history = [];
let historyOffset = 0;

/** @param {string} actor */
const listVerbs = (actor) => (actor === "gm" ? app.ruleset?.gm_verbs : app.ruleset?.verbs) ?? [];

/** Words that may follow `previous`. @param {string[]} previous */
function listCandidates([actor, name]) {
  const ids = listCreatures().map(([id]) => id);
  if (actor === undefined)
    return [...ids.filter(isControlled), ...(isGm() ? ["gm", "undo", "redo", "auto"] : [])];
  if (name === undefined) return listVerbs(actor).map((verb) => verb.name);
  const verb = actor === "gm" ? undefined : findVerb(name);
  const form =
    actor === app.selected ? app.options?.verbs.find((option) => option.name === name) : undefined;
  const params = verb?.params.flatMap(({ name: key }) =>
    form?.choices[key].length ? form.choices[key].map((word) => `${key}=${word}`) : [`${key}=`],
  );
  return [...(verb?.creatures === false ? [] : ids), ...(form?.words ?? []), ...(params ?? [])];
}

function getCompletions() {
  const previous = input.value.trimStart().toLowerCase().split(/\s+/);
  const prefix = previous.pop() ?? "";
  const usage = listVerbs(previous[0]).find(({ name }) => name === previous[1])?.usage;
  const candidates = input.value ? listCandidates(previous) : [];
  const words = candidates.filter((word) => word.startsWith(prefix) && word !== prefix);
  return { prefix, usage, words };
}

/** @param {string} word */
function insertWord(word) {
  input.value = input.value.replace(/\S*$/, () => (word.endsWith("=") ? word : `${word} `));
  input.focus();
  renderHints();
}

function renderHints() {
  const { words, usage } = getCompletions();
  const buildHint = (/** @type {string} */ word) =>
    buildButton(word, () => insertWord(word), { class: "quiet", tabindex: -1 });
  render(hints, usage && h("code", usage), words.slice(0, 8).map(buildHint));
}

input.oninput = renderHints;
input.addEventListener("keydown", (event) => {
  const { words, prefix } = getCompletions();
  if (event.key === "Tab" && !event.shiftKey && prefix && words.length) insertWord(words[0]);
  else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
    historyOffset = clamp(historyOffset + (event.key === "ArrowUp" ? 1 : -1), 0, history.length);
    input.value = history[history.length - historyOffset] ?? "";
    renderHints();
  } else return;
  event.preventDefault();
});

getById("command").onsubmit = async (event) => {
  event.preventDefault();
  const text = input.value.trim();
  if (!text) return;
  if (text === "auto") await playTactics();
  else if (["undo", "redo"].includes(text)) await sendStep(text);
  else if (!(await sendAction(text))) return;
  history.push(text);
  [input.value, historyOffset] = ["", 0];
  renderHints();
  notifyChange();
};

getById("command").append(hints, input);
addRenderer("all", () => {
  input.placeholder = app.state?.question ? "Type an answer" : "Type a command";
});
