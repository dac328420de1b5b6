// Transient map layers: reach, path, area, zones and cursor.

import { findAnswerSquare, getIntent, getPreview, listOwnAnswers } from "./targeting.js";
import { getById, h, render, s } from "./dom.js";
import { runsToPath } from "./board.js";
import { getReach } from "./previews.js";
import { addRenderer, app, canAct, findCreatureAt, getCreature, getName } from "./store.js";
import { SIZE, toPixel, viewListeners } from "./viewport.js";
import {
  formatPercent,
  formatSquare,
  isSquare,
  joinParts,
  parseSquare,
  toLabel,
} from "./format.js";
import { clamp } from "./geometry.js";

/** One outlined shape for the squares in `names`. @param {string} kind @param {string[]} names */
function buildRegion(kind, names) {
  const squares = names.map(parseSquare);
  const members = new Set(squares.map(String));
  const edges = squares.flatMap(([x, y]) =>
    [
      [0, -1, 0, 0, "h"],
      [0, 1, 0, 1, "h"],
      [-1, 0, 0, 0, "v"],
      [1, 0, 1, 0, "v"],
    ].map(([dx, dy, left, top, axis]) =>
      members.has(`${x + +dx},${y + +dy}`)
        ? ""
        : `M${(x + +left) * SIZE} ${(y + +top) * SIZE}${axis}${SIZE}`,
    ),
  );
  const shape = s("path.inside", { d: runsToPath(squares.map(([x, y]) => [x, y, 1])) });
  return (
    names.length > 0 &&
    s("g.region", { class: kind, key: kind }, shape, s("path.edge", { d: edges.join("") }))
  );
}

/** @param {{ label: string, squares: string[] }} area */
export function buildZone({ label, squares }) {
  const [x, y] = parseSquare(squares[0] ?? "A1");
  return s(
    "g",
    buildRegion("zone", squares),
    squares.length > 0 && s("text.note", { x: x * SIZE + 6, y: y * SIZE + 24 }, toLabel(label)),
  );
}

/** @param {string} name @param {number} space @returns {Square} */
function getCenter(name, space) {
  const [x, y] = parseSquare(name);
  return [(x + space / 2) * SIZE, (y + space / 2) * SIZE];
}

/** `target` is a creature id or a square name. @param {string} target */
function findTargetCenter(target) {
  const creature = getCreature(target);
  if (creature) return getCenter(creature.at, creature.space);
  return isSquare(target) ? getCenter(target, 1) : null;
}

/** @param {string} kind @param {Square} square */
const buildFrame = (kind, [x, y], space = 1) =>
  s("rect", {
    class: kind,
    x: x * SIZE + 2,
    y: y * SIZE + 2,
    width: space * SIZE - 4,
    height: space * SIZE - 4,
    rx: 10,
  });

/** @param {Square} point @param {string} kind @param {Child} text */
const buildPin = ([x, y], kind, text) =>
  s(
    "g.pin",
    { class: kind, transform: `translate(${x} ${y})` },
    s("circle", { r: 19 }),
    s("text", text),
  );

/** Each band includes the nearer ones, which are drawn on top. @param {Reach | null} reach */
function buildBands(reach) {
  if (!reach?.bands.length) return null;
  let reached = [getCreature(app.selected)?.at ?? "A1"];
  const shapes = reach.bands.map(({ squares }, index) =>
    buildRegion(`reach band-${index}`, (reached = [...reached, ...squares])),
  );
  return s(
    "g",
    { key: "reach", class: !canAct(app.selected) && "later" },
    shapes.reverse(),
    buildRegion("provoking", reach.risky),
  );
}

/** The cost of each band. Omitted for the default move's single safe band.
 * @param {Reach | null} reach */
function buildLegend(reach) {
  if (!reach || !(app.verb || reach.bands.length > 1 || reach.risky.length)) return null;
  return [
    reach.bands.map(({ label, cost }, index) =>
      h("span.key", { class: `band-${index}` }, h("b", label), cost),
    ),
    reach.risky.length > 0 && h("span.key.risky", "may be attacked"),
  ];
}

function renderUnderlay() {
  const { state } = app;
  if (!state) return;
  render(getById("legend"), buildLegend(getReach()));
  render(
    getById("under"),
    state.zones.map(buildZone),
    buildBands(getReach()),
    listOwnAnswers().flatMap((option) => {
      const creature = getCreature(option);
      if (creature) return buildFrame("answer", parseSquare(creature.at), creature.space);
      const square = findAnswerSquare(option);
      return square ? buildFrame("answer", square) : [];
    }),
    state.marks.map(({ at, label, kind }) => {
      const [x, y] = getCenter(at, 1);
      return s(
        "g.mark",
        { transform: `translate(${x} ${y})` },
        s("path", { d: "M-38-46l9 9-9 9-9-9z" }),
        s("text.note", { y: 44 }, label || kind),
      );
    }),
  );
}

