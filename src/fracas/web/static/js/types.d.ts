// Server responses. docs/reference/routes.md lists the routes.

type Square = [x: number, y: number];
type Segment = [number, number, number, number];
type Refusal = { error: string; rule: string | null };

/** Statistics are sent only to the GM and the creature's side. */
interface Creature {
  /** The digest of its token's picture. */
  picture?: string | null;
  name: string;
  side: string | null;
  at: string;
  space: number;
  up: boolean;
  status: "fighting" | "dying" | "surrendered" | "fled" | "arriving";
  arrives?: number | null;
  conditions: string[];
  durations: Record<string, string>;
  hp?: number;
  max_hp?: number;
  hidden?: boolean;
  initiative?: number | null;
  actions?: string[];
  stats?: Record<string, string | number>;
  react?: string;
  temp_hp?: number;
  pools?: Record<string, { left: number; size: number }>;
  uses?: Record<string, number>;
}

interface Question {
  kind: string;
  who: string | null;
  prompt: string;
  options: string[];
  rule: string;
  dice: number[];
  declines: string | null;
  interruptible?: true;
}

type Runs = [x: number, y: number, length: number][];
type Fog = { explored: Runs; in_sight: Runs; revealed?: Runs; hidden?: Runs };

interface State {
  ruleset: string;
  name: string;
  round: number;
  turn: string | null;
  may_act: string[];
  order: string[];
  waiting: string[];
  delayed: string[];
  question: Question | null;
  decided: boolean;
  winner: string | null;
  combatants: Record<string, Creature>;
  marks: { kind: string; at: string; label: string }[];
  zones: { label: string; owner: string | null; squares: string[] }[];
  /** By side, if fog of war is on. A player receives only their side's. */
  fog?: Record<string, Fog>;
  revision: number;
  can_undo: boolean;
  can_redo: boolean;
}

type LogEvent = {
  kind: string;
  rule: string;
  text: string;
  label: string;
  who: string | null;
  house_rules: string[];
  dice: number[];
  dice_sides: number[];
  typed: boolean[];
};
type LogEntry = { number: number; events: LogEvent[]; summary: { text: string } };
type Log = { first: number; entries: LogEntry[] };
/** If `creatures` is null, the seat controls its whole side. */
interface Seat {
  creatures: string[] | null;
  screen: boolean;
  borrowed: boolean;
  types_dice: boolean;
  may_take_back: boolean;
}

type Link = { id: string; url: string; side: string; creatures?: string[]; screen?: boolean };

interface Links {
  public: boolean;
  players_type_dice: boolean;
  address: string;
  addresses: { address: string; adapter: string }[];
  sides: Link[];
  seats: Link[];
}

type Snapshot =
  | { side: string | null; fight: null }
  | {
      side: string | null;
      seat: Seat;
      fight: string;
      state: State;
      layout: string;
      news: Log & { since: number };
      may_type_dice: boolean;
      recoveries?: string[];
    };

type Param = {
  name: string;
  help: string;
  kind: string;
  required: boolean;
  least: number;
  most: number;
  ruling: boolean;
};

interface Verb {
  name: string;
  help: string;
  usage: string;
  rule: string;
  kind: string;
  any_time: boolean;
  least: number;
  most: number;
  creatures: boolean;
  squares: boolean;
  params: Param[];
}

interface Ruleset {
  verbs: Verb[];
  rules: Record<
    string,
    {
      core: boolean;
      house: boolean;
      text: string;
      options: { name: string; value: string; shown: string; text: string }[];
    }
  >;
  warnings: string[];
  gm_verbs: { name: string; usage: string; help: string }[];
  conditions: string[];
  creatures: string[];
  terrain: string[];
}

interface Terrain {
  terrain: string;
  height?: number;
  dark?: boolean;
  fog?: boolean;
  arduous?: boolean;
  cover_ap?: number;
  runs: Runs;
}

