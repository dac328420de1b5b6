// The draft's map and tokens.

import { getById, render, s } from "../dom.js";
import { buildBoard } from "../board.js";
import { buildZone } from "../overlay.js";
import { buildFace, buildSelectionCorners, buildTokenGroup } from "../tokens.js";
import { SIZE, fitMap } from "../viewport.js";
import { editor } from "./draft.js";

/** @param {DraftCreature} creature */
const buildToken = (creature) =>
  buildTokenGroup(
    creature.id,
    creature,
    [creature.hidden && "unrevealed"],
    s("title", creature.name),
    buildFace(creature),
    creature.id === editor.selected && buildSelectionCorners(),
  );

/** @type {Board | null} */
let renderedMap = null;

/** @param {Draft} draft */
export function renderMap({ id, map, ground, creatures, zones }) {
  const svg = getById("plan");
  svg.dataset.tool = editor.tab === "creatures" && editor.newCreature ? "add" : editor.tab;
  render(getById("plan-tokens"), creatures.map(buildToken));
  if (map === renderedMap) return;
  svg.classList.toggle("pictured", map.picture);
  const image = s("image", {
    width: map.width * SIZE,
    height: map.height * SIZE,
    href: `api/draft/picture?id=${id}&of=${ground.version}`,
    preserveAspectRatio: "none",
  });
  render(getById("plan-ground"), buildBoard(map, map.picture && image), zones.map(buildZone));
  if (map.width !== renderedMap?.width || map.height !== renderedMap?.height) fitMap();
  renderedMap = map;
}