function renderOverlay() {
  const [intent, actor] = [getIntent(), getCreature(app.selected)];
  const preview = getPreview() ?? (intent.text ? app.preview?.data : null);
  const space = actor?.space ?? 1;
  const path = preview?.path ?? [];
  const target = intent.target ?? (intent.isComplete ? app.targets.at(-1) : undefined);
  const [from, to] = [actor && getCenter(actor.at, space), target && findTargetCenter(target)];
  const shot = path.length < 2 && intent.verb?.kind !== "move" && from && to;
  const cursor = app.pinned ?? app.cursor;
  const aimed = intent.target && getCreature(intent.target) ? [intent.target] : [];
  render(
    getById("over"),
    buildRegion("area", preview?.area ?? []),
    buildRegion("stroke", app.stroke),
    shot &&
      s("path.shot", {
        key: "shot",
        class: preview?.refusal && "refused",
        d: `M${from}L${to}`,
        style: `stroke-dasharray: ${computeDashes(from, to)}`,
      }),
    path.length > 1 &&
      s(
        "g",
        { key: "way" },
        s("path.way", { d: pointsToPath(path.map((name) => getCenter(name, space))) }),
        buildFrame("landing", parseSquare(path[path.length - 1]), space),
        preview?.risks?.map(({ at }) => {
          const [x, y] = getCenter(at, space);
          const [nextX, nextY] = getCenter(path[path.indexOf(at) + 1] ?? at, space);
          return buildPin([(x + nextX) / 2, (y + nextY) / 2], "danger", "!");
        }),
      ),
    [...new Set([...aimed, ...(preview?.caught ?? [])])].map((id) => {
      const creature = getCreature(id);
      const kind = preview?.refusal ? "caught refused" : "caught";
      return creature && buildFrame(kind, parseSquare(creature.at), creature.space);
    }),
    app.targets.map((target, index) => {
      const point = findTargetCenter(target);
      return point && buildPin([point[0] - 44, point[1]], "count", index + 1);
    }),
    app.dragged && buildFrame("landing", app.dragged.to, getCreature(app.dragged.id)?.space),
    cursor && buildFrame(app.pinned ? "cursor pinned" : "cursor", cursor),
  );
  renderTooltip();
}

/** Starts at the edge of the mover's token. @param {Square[]} points */
function pointsToPath([[x, y], ...points]) {
  return `M${(x + points[0][0]) / 2} ${(y + points[0][1]) / 2}L${points.join("L")}`;
}

/** A dash array that skips the tokens at both ends. @param {Square} from @param {Square} to */
function computeDashes(from, to) {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  return `0 44 ${Math.max(0, length - 92)} ${length}`;
}

/** @param {Square} square */
function buildTooltip(square) {
  const [{ target, verb }, preview, id] = [getIntent(), getPreview(), findCreatureAt(square)];
  const lead = getCreature(target) && preview?.odds?.lead;
  if (preview?.refusal && target)
    return [h("b", id ? getName(id) : formatSquare(square)), "not allowed"];
  if (preview?.cost && verb?.kind === "move") {
    return [
      h("b", formatSquare(square)),
      `${preview.cost} square${preview.cost === 1 ? "" : "s"}, ${preview.choice?.spends}${preview.risks?.length ? ", may be attacked" : ""}`,
    ];
  }
  if (preview?.area?.length)
    return [h("b", formatSquare(square)), `catches ${preview.caught?.length}`];
  if (lead) return [h("b", getName(lead.who)), `${formatPercent(lead.chance)} ${lead.text}`];
  const creature = getCreature(id);
  if (!creature) return null;
  const health = creature.hp !== undefined && `${creature.hp}/${creature.max_hp}`;
  return [h("b", creature.name), joinParts([health, ...creature.conditions.map(toLabel)])];
}

function renderTooltip() {
  const [tooltip, square] = [getById("tag"), app.pinned ?? app.cursor];
  const content = square && !app.hoveredText && buildTooltip(square);
  tooltip.hidden = !content;
  if (!square || !content) return;
  render(tooltip, content);
  const [x, y] = toPixel([square[0] + 0.5, square[1]]);
  const maxLeft = getById("map").clientWidth - tooltip.offsetWidth - 4;
  const left = clamp(x - tooltip.offsetWidth / 2, 4, maxLeft);
  const top = y < 40 ? toPixel([0, square[1] + 1])[1] + 6 : y - tooltip.offsetHeight - 6;
  tooltip.style.transform = `translate(${Math.round(left)}px, ${Math.round(top)}px)`;
}

addRenderer("all", renderUnderlay);
addRenderer("aim", renderOverlay);
viewListeners.push(renderTooltip);
