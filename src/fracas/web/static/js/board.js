// The static map: picture, terrain, walls and doors.

import { getById, render, s } from "./dom.js";
import { addRenderer, app, getCreature } from "./store.js";
import { SIZE, fitMap, zoomToSquare } from "./viewport.js";
import { formatColumn, joinParts, parseSquare } from "./format.js";
import { findNearest, getDistance } from "./geometry.js";

/** The side of a server picture tile, in squares. */
const TILE = 8;
const MAX_ATTEMPTS = 4;

/** @param {Terrain["runs"]} runs */
export const runsToPath = (runs) =>
  runs.map(([x, y, n]) => `M${x * SIZE} ${y * SIZE}h${n * SIZE}v${SIZE}h${-n * SIZE}z`).join("");

/** @param {Segment} segment */
export const segmentToPath = ([a, b, c, d]) => `M${a * SIZE} ${b * SIZE}L${c * SIZE} ${d * SIZE}`;

/** @param {Terrain} kind */
function buildTerrain(kind) {
  const d = runsToPath(kind.runs);
  const layers = [
    kind.height && "raised",
    kind.terrain,
    kind.arduous && "arduous",
    kind.fog && "fog",
    kind.dark && "dark",
  ];
  const note = [
    kind.height && `${kind.height > 0 ? "▲" : "▼"}${Math.abs(kind.height)}`,
    kind.cover_ap !== undefined && `AP ${kind.cover_ap}`,
  ];
  const text = joinParts(note, " ");
  return [
    layers.map((layer) => (layer ? s("path.terrain", { class: `t-${layer}`, d }) : null)),
    kind.terrain === "wall" && s("path.wall-outline", { d }),
    text && kind.runs.map(([x, y]) => s("text.note", { x: x * SIZE + 6, y: y * SIZE + 24 }, text)),
  ];
}

/** A door that fills a square is aligned with the adjacent wall.
 * @param {Door} door @param {Board} board @returns {Segment} */
export function getDoorSegment({ segment, at }, board) {
  if (segment) return segment;
  const [x, y] = parseSquare(at ?? "A1");
  const walls = board.terrain.flatMap((kind) => (kind.terrain === "wall" ? kind.runs : []));
  const horizontal = walls.some(
    ([left, top, n]) => top === y && (left + n === x || left === x + 1),
  );
  return horizontal ? [x, y + 0.5, x + 1, y + 0.5] : [x + 0.5, y, x + 0.5, y + 1];
}

/** @param {Board} board @param {Square} point @param {number} maxDistance */
export const findNearestDoor = (board, point, maxDistance) =>
  findNearest(board.doors, (door) => getDistance(point, getDoorSegment(door, board)), maxDistance);

/** @param {Door} door @param {Board} board */
function buildDoor(door, board) {
  const d = segmentToPath(getDoorSegment(door, board));
  const classes = [door.open ? "open" : "shut", door.window && "window", door.at && "thick"];
  const title = `${door.window ? "Window" : "Door"} ${door.id}, ${door.open ? "open" : "closed"}`;
  const paths = [s("path.frame", { d }), s("path.leaf", { d })];
  return s("g.door", { class: classes, "data-door": door.id }, s("title", title), paths);
}

/** @param {Event} event */
function retryImage({ target }) {
  const image = /** @type {SVGImageElement} */ (target);
  const url = image.href.baseVal;
  if (url.split("&again").length > MAX_ATTEMPTS) return;
  setTimeout(() => image.href.baseVal === url && (image.href.baseVal = `${url}&again`), 2000);
}

/** Under fog a player's picture is tiled, so a move fetches only changed tiles.
 * @param {Board} board */
