// Fog of war: rendering and the GM's tool.

import { getById, h, render, s } from "./dom.js";
import { runsToPath } from "./board.js";
import { addRenderer, app, isGm, notifyChange } from "./store.js";
import { sendAction } from "./sync.js";
import { SIZE } from "./viewport.js";
import { buildButton, buildCommandButton, buildMenuField } from "./widgets.js";
import { formatSquare, toOptions } from "./format.js";

const BRUSHES = [
  ["reveal", "Reveal", "They see it, and whoever is in it, wherever they stand."],
  ["hide", "Hide", "They forget it, and cannot see into it."],
  ["sight", "Leave to sight", "They see it when their creatures do."],
];

let brush = "reveal";
let selectedSide = "";
/** The first corner of a rectangle. @type {Square | null} */
let corner = null;

/** The side whose fog is drawn, which the GM selects. */
function getFogSide() {
  const sides = Object.keys(app.state?.fog ?? {});
  return sides.includes(selectedSide) ? selectedSide : sides[0];
}

/** Two presses mark a rectangle, which also works by touch and keyboard. @param {Square} square */
export function markFogCorner(square) {
  if (!app.state?.fog) return;
  if (corner)
    void sendAction(
      `gm fog ${brush} ${formatSquare(corner)} ${formatSquare(square)} side=${getFogSide()}`,
    );
  corner = corner ? null : square;
  notifyChange();
}

export function getFogHint() {
  if (!app.state?.fog) return "Players are sent only what their creatures see, or have seen.";
  const effect = BRUSHES.find(([name]) => name === brush)?.[2];
  return corner ? "Now pick the opposite corner." : `Pick two corners. ${effect}`;
}

export function buildFogControls() {
  const fog = app.state?.fog;
  const brushes = BRUSHES.map(([name, label]) =>
    buildButton(label, () => ((brush = name), notifyChange()), { "aria-pressed": brush === name }),
  );
  const sideField = buildMenuField("For", toOptions(Object.keys(fog ?? {})), getFogSide(), {
    onchange: ({ target }) => ((selectedSide = target.value), notifyChange()),
  });
  return h(
    "div.verbs.fog-controls",
    { key: "fog" },
    buildCommandButton(fog ? "Turn fog off" : "Turn fog on", () =>
      sendAction(`gm fog ${fog ? "off" : "on"}`),
    ),
    fog && [sideField, brushes],
  );
}

/** Returns the squares that are adjacent to `runs` and not `explored`, as runs of length 1.
 * @param {Runs} runs @param {Runs} explored @param {Board} board */
function listUnexploredNeighbors(runs, explored, { width, height }) {
  const isExcluded = new Uint8Array(width * height);
  for (const [x, y, length] of explored) isExcluded.fill(1, y * width + x, y * width + x + length);
  /** @type {Runs} */
  const neighbors = [];
  for (const [left, top, length] of runs)
    for (let y = Math.max(top - 1, 0); y < Math.min(top + 2, height); y++)
      for (let x = Math.max(left - 1, 0); x < Math.min(left + length + 1, width); x++)
        if (!isExcluded[y * width + x]) {
          isExcluded[y * width + x] = 1;
          neighbors.push([x, y, 1]);
        }
  return neighbors;
}

addRenderer("all", () => {
  const { board, state, tool } = app;
  if (tool !== "fog" || !state?.fog) corner = null;
  if (!board) return;
  const fog = state?.fog?.[getFogSide()];
  const boardPath = `M0 0H${board.width * SIZE}V${board.height * SIZE}H0z`;
  // Explored ground extends into a neighbor as far as a thin wall. The server masks the rest.
  /** @param {Runs} runs */
  const computeFogPath = (runs) =>
    boardPath +
    runsToPath(runs) +
    (fog && board.picture && !isGm() && board.walls.length + board.doors.length
      ? runsToPath(listUnexploredNeighbors(runs, fog.explored, board))
      : "");
  getById("fog").classList.toggle("see-through", isGm());
  render(
    getById("fog"),
    fog && [
      s("path.out-of-sight", { d: computeFogPath(fog.in_sight) }),
      s("path.unexplored", { d: computeFogPath(fog.explored) }),
      tool === "fog" && [
        s("path.revealed", { d: runsToPath(fog.revealed ?? []) }),
        s("path.veiled", { d: runsToPath(fog.hidden ?? []) }),
      ],
      s("rect.marking", { id: "marking" }),
    ],
  );
});

addRenderer("aim", () => {
  if (!corner) return;
  const [[a, b], [c, d]] = [corner, app.cursor ?? corner];
  const rect = {
    x: Math.min(a, c),
    y: Math.min(b, d),
    width: Math.abs(a - c) + 1,
    height: Math.abs(b - d) + 1,
  };
  for (const [name, squares] of Object.entries(rect))
    getById("marking").setAttribute(name, `${squares * SIZE}`);
});
