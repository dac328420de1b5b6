// Choice buttons: one per weapon or action, then its modes and grips.

import { previewOnHover } from "./targeting.js";
import { findVerb, formatCommand, getChoice, setAction } from "./current-action.js";
import { h } from "./dom.js";
import { app, notifyChange } from "./store.js";
import { buildButton, buildIcon, buildMenu, toSentence } from "./widgets.js";
import { joinParts } from "./format.js";

const KINDS = ["attack", "move", "other"];
const MAX_VARIANTS = 2;
let showAll = false;

/** @param {Choice} choice */
const getKind = ({ verb }) => findVerb(verb)?.kind ?? "other";

/** Sorted in KINDS order. */
function listGroups() {
  /** @type {Map<string, Choice[]>} */
  const groups = new Map();
  for (const choice of app.options?.choices ?? [])
    groups.set(choice.group, [...(groups.get(choice.group) ?? []), choice]);
  const getRank = (/** @type {Choice[]} */ [first]) => KINDS.indexOf(getKind(first));
  return [...groups.values()].sort((a, b) => getRank(a) - getRank(b));
}

/** Above MAX_VARIANTS, choices of one name (such as called shots) share a button and a menu.
 * @param {Choice[]} group @param {Choice} choice */
function listVariants(group, choice) {
  const variants = group.filter(({ name }) => name === choice.name);
  return variants.length > MAX_VARIANTS ? variants : [choice];
}

/** @param {Choice[]} group @param {Choice | undefined} current */
const listDistinct = (group, current = undefined) =>
  group.filter((choice) => {
    const variants = listVariants(group, choice);
    return choice === (current && variants.includes(current) ? current : variants[0]);
  });

/** @param {Choice[]} group */
const getPrimary = (group) => group.find(({ refusal }) => !refusal) ?? group[0];

/** @param {Choice} choice @param {string} name @param {Attributes} attributes @param {number} otherCount */
function buildChoice(choice, name, attributes, otherCount = 0) {
  const { numbers, label, spends, refusal, aim, verb, targets } = choice;
  const separator = numbers && label.slice(choice.name.length, -numbers.length);
  const ready = aim === "nothing" && targets.length >= (findVerb(verb)?.least ?? 0);
  return buildButton(
    [
      h("span", h("b", name), separator, numbers),
      h(
        "small",
        refusal ? toSentence(refusal.error) : spends,
        otherCount > 0 && h("span.others", `${otherCount + 1} ways`),
      ),
    ],
    () => setAction(choice),
    {
      key: `${choice.group} ${formatCommand(choice)}`,
      class: ["choice", getKind(choice), refusal && "barred"],
      "data-verb": verb,
      title: joinParts([findVerb(verb)?.help, refusal && spends && `Costs: ${spends}`], "\n"),
      ...previewOnHover(ready ? formatCommand(choice) : null),
      ...attributes,
    },
  );
}

/** @param {Choice[]} group */
function buildGroup(group) {
  const primary = getPrimary(group);
  return buildChoice(primary, primary.name, {}, listDistinct(group).length - 1);
}

/** @param {string} id */
function buildMoreButton(id) {
  const toggleAll = () => {
    showAll = !showAll;
    notifyChange();
  };
  return buildButton([showAll ? "Fewer" : "More", buildIcon(showAll ? "up" : "down")], toggleAll, {
    key: id,
    id,
    class: "quiet more",
    "aria-expanded": showAll,
    title: "Rarer choices, and what cannot be done now",
  });
}

/** Rare and refused groups are collapsed, except a refused first weapon. */
export function buildChoices() {
  const groups = listGroups();
  const visible = groups.filter(
    (group, index) => !group[0].rare && (!index || !getPrimary(group).refusal),
  );
  const collapsed = groups.filter((group) => !visible.includes(group));
  return h(
    "div.choices",
    { key: "all", role: "group", "aria-label": "Choices" },
    visible.map(buildGroup),
    app.options && buildMoreButton("more"),
    showAll && h("div.folded", { key: "folded" }, collapsed.map(buildGroup)),
  );
}

/** The modes of the current weapon or action. */
export function buildModes() {
  const current = getChoice();
  const group = listGroups().find((choices) => current && choices.includes(current)) ?? [];
  /** @param {Choice} choice @param {number} index */
  const buildMode = (choice, index) => {
    const suffix = index ? choice.name.replace(`${choice.group}, `, "") : choice.name;
    const name = suffix.replace(/^./, (first) => first.toUpperCase());
    return buildChoice(choice, name, { "aria-pressed": choice === current });
  };
  const variants = current ? listVariants(group, current) : [];
  const handleInput = (/** @type {{ target: HTMLSelectElement }} */ { target }) =>
    setAction(variants[Number(target.value)]);
  const variantMenu = buildMenu(
    variants.map(({ numbers }, index) => [`${index}`, numbers]),
    `${current && variants.indexOf(current)}`,
    { key: "kin", "aria-label": current?.name, oninput: handleInput },
  );
  const modes = listDistinct(group, current);
  const visible = modes.filter(
    (choice) => choice === current || !choice.refusal || current?.refusal,
  );
  const buttons = (showAll ? modes : visible).map((choice, index) => [
    buildMode(choice, index),
    choice === current && variants.length > 1 && variantMenu,
  ]);
  return h(
    "div.choices",
    { key: "ways", role: "group", "aria-label": "Ways to use it" },
    buildButton([buildIcon("back"), "Back"], () => setAction(null), {
      key: "back",
      id: "back",
      class: "quiet",
    }),
    buttons,
    visible.length < modes.length && buildMoreButton("more-ways"),
  );
}
