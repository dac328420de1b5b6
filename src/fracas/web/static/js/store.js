// The page's state. Call `notifyChange()` after a mutation to render it.

import { loadSetting } from "./storage.js";
import { isOccupying } from "./geometry.js";

export const app = {
  /** The player's side; null for the GM. @type {string | null} */
  side: null,
  /** @type {Seat} */
  seat: {
    creatures: null,
    screen: false,
    borrowed: false,
    types_dice: false,
    may_take_back: false,
  },
  /** @type {string | null} */ fight: null,
  /** @type {State | null} */ state: null,
  /** @type {Ruleset | null} */ ruleset: null,
  /** @type {Board | null} */ board: null,
  /** @type {Log} */ log: { first: 0, entries: [] },
  /** In order of appearance, which sets colour and shape. @type {string[]} */
  sides: [],
  /** Set while the preparation page is displayed. @type {Draft | null} */
  draft: null,
  busy: false,
  mayTypeDice: true,
  typeDice: loadSetting("dice") === "typed",
  /** @type {(Refusal & { retry?: () => void, confirm?: () => void }) | null} */ toast: null,

  /** @type {string | null} */ selected: null,
  /** What the selected creature can do. @type {Options | null} */ options: null,
  /** Null infers a move or basic attack from the target. @type {string | null} */ verb: null,
  /** @type {Record<string, string>} */ params: {},
  /** Targets or waypoints chosen so far. @type {string[]} */ targets: [],
  /** A click selected the actor or verb, so the next may act. */ armed: false,
  /** @type {Square | null} */ cursor: null,
  /** @type {Square | null} */ pinned: null,
  /** The command of the hovered or focused button. @type {string | null} */ hoveredText: null,
  /** @type {{ text: string, data: Preview } | null} */ preview: null,

  tool: "play",
  /** The inputs of the paint tool and the add tool. @type {Record<string, string>} */
  brush: { terrain: "wall" },
  /** @type {Record<string, string>} */ newCreature: {},
  /** @type {string[]} */ stroke: [],
  /** @type {{ id: string, to: Square } | null} */ dragged: null,
};

/** @type {Record<"all" | "aim", (() => void)[]>} */
const renderers = { all: [], aim: [] };

/** "aim" renderers also run on pointer movement.
 * @param {"all" | "aim"} scope @param {() => void} renderer */
export const addRenderer = (scope, renderer) => renderers[scope].push(renderer);

/** @param {"all" | "aim"} scope */
export function notifyChange(scope = "all") {
  for (const renderer of scope === "all" ? [...renderers.all, ...renderers.aim] : renderers.aim)
    renderer();
}

export const isGm = () => app.side === null;

/** @param {string | null | undefined} id @returns {Creature | undefined} */
export function getCreature(id) {
  const byId = app.state?.combatants ?? {};
  return id && Object.hasOwn(byId, id) ? byId[id] : undefined;
}

export const listCreatures = () => Object.entries(app.state?.combatants ?? {});

/** @param {string} id */
export const getName = (id) => getCreature(id)?.name ?? id;

/** Whether this seat controls the creature. @param {string | null} id */
export function isControlled(id) {
  const side = getCreature(id)?.side;
  const inSeat = app.seat.creatures?.includes(id ?? "") ?? true;
  return Boolean(side) && (isGm() || (side === app.side && inSeat));
}

/** Whether an open question suspends targeting. Waiting for another side does not. */
export const isSuspended = () =>
  Boolean(app.state?.question && app.state.question.kind !== "waiting");

/** @param {string | null} id */
export const canAct = (id) => isControlled(id) && Boolean(app.state?.may_act.includes(id ?? ""));

export const findOwnActor = () =>
  [app.state?.turn ?? null, ...(app.state?.may_act ?? [])].find(canAct) ?? null;

export const listTokens = () =>
  listCreatures().filter(([, creature]) => creature.status !== "fled");

/** Stacking depth on a square: up 0, down 1, arriving 2. @param {Creature} creature */
export const getDepth = (creature) => (creature.status === "arriving" ? 2 : Number(!creature.up));

/** The id of the topmost creature on a square. @param {Square} square */
export function findCreatureAt(square) {
  const occupants = listTokens().filter(([, creature]) => isOccupying(creature, square));
  return occupants.sort(([, a], [, b]) => getDepth(a) - getDepth(b))[0]?.[0] ?? null;
}

/** @param {string | null} side */
export const getSideClass = (side) =>
  side ? `side-${Math.max(0, (app.draft ?? app).sides.indexOf(side)) % 6}` : "side-none";