type Door = {
  id: string;
  open: boolean;
  window: boolean;
  at: string | null;
  segment: Segment | null;
};
type Board = {
  width: number;
  height: number;
  picture: boolean;
  terrain: Terrain[];
  walls: Segment[];
  doors: Door[];
};

type Form = {
  name: string;
  words: string[];
  choices: Record<string, string[]>;
  refusal: Refusal | null;
};

/** A command without its actor. */
type Action = { verb: string; targets: string[]; params: Record<string, string> };
/** The `label` is the `name` and then the `numbers`. */
type NamedAction = Action & { name: string; numbers: string; label: string; spends: string };
type OptIn = { id: string; label: string; text: string; most: number | null };

interface Choice extends NamedAction {
  group: string;
  rare: boolean;
  aim: "nothing" | "enemy" | "ally" | "creature" | "area" | "path";
  refusal: Refusal | null;
  opt_ins: OptIn[];
}

type RankedAction = NamedAction & { hit: number; damage: number; down: number };
type Options = { verbs: Form[]; choices: Choice[]; reach: string[]; provoking: string[] };
type Reach = { bands: { label: string; cost: string; squares: string[] }[]; risky: string[] };

/** `value` is null if it depends on the dice. */
type Modifier = {
  value: string | null;
  label: string;
  rule: string;
  type: string;
  suppressed: boolean;
};
type Sum = {
  label: string;
  who: string | null;
  rule: string;
  dice: string;
  modifiers: Modifier[];
  total: string | null;
  at_most: number | null;
  varies: boolean;
};

interface TargetOdds {
  hit: number;
  damage: Record<string, number>;
  mean_damage: number;
  down: number;
  conditions: Record<string, number>;
}

interface Odds {
  exact: boolean;
  samples?: number;
  targets: Record<string, TargetOdds>;
  lead: { who: string; text: string; chance: number } | null;
}

interface Preview {
  choice?: Action & Partial<NamedAction>;
  /** Added by the page after the hover delay. */
  ranking?: RankedAction[];
  refusal: Refusal | null;
  afresh?: boolean;
  sums?: Sum[];
  /** Null while being computed. */
  odds?: Odds | null;
  /** Creatures whose reactions count in `odds` but not in `sums`. */
  reacting?: string[];
  area?: string[];
  caught?: string[];
  path?: string[];
  cost?: number;
  risks?: { at: string; by: string }[];
}

/** A click's effect: send the command `text`, send `answer`, or `select` a creature. */
interface Intent {
  text?: string;
  verb?: Verb;
  target?: string;
  select?: string;
  answer?: string;
  /** The current action needs no further target. */
  isComplete?: boolean;
}

type Fact = { label: string; value: string };

interface Character {
  sections: {
    title: string;
    facts: Fact[];
    entries: { name: string; text: string; facts: Fact[] }[];
  }[];
  notes: string;
}

interface Forecast {
  running: boolean;
  fights?: number;
  intervals?: Record<string, [number, number]>;
  error?: string;
  revision?: number;
  result?: {
    wins: Record<string, number>;
    intervals: Record<string, [number, number]>;
    draw: number;
    mean_rounds: number;
    fights: number;
    combatants: Record<string, { down: number }>;
    orders_description: string;
  };
}

interface Listing {
  folder: string;
  limit: number;
  examples: {
    ruleset: string;
    summary: string;
    name: string;
    adventure: boolean;
    map: Board;
    creatures: { side: string | null; at: Square }[];
  }[];
  files: ListedFile[];
}

/** An unreadable file has no `ruleset`. */
interface ListedFile {
  name: string;
  kind: string;
  changed: number;
  title: string;
  ruleset?: string;
  round?: number;
  winner?: string | null;
}

type Child = Node | string | number | null | undefined | false | Child[];
type Attributes = Record<
  string,
  string | number | boolean | null | undefined | ((event: any) => unknown) | ClassList
>;
/** Falsy items are omitted. */
type ClassList = (string | false | null | undefined)[];
type MenuOption = [value: string, label: string];
