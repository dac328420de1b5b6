// Server responses for forms.

type Path = (string | number)[];
type Offer = {
  id: string;
  name: string;
  text?: string;
  /** The label and default of its rank, if it has one. */
  ranked?: string;
  rank?: number;
  /** The value to add, if not just the name. */
  value?: any;
};

interface Control {
  kind:
    | "number"
    | "text"
    | "name"
    | "lines"
    | "numbers"
    | "flag"
    | "choice"
    | "names"
    | "map"
    | "list"
    | "rows"
    | "record"
    | "either";
  key: string;
  label: string;
  help: string;
  /** A key of FormSchema.offers. */
  offers: string;
  required: boolean;
  /** The default value. */
  usual: any;
  choices?: [any, string][] | null;
  record?: string;
  item?: Control;
  /** For a map: fixed keys and suggested keys. */
  keys?: string[];
  suggested?: string[];
}

type FormSection = {
  title: string;
  of: string;
  fields: Control[];
  record?: string;
  text?: string;
  core?: boolean;
};

interface FormSchema {
  sections: FormSection[];
  records: Record<string, { fields: Control[]; main: string[] }>;
  offers: Record<string, Offer[]>;
  name: Control;
  starters: { name: string; value: object }[];
  can_paste: boolean;
}

type FieldMessage = { path: Path; text: string };
type Validation = {
  errors: FieldMessage[];
  warnings?: FieldMessage[];
  derived?: { label: string; value: string }[] | null;
};
type PasteResult = { combatants: any[]; unread: { line: number; text: string; reason: string }[] };

type LibraryFile = { file: string; creatures: Stock[]; problem: string | null };
type Library = { party: LibraryFile; bestiary: LibraryFile; ready: string[] };

/** `versions` is per library file; `kept_in` names the file that holds the sheet. */
type OpenedSheet = {
  form: FormSchema;
  values: Record<string, any>;
  versions: Record<string, string>;
  kept_in?: string | null;
};
