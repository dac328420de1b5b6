// Creature tokens. Each side has its own shape and colour.

import { getById, render, s } from "./dom.js";
import {
  addRenderer,
  app,
  getCreature,
  getDepth,
  getSideClass,
  isControlled,
  isGm,
  listTokens,
} from "./store.js";
import { SIZE, revealSquare } from "./viewport.js";
import { getHealthClass } from "./widgets.js";
import { getInitials, parseSquare } from "./format.js";
import { clamp } from "./geometry.js";

const RIBBON_LENGTH = 10;
/** @type {Record<string, string>} */
const SHAPES = {
  "side-0": "M50 11a38 38 0 1 0 0 76 38 38 0 1 0 0-76Z",
  "side-1": "M50 8 87 28V70L50 90 13 70V28Z",
  "side-2": "M28 13H72Q86 13 86 27V71Q86 85 72 85H28Q14 85 14 71V27Q14 13 28 13Z",
  "side-3": "M50 4 95 49 50 94 5 49Z",
  "side-4": "M14 13H86V55Q82 80 50 92 18 80 14 55Z",
  "side-5": "M50 7 92 38 76 87H24L8 38Z",
  "side-none": "M17 16H83V82H17Z",
};

/** @param {string} picture */
const getPictureUrl = (picture) =>
  app.draft
    ? `api/draft/token?id=${app.draft.id}&picture=${picture}`
    : `api/token?picture=${picture}`;

/** Clips a picture to the side's shape, and adds the creature's number.
 * @param {Pick<Creature, "name" | "side" | "picture">} creature */
export function buildFace(creature) {
  const [text, d] = [getInitials(creature.name), SHAPES[getSideClass(creature.side)]];
  const body = s("path.body", { d });
  if (!creature.picture)
    return [body, s("text.initials", { x: 50, y: 49, class: text.length > 2 && "long" }, text)];
  const number = / (\d{1,3})$/.exec(creature.name)?.[1];
  const [href, style] = [getPictureUrl(creature.picture), `clip-path: path("${d}") view-box`];
  return [
    body,
    s(
      "g.likeness",
      { key: "likeness" },
      s("image", { href, x: 6, y: 5, width: 88, height: 88, style }),
      s("path", { d }),
      number && [s("circle", { cx: 79, cy: 64, r: 16 }), s("text", { x: 79, y: 64 }, number)],
    ),
  ];
}

/** An inline token. @param {Pick<Creature, "name" | "side" | "picture">} creature */
export const buildAvatar = (creature) =>
  s(
    "svg.avatar",
    { class: getSideClass(creature.side), viewBox: "4 3 92 92", "aria-hidden": true },
    buildFace(creature),
  );

/** @param {string} side */
export const buildSideMark = (side) =>
  s(
    "svg.avatar.small",
    { class: getSideClass(side), viewBox: "4 3 92 92", "aria-hidden": true },
    s("path.body", { d: SHAPES[getSideClass(side)] }),
  );

/** Each creature's last hit point change, animated once.
 * @type {Map<string, {hp: number, delta: number, key: string}>} */
const hpChanges = new Map();

/** @param {string} id @param {number} hp */
function buildHpChange(id, hp) {
  const [name, key] = [`${app.fight} ${id}`, `${app.state?.revision}`];
  const last = hpChanges.get(name);
  const change = last?.hp === hp ? last : { hp, delta: last ? hp - last.hp : 0, key };
  hpChanges.set(name, change);
  const text = change.delta > 0 ? `+${change.delta}` : `−${-change.delta}`;
  return (
    change.delta !== 0 &&
    change.key === key &&
    s("text.wound", { key, x: 50, y: 20, class: change.delta > 0 && "healed" }, text)
  );
}

/** Spells out a condition, as initials would resemble a token's. @param {string[]} conditions */
function buildRibbon([first, ...others]) {
  const suffix = others.length ? ` +${others.length}` : "";
  const [letters, maxLength] = [[...first.replaceAll("-", " ")], RIBBON_LENGTH - suffix.length];
  const text =
    (letters.length > maxLength ? [...letters.slice(0, maxLength - 1), "…"] : letters).join("") +
    suffix;
  const width = Math.min(SIZE, 12 * text.length + 12);
  return s(
    "g.ribbon",
    { key: "ribbon" },
    s("rect", { x: (SIZE - width) / 2, y: -2, width, height: 26, rx: 6 }),
    s("text", { x: 50, y: 10, textLength: width - 10, lengthAdjust: "spacingAndGlyphs" }, text),
  );
}

/** A token's group, positioned on the map, in a fight or a draft.
 * @param {string} id @param {Creature | DraftCreature} creature @param {ClassList} flags @param {Child[]} content */
export function buildTokenGroup(id, { at, side, space }, flags, ...content) {
  const [x, y] = parseSquare(at);
  const style = `transform: translate(${x * SIZE}px, ${y * SIZE}px) scale(${space})`;
  const attributes = { key: id, "data-id": id, class: [getSideClass(side), ...flags], style };
  return s("g.token", attributes, s("rect.space", { width: SIZE, height: SIZE }), content);
}

export const buildSelectionCorners = () =>
  s("path.corners", { key: "corners", d: "M3 22V3H22M78 3H97V22M97 78V97H78M22 97H3V78" });

/** @param {string} id @param {Creature} creature */
function buildToken(id, creature) {
  const { hp, max_hp: maxHp } = creature;
  const flags = [
    !creature.up && "down",
    (creature.hidden || creature.status === "arriving") && "unrevealed",
    creature.status === "surrendered" && "yielded",
    id === app.selected && "selected",
    app.state?.may_act.includes(id) && "ready",
  ];
  /** @type {Record<string, string>} */
  const labels = { dying: "dying", surrendered: "gave up", arriving: `round ${creature.arrives}` };
  const label = labels[creature.status];
  const notes = label ? [label] : creature.up ? creature.conditions : [];
  const fraction = hp !== undefined && maxHp ? clamp(hp / maxHp, 0, 1) : null;
  return buildTokenGroup(
    id,
    creature,
    flags,
    s("path.halo", { d: SHAPES[getSideClass(creature.side)] }),
    buildFace(creature),
    id === app.selected && buildSelectionCorners(),
    !creature.up && s("path.cross", { key: "cross", d: "M24 23 76 75M76 23 24 75" }),
    creature.up &&
      fraction !== null &&
      s(
        "g.meter",
        { key: "meter", class: getHealthClass(fraction) },
        s("rect.trough", { x: 15, y: 80, width: 70, height: 14, rx: 7 }),
        s("rect.level", { x: 18, y: 83, width: 64 * fraction, height: 8, rx: 4 }),
      ),
    notes.length > 0 && buildRibbon(notes),
    hp !== undefined && buildHpChange(id, hp),
  );
}

let lastTurn = "";

addRenderer("all", () => {
  const tokens = listTokens().sort(([, a], [, b]) => getDepth(b) - getDepth(a));
  render(
    getById("tokens"),
    tokens.map(([id, creature]) => buildToken(id, creature)),
  );
  const acting = getCreature(app.state?.turn);
  // A player who just joined stays on their own token during another's turn.
  const followed = lastTurn || isGm() || isControlled(app.state?.turn ?? null);
  if (acting && followed && lastTurn !== app.state?.turn) revealSquare(parseSquare(acting.at));
  lastTurn = app.state?.turn ?? "";
});
