// The draft's creatures by side, and the selected creature's controls.

import { getById, h, render } from "../dom.js";
import { getSideClass } from "../store.js";
import { buildAvatar, buildSideMark } from "../tokens.js";
import { buildButton, buildIcon, buildIconButton, buildToggle } from "../widgets.js";
import { toLabel } from "../format.js";
import { buildCarryNote } from "./carry.js";
import {
  applyEdits,
  editor,
  findCreature,
  tryEdit,
  updateCreature,
  updateEditor,
} from "./draft.js";
import { editSheet } from "./panels.js";
import { buildSideField, promptSideName } from "./add-creatures.js";
import { buildBehavior, buildSurpriseToggle, toSurpriseEdit } from "./behavior.js";

/** @param {Draft} draft @param {DraftCreature} creature */
const buildRow = (draft, creature) =>
  buildButton(
    [
      buildAvatar(creature),
      h("span.who", h("span.name", creature.name)),
      creature.hidden && h("span.chip", "Hidden"),
      draft.surprised.includes(creature.id) && h("span.chip", "Surprised"),
      (creature.arrives ?? 1) > 1 && h("span.chip", `Round ${creature.arrives}`),
      h(
        "small",
        creature.hp_left !== creature.hp && `${creature.hp_left} of `,
        `${creature.hp} HP`,
      ),
    ],
    () => updateEditor({ selected: creature.id, newCreature: null }),
    {
      key: creature.id,
      "data-id": creature.id,
      "aria-pressed": creature.id === editor.selected,
      ondblclick: () => editSheet(creature.id),
    },
  );

/** @param {Draft} draft @param {string | null} side @param {DraftCreature[]} members */
function buildSide(draft, side, members) {
  const ids = members.map(({ id }) => id);
  /** @param {string} name */
  function renameSide(name) {
    if (editor.side === side) editor.side = name;
    const surprised = draft.surprised.map((entry) => (entry === side ? name : entry));
    return tryEdit({ do: "change", ids, fields: { side: name } }, toSurpriseEdit(surprised));
  }
  return h(
    "section.group",
    { key: side ?? "", class: getSideClass(side) },
    h(
      "header",
      side && buildSideMark(side),
      h("h2.caption.grow", `${side ? toLabel(side) : "Objects"} · ${members.length}`),
      side && buildSurpriseToggle(draft, side),
      side &&
        buildIconButton("pencil", `Rename ${toLabel(side)}`, () =>
          promptSideName("Rename the side", toLabel(side), renameSide),
        ),
    ),
    draft.carry?.side === side && buildCarryNote(draft.carry),
    members.map((creature) => buildRow(draft, creature)),
  );
}

/** @param {Draft} draft @param {DraftCreature} creature */
function buildDetails(draft, creature) {
  const { id } = creature;
  return [
    h(
      "header",
      buildAvatar(creature),
      h("h2.grow", creature.name),
      buildToggle(
        "Hidden",
        creature.hidden,
        () => updateCreature(id, { hidden: !creature.hidden }),
        { title: "Players of other sides do not see it until it is revealed" },
      ),
      buildIconButton("close", "Close", () => updateEditor({ selected: null })),
    ),
    h(
      "div.joining",
      creature.side && buildSideField(draft, creature.side, (side) => updateCreature(id, { side })),
      creature.side && !draft.surprised.includes(creature.side) && buildSurpriseToggle(draft, id),
    ),
    creature.side && buildBehavior(creature),
    h(
      "div.deeds",
      buildButton([buildIcon("pencil"), "Sheet"], () => editSheet(id)),
      buildButton([buildIcon("copy"), "Copy"], () => applyEdits({ do: "copy", id })),
      buildButton([buildIcon("trash"), "Remove"], () => applyEdits({ do: "remove", ids: [id] })),
    ),
  ];
}

/** @param {Draft} draft */
export function renderRoster(draft) {
  const selected = findCreature(editor.selected);
  render(
    getById("sides"),
    [...draft.sides, null].map((side) => {
      const members = draft.creatures.filter((member) => member.side === side);
      return members.length > 0 && buildSide(draft, side, members);
    }),
    draft.creatures.length === 0 && h("p.hint.nobody", "Nobody is here yet."),
    draft.warnings.length > 0 &&
      h(
        "details.warnings",
        { open: getById("sides").querySelector("details")?.open },
        h("summary", `Worth a look · ${draft.warnings.length}`),
        draft.warnings.map((text) => h("p.hint", text)),
      ),
  );
  getById("chosen").hidden = !selected;
  render(getById("chosen"), selected && buildDetails(draft, selected));
}
