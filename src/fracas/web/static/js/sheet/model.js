// A form's state: values, expanded parts and server validation.

import { toRefusal } from "../api.js";

const DEBOUNCE_MS = 200;

/** @param {Path} path */
export const toKey = (path) => JSON.stringify(path);

export class FormModel {
  /** @type {Validation} */ validation = { errors: [] };
  /** The last valid derived statistics. @type {Validation["derived"]} */ derived = null;
  /** Expanded rows. @type {WeakSet<object>} */ open = new WeakSet();
  /** Fields displayed even if empty. @type {Set<string>} */ shown = new Set();
  /** The open picker's key and search text. */ picker = { at: "", typed: "" };
  /** Incremented to recreate controls whose values were replaced. */ version = 0;
  /** Errors on empty fields are hidden until the first Save. */ submitted = false;
  /** Messages attached to a field in the last render. @type {Set<FieldMessage>} */ placed =
    new Set();
  requestRender = () => {};
  #requestId = 0;
  #timer = 0;

  /** @param {FormSchema} form @param {Record<string, any>} values @param {(values: any) => Promise<Validation>} validateValues */
  constructor(form, values, validateValues) {
    this.form = form;
    this.values = values;
    this.validateValues = validateValues;
    this.saved = JSON.stringify(values);
  }

  get isDirty() {
    return JSON.stringify(this.values) !== this.saved;
  }

  /** @param {Path} path @returns {any} */
  getValue(path) {
    return path.reduce(
      (value, key) => (value && Object.hasOwn(value, key) ? value[key] : undefined),
      this.values,
    );
  }

  /** `undefined` deletes the value. @param {Path} path @param {unknown} value */
  setValue(path, value) {
    const [parentPath, last] = [path.slice(0, -1), path[path.length - 1]];
    if (typeof this.getValue(parentPath) !== "object" || this.getValue(parentPath) === null)
      this.setValue(parentPath, {});
    const parent = this.getValue(parentPath);
    if (value !== undefined || Array.isArray(parent)) parent[last] = value ?? null;
    else delete parent[last];
    this.handleChange();
  }

  /** Like setValue, but recreates the controls. @param {Path} path @param {unknown} value */
  replaceValue(path, value) {
    this.version++;
    this.setValue(path, value);
  }

  /** Removes a field or a list item. @param {Path} path */
  removeValue(path) {
    const parentPath = path.slice(0, -1);
    const parent = this.getValue(parentPath);
    const prefix = toKey(Array.isArray(parent) ? parentPath : path).slice(0, -1);
    this.shown = new Set(
      [...this.shown].filter((key) => key !== toKey(path) && !key.startsWith(`${prefix},`)),
    );
    this.validation = { errors: [] }; // Error paths hold row indices, which may have shifted.
    if (Array.isArray(parent))
      this.replaceValue(
        parentPath,
        parent.filter((_, index) => index !== path[path.length - 1]),
      );
    else this.replaceValue(path, undefined);
  }

  handleChange() {
    clearTimeout(this.#timer);
    this.#requestId++;
    this.#timer = setTimeout(() => this.checkValues(), DEBOUNCE_MS);
    this.requestRender();
  }

  /** Returns whether the values are valid. Stale responses are not displayed. */
  async checkValues() {
    clearTimeout(this.#timer);
    const id = ++this.#requestId;
    /** @type {Validation} */
    const validation = await this.validateValues(this.values).catch((error) => ({
      errors: [{ path: [], text: toRefusal(error).error }],
    }));
    if (id === this.#requestId) {
      this.validation = validation;
      this.derived = validation.derived ?? this.derived;
      for (const { path } of this.errors) this.#expandPath(path);
      this.requestRender();
    }
    return validation.errors.length === 0;
  }

  /** @param {Path} path */
  #expandPath(path) {
    path.forEach((_, index) => {
      const parentPath = path.slice(0, index + 1);
      if (this.getValue(parentPath) instanceof Object) this.open.add(this.getValue(parentPath));
      this.shown.add(toKey(parentPath));
    });
  }

  get errors() {
    const isUnfinished = (/** @type {Path} */ path) => {
      const value = this.getValue(path);
      return !value || (typeof value === "object" && Object.keys(value).length === 0);
    };
    return this.validation.errors.filter(
      ({ path }) => this.submitted || this.getValue(path) === 0 || !isUnfinished(path),
    );
  }

  /** Claims the messages at or under `path` that no inner field has claimed. @param {Path} path */
  takeMessages(path) {
    /** @param {FieldMessage[]} messages */
    const takeTexts = (messages) =>
      messages
        .filter(
          (message) => !this.placed.has(message) && path.every((key, i) => message.path[i] === key),
        )
        .map((message) => (this.placed.add(message), message.text));
    return { errors: takeTexts(this.errors), warnings: takeTexts(this.validation.warnings ?? []) };
  }
}
