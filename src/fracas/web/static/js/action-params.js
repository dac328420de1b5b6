// The current action's opt-in switches and collapsible parameters.

import { previewOnHover } from "./targeting.js";
import { getCommand, setParam, setTargets } from "./current-action.js";
import { h } from "./dom.js";
import { app, getName, notifyChange } from "./store.js";
import { buildButton, buildField, buildIcon, buildMenu } from "./widgets.js";
import { joinParts, toLabel } from "./format.js";

const MAX_WORDS = 12;
let expanded = false;

/** @param {string | undefined} list */
const splitList = (list) => list?.split(",").filter(Boolean) ?? [];

/** Labels a command word: "trooper-1.rifle" is "Trooper 1's rifle".
 * @param {string} word @returns {MenuOption} */
function toOption(word) {
  const [owner, item] = word.split(".");
  return [word, item ? `${getName(owner)}’s ${toLabel(item).toLowerCase()}` : toLabel(word)];
}

/** @param {string} label @param {string | undefined} value @param {() => void} onPress @param {Attributes} attributes */
const buildSwitch = (label, value, onPress, attributes) =>
  buildButton(label, onPress, {
    class: "switch",
    role: "switch",
    "aria-checked": Boolean(value),
    ...attributes,
  });

/** A switch for a per-attack ability, with its amount if any. @param {OptIn} optIn */
function buildOptIn({ id, label, text, most: max }) {
  const words = splitList(app.params.with);
  const current = words.find((word) => word.split("(")[0] === id);
  const otherWords = words.filter((word) => word !== current);
  /** @param {string} word */
  const setWord = (word) => setParam("with", joinParts([...otherWords, word], ","));
  const toggleWord = () => setWord(current ? "" : max ? `${id}(${max})` : id);
  const amounts = Array.from({ length: max ?? 0 }, (_, index) => (max ?? 0) - index);
  /** @type {MenuOption[]} */
  const options = amounts.map((amount) => [`${id}(${amount})`, `${amount}`]);
  return [
    buildSwitch(label, current, toggleWord, { key: `with ${id}`, title: text }),
    current &&
      amounts.length > 1 &&
      buildMenu(options, current, {
        key: `amount ${id}`,
        "aria-label": `${label}: how much`,
        oninput: ({ target }) => setWord(target.value),
      }),
  ];
}

/** @param {Param} param @param {string[]} words */
function buildParam(param, words) {
  const { name, kind } = param;
  const [value, label] = [app.params[name] ?? "", param.help.replace(/\.$/, "")];
  /** @type {Attributes} */
  const attributes = { name, oninput: ({ target }) => setParam(name, target.value) };
  /** @param {Child} input */
  const addLabel = (input) => buildField(label, input, { key: name });
  if (kind === "flag")
    return buildSwitch(label, value, () => setParam(name, value ? "" : "yes"), { key: name, name });
  if (kind === "number")
    return addLabel(
      h("input", { ...attributes, value, type: "number", min: param.least, max: param.most }),
    );
  if (kind !== "choice" && kind !== "list") return addLabel(h("input", { ...attributes, value }));
  if (!words.length) return null;
  if (kind === "choice")
    return addLabel(buildMenu([["", "—"], ...words.map(toOption)], value, attributes));
  return buildList(name, label, splitList(value), words, Infinity, (items) =>
    setParam(name, items.join(",")),
  );
}

/** One menu per item, plus an empty one.
 * @param {string} name @param {string} label @param {string[]} items @param {string[]} words
 * @param {number} maxItems @param {(items: string[]) => void} setItems */
function buildList(name, label, items, words, maxItems, setItems) {
  /** @param {string} item @param {number} index */
  const buildItemMenu = (item, index) =>
    buildMenu([["", item || !index ? "—" : "and…"], ...words.map(toOption)], item, {
      name,
      "aria-label": index ? `${label}, number ${index + 1}` : label,
      oninput: ({ target }) =>
        setItems(Object.assign([...items], { [index]: target.value }).filter(Boolean)),
    });
  const menus = [...items, ""].slice(0, maxItems).map(buildItemMenu);
  return h("div.field", { key: name }, h("span", label), h("span.menus", menus));
}

/** @param {Verb} verb @param {Choice} choice */
export function buildParams(verb, choice) {
  const { words = [], choices = {} } =
    app.options?.verbs.find(({ name }) => name === verb.name) ?? {};
  // If the choice has no arguments, as in "Use a skill", the word is chosen next.
  const isOnlyChoice = app.options?.choices.every(
    (other) => other.verb !== verb.name || other === choice,
  );
  const hasNoArgs = !choice.targets.length && !Object.keys(choice.params).length;
  const wordsFirst = isOnlyChoice && hasNoArgs && !verb.creatures && words.length <= MAX_WORDS;
  const selected = app.targets.filter((target) => words.includes(target));
  /** @param {string} word */
  const buildWord = (word) =>
    buildButton(toOption(word)[1], () => setTargets(selected.includes(word) ? [] : [word]), {
      key: word,
      class: "word",
      "aria-pressed": selected.includes(word),
      ...previewOnHover(app.targets.length ? null : getCommand(word)),
    });
  /** @param {boolean} ruling */
  const buildControls = (ruling) =>
    verb.params
      .filter((param) => param.ruling === ruling && param.name !== "with")
      .flatMap((param) => buildParam(param, choices[param.name] ?? []) ?? []);
  const [controls, rulings] = [buildControls(false), buildControls(true)];
  if (words.length && !wordsFirst) {
    const label = verb.kind === "attack" ? "Aim at a thing" : "Which";
    controls.unshift(buildList("target", label, selected, words, verb.most, setTargets));
  }
  const toggleExpanded = () => {
    expanded = !expanded;
    notifyChange();
  };
  return {
    inline: [
      wordsFirst && words.map(buildWord),
      choice.opt_ins.map(buildOptIn),
      controls.length + rulings.length > 0 &&
        buildButton(["Adjust", buildIcon(expanded ? "up" : "down")], toggleExpanded, {
          key: "adjust",
          class: "quiet",
          "aria-expanded": expanded,
        }),
    ],
    expanded:
      expanded &&
      h(
        "div.settings",
        { key: `${app.selected} ${verb.name} ${choice.label}` },
        controls,
        rulings.length > 0 && [h("h3.caption", "The GM’s rulings"), rulings],
      ),
  };
}
