// The turn order, and the selected creature.

import { postJson } from "./api.js";
import { buildCharacter, buildFacts } from "./character.js";
import { showConditionDialog } from "./conditions.js";
import { buildTwoTapButton } from "./confirmation.js";
import { getById, h, render } from "./dom.js";
import { showTab } from "./header.js";
import { editFightSheet } from "./sheet/sheet.js";
import { addRenderer, app, getCreature, isControlled, isGm, listCreatures } from "./store.js";
import { queueSnapshot, selectCreature, sendAction, tryRequest } from "./sync.js";
import { buildAvatar } from "./tokens.js";
import { revealSquare } from "./viewport.js";
import {
  buildButton,
  buildCommandButton,
  buildForm,
  buildHealthBar,
  buildIcon,
  buildIconButton,
  buildMenuField,
} from "./widgets.js";
import { formatStatus, joinParts, parseSquare, quoteWord, toLabel } from "./format.js";

/** @type {MenuOption[]} */
const REACT_MODES = [
  ["ask", "Ask"],
  ["always", "Always"],
  ["never", "Never"],
  ["auto", "Tactics decide"],
];
let draggedId = "";

/** @param {Creature} creature */
const isOut = (creature) => creature.status !== "fighting" && creature.status !== "dying";

/** @param {string} id @param {number} index */
function moveInOrder(id, index) {
  const order = app.state?.order.filter((otherId) => otherId !== id) ?? [];
  order.splice(index, 0, id);
  if (String(order) !== String(app.state?.order)) void sendAction(`gm order ${order.join(" ")}`);
}

/** @param {string} id @param {Creature} creature @param {State} state */
function buildRow(id, creature, state) {
  const index = state.order.indexOf(id);
  const active = state.may_act.includes(id);
  const flags = [state.delayed.includes(id) && "delaying", creature.hidden && "hidden"];
  const notes = joinParts([formatStatus(creature), ...flags, ...creature.conditions], ", ");
  /** @type {Attributes} */
  const dragging = {
    draggable: "true",
    ondragstart: () => void (draggedId = id),
    ondragend: () => void (draggedId = ""),
    ondragover: (event) => void (draggedId && event.preventDefault()),
    ondrop: () => moveInOrder(draggedId, index),
  };
  const selectRow = () => {
    selectCreature(id);
    revealSquare(parseSquare(creature.at));
    showTab("sheet");
  };
  const classes = [
    active && "now",
    !creature.up && "down",
    isOut(creature) && "out",
    index >= 0 && !state.waiting.includes(id) && "done",
  ];
  const label = [
    buildAvatar(creature),
    h(
      "span.who",
      h("span.name", creature.name),
      buildHealthBar(creature),
      notes && h("small", { title: notes }, notes),
    ),
    creature.hp !== undefined &&
      h(
        "span.hp",
        { key: "hp", title: "Hit points" },
        creature.hp,
        h("small", `/${creature.max_hp}`),
      ),
  ];
  return h(
    "li",
    { key: id, "data-id": id, class: classes, ...(isGm() && index >= 0 && dragging) },
    buildButton(label, selectRow, { "aria-pressed": id === app.selected, "aria-current": active }),
  );
}

/** @param {string[]} ids @param {string} react */
const setReactions = (ids, react) =>
  tryRequest(async () => queueSnapshot(await postJson("reactions", { creatures: ids, react })));

/** @param {string} id @param {Creature} creature */
function buildReactions(id, creature) {
  const allies = listCreatures().filter(([, { side }]) => side === creature.side);
  const differs = allies.some(([, { react }]) => react !== creature.react);
  const allyIds = allies.map(([allyId]) => allyId);
  const applyToSide = () => setReactions(allyIds, creature.react ?? "ask");
  return h(
    "div.line",
    { key: "reactions" },
    buildMenuField("Reactions", REACT_MODES, creature.react, {
      name: "react",
      oninput: ({ target }) => void setReactions([id], target.value),
    }),
    differs && buildButton("Whole side", applyToSide, { class: "quiet" }),
  );
}

