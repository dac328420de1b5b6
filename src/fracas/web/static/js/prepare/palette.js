// The tool palette: map, walls, terrain and creatures.

import { getById, h, render, s } from "../dom.js";
import { buildButton, buildCaption, buildIcon, buildInputField, buildToggle } from "../widgets.js";
import { toLabel } from "../format.js";
import { editor, updateEditor } from "./draft.js";
import { buildMapPanel } from "./map-panel.js";
import { buildLibraryPanel } from "./panels.js";
import { buildAddControls } from "./add-creatures.js";

/** @type {[typeof editor.tab, Parameters<typeof buildIcon>[0], string][]} */
const TABS = [
  ["map", "map", "Map"],
  ["walls", "wall", "Walls"],
  ["terrain", "paint", "Terrain"],
  ["creatures", "people", "Creatures"],
];

/** @type {Record<typeof editor.pen, [label: string, description: string, hint: string]>} */
const PENS = {
  walls: ["Wall", "Stops movement and sight", "Drag from corner to corner to draw a wall."],
  doors: ["Door", "A wall until it is opened", "Drag along a wall, or a gap, to put a door in."],
  windows: ["Window", "Can be seen through", "Drag along a wall, or a gap, to put a window in."],
  swing: ["Open or close", "How a door starts the fight", "Click a door or a window."],
  erase: ["Erase", "Imported ones too", "Click or drag over a wall, a door or a window."],
};

/** @type {Record<string, string>} */
const TERRAIN = {
  floor: "Rubs out other terrain",
  wall: "A whole square of it",
  door: "Fills its square",
  forcefield: "Can be seen through",
  smoke: "Blocks sight",
  "low-cover": "Crates, tables, a low wall",
  difficult: "Slow to cross",
};

/** @param {Child} shapes @param {string} label @param {string} description @param {boolean} active @param {() => void} onPress */
const buildTool = (shapes, label, description, active, onPress) =>
  buildButton(
    [
      s("svg.swatch", { viewBox: "0 0 100 100", "aria-hidden": true }, shapes),
      buildCaption(label, description),
    ],
    onPress,
    { class: "tool", "aria-pressed": active, "aria-label": label },
  );

/** @param {string} kind @param {string} d */
const buildDoor = (kind, d = "M8 50H92") =>
  s("g.door", { class: kind }, s("path.frame", { d }), s("path.leaf", { d }));

function buildWallsPanel() {
  const pictures = {
    walls: s("path.wall", { d: "M20 85V25H85" }),
    doors: buildDoor("shut"),
    windows: buildDoor("shut window"),
    swing: buildDoor("open"),
    erase: s("path.rubbed", { d: "M25 25 75 75M75 25 25 75" }),
  };
  return [
    /** @type {(typeof editor.pen)[]} */ (Object.keys(PENS)).map((pen) =>
      buildTool(pictures[pen], PENS[pen][0], PENS[pen][1], editor.pen === pen, () =>
        updateEditor({ pen }),
      ),
    ),
    h("p.hint", "Lines snap to corners and to other lines’ ends. Hold Alt to draw freely."),
  ];
}

/** @param {Draft} draft */
function buildTerrainPanel({ terrain }) {
  /** @param {string} key @param {string | number | boolean} value */
  function setTile(key, value) {
    const { [key]: _, ...properties } = editor.tile;
    updateEditor({
      tile: value === "" || value === false ? properties : { ...properties, [key]: value },
    });
  }
  /** @param {string} key @param {string} label */
  const buildNumber = (key, label) =>
    buildInputField(label, {
      type: "number",
      value: `${editor.tile[key] ?? ""}`,
      oninput: ({ target }) => setTile(key, target.value && Number(target.value)),
    });
  const buildSwatch = (/** @type {string} */ name) =>
    name === "door"
      ? buildDoor("shut thick")
      : s("path.terrain", { class: `t-${name}`, d: "M0 0H100V100H0Z" });
  return [
    terrain.map((name) =>
      buildTool(
        buildSwatch(name),
        toLabel(name),
        TERRAIN[name] ?? "",
        editor.tile.terrain === name,
        () => setTile("terrain", name),
      ),
    ),
    h("h2.caption", "It is also"),
    h(
      "div.chips",
      ["dark", "fog", "arduous"].map((key) =>
        buildToggle(key === "fog" ? "Foggy" : toLabel(key), Boolean(editor.tile[key]), () =>
          setTile(key, !editor.tile[key]),
        ),
      ),
    ),
    h("div.joining", buildNumber("height", "Height"), buildNumber("cover_ap", "Armour as cover")),
  ];
}

/** Instructions for the active tool. @param {Draft} draft */
export function getHint({ creatures }) {
  if (editor.tab === "walls") return PENS[editor.pen][2];
  if (editor.tab === "terrain") return "Click or drag to paint. Hold Shift to fill a rectangle.";
  if (editor.tab === "map") return "Drag to look around, and scroll to zoom.";
  if (editor.newCreature) {
    const { name } = editor.newCreature;
    return `Click a square to add ${editor.count > 1 ? `${editor.count} × ` : ""}${name}. Esc stops.`;
  }
  return creatures.length
    ? "Drag a creature to move it, or click it to change it."
    : "Choose a creature on the left, then click the map.";
}

/** @param {Draft} draft */
export function renderPalette(draft) {
  const panels = {
    map: () => buildMapPanel(draft),
    walls: buildWallsPanel,
    terrain: () => buildTerrainPanel(draft),
    creatures: () => [buildAddControls(draft), buildLibraryPanel(draft)],
  };
  const tabs = TABS.map(([tab, icon, label]) =>
    buildButton([buildIcon(icon), label], () => updateEditor({ tab, newCreature: null }), {
      class: "quiet",
      "aria-pressed": editor.tab === tab,
    }),
  );
  render(
    getById("palette"),
    h("nav", tabs),
    h("div.panel", { key: editor.tab }, panels[editor.tab]()),
  );
}
