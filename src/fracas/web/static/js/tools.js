// The GM's tools on the map, and the zoom buttons.

import { activateSquare } from "./targeting.js";
import { getById, h, render } from "./dom.js";
import { buildFogControls, getFogHint, markFogCorner } from "./fog.js";
import { findNearestDoor } from "./board.js";
import { showAddDialog } from "./add-creature.js";
import {
  addRenderer,
  app,
  findCreatureAt,
  getName,
  isGm,
  listCreatures,
  notifyChange,
} from "./store.js";
import { selectCreature, sendAction } from "./sync.js";
import { buildButton, buildIconButton, buildInputField, buildToggle } from "./widgets.js";
import { formatParams, formatSquare, quoteWord, toLabel } from "./format.js";

/** @type {[tool: "play" | "place" | "paint" | "door" | "fog" | "add", label: string][]} */
const TOOLS = [
  ["play", "Play"],
  ["place", "Place creatures"],
  ["paint", "Paint terrain"],
  ["door", "Open and close doors"],
  ["add", "Add a creature"],
  ["fog", "Fog of war"],
];

/** @param {string} tool */
export function selectTool(tool) {
  const activateTool = () => {
    Object.assign(app, { tool, pinned: null, verb: null, params: {}, targets: [] });
    notifyChange();
  };
  if (tool === "add") showAddDialog(activateTool);
  else activateTool();
}

/** @param {string[]} squares */
export function paintSquares(squares) {
  const { terrain, ...properties } = app.brush;
  // Sent with force, so that a refusal offers no useless "Allow anyway".
  return sendAction(["gm paint", terrain, ...squares, ...formatParams(properties)].join(" "), true);
}

/** Handles a click, tap or Enter on the map.
 * @param {Square} point @param {{ append?: boolean, touch?: boolean, double?: boolean }} options */
export function applyTool(point, options) {
  /** @type {Square} */
  const square = [Math.floor(point[0]), Math.floor(point[1])];
  const [name, occupant] = [formatSquare(square), findCreatureAt(square)];
  if (app.busy) return;
  if (app.tool === "play") return activateSquare(square, options);
  if (options.double) return;
  if (app.tool === "paint") void paintSquares([name]);
  else if (app.tool === "place" && occupant) selectCreature(occupant);
  else if (app.tool === "place" && app.selected)
    void sendAction(`gm place ${app.selected} ${name}`);
  else if (app.tool === "add") void addCreatureAt(name);
  else if (app.tool === "fog") markFogCorner(square);
  else if (app.tool === "door") {
    const door = app.board && findNearestDoor(app.board, point, 0.8);
    if (door) void sendAction(`gm door ${quoteWord(door.id)}`);
  }
}

/** Appends a number if the name is taken. @param {string} square */
function addCreatureAt(square) {
  const usedNames = new Set(listCreatures().flatMap(([id, { name }]) => [id, name.toLowerCase()]));
  const isUsed = (/** @type {string} */ key) =>
    usedNames.has(key) || usedNames.has(key.replaceAll(" ", "-"));
  const { name: baseName, ...params } = app.newCreature;
  let name = baseName;
  for (let suffix = 2; isUsed(name.toLowerCase()); suffix++)
    name = `${baseName.replace(/ \d+$/, "")} ${suffix}`;
  return sendAction(["gm add", ...formatParams({ ...params, name, at: square })].join(" "));
}

/** @param {string} key @param {string} value */
function setBrush(key, value) {
  app.brush[key] = value;
  notifyChange();
}

/** The action bar's content while a tool is active. */
export function buildToolPanel() {
  const hints = {
    place: app.selected
      ? `Click a square to put ${getName(app.selected)} there, or drag any token.`
      : "Drag any token.",
    paint: "Click or drag over the squares to paint.",
    door: app.board?.doors.length
      ? "Click a door to open or close it."
      : "This map has no doors. Paint one.",
    fog: getFogHint(),
    add: `Click a square for each ${app.newCreature.name}.`,
  };
  const swatches = app.ruleset?.terrain.map((name) =>
    buildButton(toLabel(name), () => setBrush("terrain", name), {
      "aria-pressed": app.brush.terrain === name,
    }),
  );
  const numbers = [
    ["height", "Height"],
    ["cover_ap", "Cover AP"],
  ].map(([key, label]) =>
    buildInputField(label, {
      type: "number",
      value: app.brush[key],
      oninput: ({ target }) => setBrush(key, target.value),
    }),
  );
  const flags = ["dark", "fog", "arduous"].map((key) =>
    buildToggle(toLabel(key), Boolean(app.brush[key]), () =>
      setBrush(key, app.brush[key] ? "" : "yes"),
    ),
  );
  return [
    h(
      "div.lead",
      { key: "tool" },
      h("b", TOOLS.find(([tool]) => tool === app.tool)?.[1]),
      h("span.hint.grow", hints[/** @type {keyof typeof hints} */ (app.tool)]),
      buildButton("Done", () => selectTool("play"), { class: "primary" }),
    ),
    app.tool === "fog" && buildFogControls(),
    app.tool === "paint" && [
      h("div.verbs", { key: "terrain" }, swatches),
      h("div.params", { key: "brush" }, numbers, flags),
    ],
  ];
}

addRenderer("all", () => {
  getById("map").dataset.tool = app.tool;
  getById("tools").hidden = !isGm();
  render(
    getById("tools"),
    TOOLS.map(([tool, label]) =>
      buildIconButton(tool, label, () => selectTool(tool), { "aria-pressed": app.tool === tool }),
    ),
  );
});
