// Server responses for a draft.

/** `entry` is the creature's entry in the encounter file. */
interface DraftCreature {
  id: string;
  name: string;
  side: string | null;
  at: string;
  space: number;
  hp: number;
  hp_left: number;
  hidden: boolean;
  picture: string | null;
  /** Its name without any number. */
  kind: string;
  arrives: number | null;
  flees: string | null;
  surrenders: string | null;
  entry: Record<string, unknown>;
}

/** In pixels of the picture. */
type Grid = { square: number; left: number; top: number };
type Stock = { id: string; name: string | null; hp: number | null; weapons: string[] };
type Edit = { do: string } & Record<string, unknown>;

interface Draft {
  id: string;
  revision: number;
  name: string;
  ruleset: string;
  file: string | null;
  unsaved: boolean;
  can_undo: boolean;
  can_redo: boolean;
  map: Board;
  ground: {
    file?: string;
    picture?: string;
    grid?: number | (Partial<Grid> & { square: number });
    imported: boolean;
    version: string;
  };
  zones: { label: string; squares: string[] }[];
  warnings: string[];
  terrain: string[];
  sides: string[];
  surprised: string[];
  carry: { side: string; rest: boolean; title: string; problem?: string } | null;
  creatures: DraftCreature[];
  stock: Stock[];
  /** The encounter's other keys, such as `options` and `define`. */
  data: Record<string, any>;
  /** In a save response: why the file was not overwritten. */
  obstacle?: "changed" | "comments" | null;
}

interface Difficulty {
  asked: number;
  running: boolean;
  error?: string;
  fights?: number;
  interval?: number[];
  trying?: number;
  number?: number;
  edits?: Edit[];
  result?: {
    side: string;
    level: string;
    win: number;
    interval: number[];
    any_down: number;
    stalemate?: number;
    orders_description: string;
    mean_rounds: number;
    fights: number;
  };
}

type TrashEntry = { id: string; title: string; kind: string; deleted: number };
type DraftInfo = {
  id: string;
  file: string | null;
  title: string;
  ruleset: string;
  changed: number;
};