/** @param {string} id @param {Creature} creature @param {State} state */
function buildRulings(id, creature, state) {
  const index = state.order.indexOf(id);
  /** @param {Record<string, string>} values @param {SubmitEvent} event */
  async function handleSubmit({ amount }, { submitter, target }) {
    if (await sendAction(`gm ${submitter?.getAttribute("value")} ${id} ${quoteWord(amount)}`))
      /** @type {HTMLFormElement} */ (target).reset();
  }
  return [
    buildForm(
      { class: "line", key: `harm ${id}` },
      handleSubmit,
      h("input", {
        name: "amount",
        required: true,
        placeholder: "5 or 2d6",
        "aria-label": "Amount",
        autocomplete: "off",
      }),
      h("button", { value: "damage" }, "Damage"),
      h("button", { value: "heal" }, "Heal"),
    ),
    h(
      "div.rulings",
      { key: "rulings" },
      buildButton("Condition", () => showConditionDialog(id)),
      buildButton("Sheet", () => editFightSheet(id)),
      buildTwoTapButton(creature.hidden ? "Reveal" : "Hide", () =>
        sendAction(`gm ${creature.hidden ? "reveal" : "hide"} ${id}`),
      ),
      isOut(creature)
        ? buildTwoTapButton("Bring in", () => sendAction(`gm set ${id} status=fighting`), {
            key: "in",
          })
        : buildTwoTapButton("Give turn", () => sendAction(`gm turn ${id}`), {
            disabled: index < 0 || !creature.up,
          }),
      h(
        "span.pair",
        buildIconButton("up", "Earlier in the order", () => moveInOrder(id, index - 1), {
          class: null,
          disabled: index < 1,
        }),
        buildIconButton("down", "Later in the order", () => moveInOrder(id, index + 1), {
          class: null,
          disabled: index < 0 || index === state.order.length - 1,
        }),
      ),
      buildTwoTapButton("Remove", () => sendAction(`gm remove ${id}`)),
    ),
  ];
}

/** Current statistics and remaining resources. @param {Creature} creature */
function listStats({ hp, max_hp: maxHp, temp_hp: tempHp, stats = {}, pools = {}, uses = {} }) {
  const facts = [
    ...(hp === undefined || isGm() ? [] : [["health", `${hp} of ${maxHp}`]]),
    ...(tempHp ? [["temporary hit points", tempHp]] : []),
    ...Object.entries(stats),
    ...Object.entries(pools).map(([name, { left, size }]) => [name, `${left} of ${size}`]),
    ...Object.entries(uses).map(([name, left]) => [name, `${left} left`]),
  ];
  return facts.map(([name, value]) => ({ label: toLabel(`${name}`), value: `${value}` }));
}

/** @param {string} id @param {Creature} creature @param {State} state */
function buildDetails(id, creature, state) {
  const facts = [
    creature.side ? toLabel(creature.side) : "Object",
    creature.status !== "fled" && creature.at,
    formatStatus(creature),
    typeof creature.initiative === "number" && `initiative ${creature.initiative}`,
  ];
  const conditions = creature.conditions.map((name) =>
    h(
      "span.chip",
      { key: name },
      name,
      Object.hasOwn(creature.durations, name) && h("small", creature.durations[name]),
      isGm() &&
        name !== "down" &&
        buildCommandButton(
          buildIcon("close"),
          () => sendAction(`gm condition ${id} ${quoteWord(name)} remove=yes`),
          { "aria-label": `End ${name}` },
        ),
    ),
  );
  return [
    h(
      "header",
      buildAvatar(creature),
      h("div", h("h2", creature.name), h("small", joinParts(facts))),
    ),
    buildFacts(listStats(creature)),
    conditions.length > 0 && h("div.chips", { key: "conditions" }, conditions),
    isControlled(id) && buildReactions(id, creature),
    isGm() ? buildRulings(id, creature, state) : buildCharacter(id),
  ];
}

let lastTurn = "";

addRenderer("all", () => {
  const { state, selected } = app;
  if (!state) return;
  const ids = [...new Set([...state.order, ...listCreatures().map(([id]) => id)])];
  const creature = getCreature(selected);
  const rows = ids.map((id) => buildRow(id, state.combatants[id], state));
  render(getById("order"), h("h2.caption", "Turn order"), h("ol", rows));
  getById("creature").hidden = !creature;
  render(getById("creature"), creature && selected && buildDetails(selected, creature, state));
  if (lastTurn !== state.turn)
    getById("order").querySelector(".now")?.scrollIntoView({ block: "nearest" });
  lastTurn = state.turn ?? "";
});