function buildPicture({ width, height, terrain, doors }) {
  /** @param {number} x @param {number} y @param {number} maxSize @param {string} query */
  const buildImage = (x, y, maxSize, query) =>
    s("image", {
      key: `${x} ${y}`,
      x: x * SIZE,
      y: y * SIZE,
      width: Math.min(maxSize, width - x) * SIZE,
      height: Math.min(maxSize, height - y) * SIZE,
      href: `api/picture?${query}`,
      preserveAspectRatio: "none",
      onerror: retryImage,
    });
  const fog = app.side === null ? undefined : app.state?.fog?.[app.side];
  if (!fog) return buildImage(0, 0, Infinity, `${app.fight}`);
  const terrainBits = terrain.map((kind) => computeTileBits(kind.runs));
  const openDoors = doors.filter((door) => door.open);
  const tiles = [...computeTileBits(fog.explored)].flatMap(([tile, exploredBits]) => {
    const [column, row] = tile.split(" ").map(Number);
    const [x, y] = [column * TILE, row * TILE];
    if (x < 0 || y < 0 || x >= width || y >= height) return [];
    // The URL changes with everything that the server's mask depends on.
    const version = [
      app.fight,
      exploredBits,
      ...terrainBits.flatMap((bits, index) =>
        bits.has(tile) ? `${terrain[index].terrain}${bits.get(tile)}` : [],
      ),
      ...openDoors.flatMap(({ id, segment }) => (segment && isNearTile(segment, x, y) ? id : [])),
    ];
    const query = `column=${column}&row=${row}&of=${encodeURIComponent(version.join("-"))}`;
    return buildImage(x, y, TILE, query);
  });
  // Keeps unexplored squares black while a tile loads, and in the seams between tiles.
  const d = `M0 0H${width * SIZE}V${height * SIZE}H0z${runsToPath(fog.explored)}`;
  return [s("path", { key: "backdrop", d, "fill-rule": "evenodd" }), tiles];
}

/** Returns, by "column row", the squares of `runs` in each tile or adjacent to it, as a bit set.
 * @param {Runs} runs */
function computeTileBits(runs) {
  /** @type {Map<string, bigint>} */
  const tiles = new Map();
  for (const [left, y, length] of runs)
    for (let row = Math.floor((y - 1) / TILE); row * TILE <= y + 1; row++)
      for (let column = Math.floor((left - 1) / TILE); column * TILE <= left + length; column++) {
        const start = Math.max(left - column * TILE + 1, 0);
        const end = Math.min(left + length - column * TILE + 1, TILE + 2);
        const bits = BigInt(2 ** end - 2 ** start) << BigInt((y - row * TILE + 1) * (TILE + 2));
        tiles.set(`${column} ${row}`, (tiles.get(`${column} ${row}`) ?? 0n) | bits);
      }
  return tiles;
}

/** Returns whether the bounding box of a segment is within two squares of the tile at `x`, `y`.
 * @param {Segment} segment @param {number} x @param {number} y */
const isNearTile = ([x1, y1, x2, y2], x, y) =>
  Math.max(x1, x2) >= x - 2 &&
  Math.min(x1, x2) <= x + TILE + 2 &&
  Math.max(y1, y2) >= y - 2 &&
  Math.min(y1, y2) <= y + TILE + 2;

/** @param {Board} board @param {Child} image @param {Child} fog */
export function buildBoard(board, image, fog = null) {
  const size = { width: board.width * SIZE, height: board.height * SIZE };
  const walls = board.walls.map(segmentToPath).join("");
  return [
    s("rect.floor", { ...size, key: "floor" }),
    s("g", { key: "picture" }, image),
    s("g", { key: "terrain" }, board.terrain.map(buildTerrain)),
    s("rect.grid", { ...size, key: "grid" }),
    fog,
    s("path.wall-edge", { d: walls }),
    s("path.wall", { d: walls }),
    board.doors.map((door) => buildDoor(door, board)),
    Array.from({ length: board.width }, (_, x) =>
      s("text.ruler", { x: (x + 0.5) * SIZE, y: -24 }, formatColumn(x)),
    ),
    Array.from({ length: board.height }, (_, y) =>
      s("text.ruler", { x: -26, y: (y + 0.5) * SIZE }, y + 1),
    ),
  ];
}

/** @param {Board} board */
function renderBoard(board) {
  const fog = s("g", { key: "fog", id: "fog" });
  getById("map").classList.toggle("pictured", board.picture);
  render(getById("ground"), buildBoard(board, board.picture && buildPicture(board), fog));
}

/** @type {{ board: Board | null, fight: string | null }} */
const rendered = { board: null, fight: null };

addRenderer("all", () => {
  const { board, fight } = app;
  if (board && board !== rendered.board) renderBoard(board);
  if (fight && fight !== rendered.fight) {
    fitMap();
    const selected = getCreature(app.selected);
    if (selected) zoomToSquare(parseSquare(selected.at));
  }
  Object.assign(rendered, { board, fight });
});
