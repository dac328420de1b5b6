// Compound controls: records, rows, name lists and number tables.

import { h } from "../dom.js";
import { buildButton, buildIcon, buildIconButton } from "../widgets.js";
import { toLabel } from "../format.js";
import { toKey } from "./model.js";
import { buildGroup, buildMessages, buildScalar, focusField, listOffers } from "./inputs.js";
import { buildAddButton, buildPicker } from "./picker.js";
import { formatRecord, getRecordName } from "./summary.js";

/** @typedef {import("./model.js").FormModel} FormModel */
/** @typedef {(model: FormModel, control: Control, path: Path) => Child} Builder */

/** @type {Builder} */
export function buildControl(model, control, path) {
  const builders = {
    record: buildRecord,
    either: buildEither,
    rows: buildRows,
    names: buildNames,
    map: buildMap,
    list: buildList,
  };
  return (Reflect.get(builders, control.kind) ?? buildScalar)(model, control, path);
}

/** @param {FormModel} model @param {string} name @param {Path} path */
function buildRemoveButton(model, name, path) {
  const removeValue = () => (model.removeValue(path), focusField(path.slice(0, -1)));
  return buildIconButton("close", `Remove ${name}`, removeValue, { class: "quiet remove" });
}

/** Displays and focuses an empty field. @param {FormModel} model @param {Path} path */
function showField(model, path) {
  model.shown.add(toKey(path));
  model.requestRender();
  focusField(path);
}

/** A picker item that adds the typed text. @param {string} typed @returns {Offer[]} */
const toTypedItems = (typed) => (typed ? [{ id: typed, name: `Add “${typed}”` }] : []);

/** Returns the new item's path.
 * @param {FormModel} model @param {Control} control @param {Path} path @param {any} item */
function appendItem(model, control, path, item) {
  const items = [...(model.getValue(path) ?? control.usual ?? []), item];
  model.setValue(path, items);
  return [...path, items.length - 1];
}

/** Also expands and focuses the record. @type {typeof appendItem} */
function appendRecord(model, control, path, item) {
  model.open.add(item);
  const added = appendItem(model, control, path, item);
  focusField(added);
  return added;
}

/** The main fields, those with a value, and a picker for the rest.
 * @param {FormModel} model @param {{ label: string, record?: string }} owner @param {Path} path */
export function buildFields(model, owner, path) {
  const { fields, main } = model.form.records[owner.record ?? ""];
  const isShown = (/** @type {Control} */ { key, usual: defaultValue }) => {
    const value = model.getValue([...path, key]);
    const isSet =
      value instanceof Object
        ? Object.keys(value).length > 0 || defaultValue === null
        : value !== undefined && value !== defaultValue;
    if (isSet) model.shown.add(toKey([...path, key]));
    return model.shown.has(toKey([...path, key]));
  };
  const mainFields = main.flatMap((key) => fields.filter((field) => field.key === key));
  const shown = [
    ...mainFields,
    ...fields.filter((field) => !main.includes(field.key) && isShown(field)),
  ];
  const hidden = fields.filter((field) => !shown.includes(field));
  return h(
    "div.entries",
    shown.map((field) => buildControl(model, field, [...path, field.key])),
    hidden.length > 0 &&
      buildPicker(model, [...path, ""], {
        label: shown.length ? "More" : "Choose",
        description: `More for ${owner.label}`,
        offers: () => hidden.map(({ key, label, help }) => ({ id: key, name: label, text: help })),
        selectItem: ({ id }) => showField(model, [...path, id]),
      }),
  );
}

/** @type {Builder} */
function buildRecord(model, control, path) {
  const isOptional = control.usual === null && !control.required;
  if (isOptional && !model.getValue(path)) {
    const addRecord = () => (model.setValue(path, {}), focusField(path));
    const attributes = { title: control.help, key: toKey(path), "data-path": toKey(path) };
    return buildAddButton(control.label, `Add: ${control.label}`, addRecord, attributes);
  }
  const fields = buildFields(model, control, path);
  return buildGroup(
    model,
    control,
    path,
    isOptional ? h("div.boxed", fields, buildRemoveButton(model, control.label, path)) : fields,
  );
}

/** One number, or one for each field of a record. @type {Builder} */
function buildEither(model, control, path) {
  const value = model.getValue(path) ?? control.usual;
  const keys = model.form.records[control.record ?? ""].fields.map(({ key }) => key);
  const isSplit = value instanceof Object;
  const convertValue = () =>
    isSplit ? value[keys[0]] : Object.fromEntries(keys.map((key) => [key, value]));
  const swap = buildButton(
    isSplit ? "One for all" : "One for each",
    () => (model.replaceValue(path, convertValue()), focusField(path)),
    { class: "add" },
  );
  return isSplit
    ? buildGroup(model, control, path, buildFields(model, control, path), swap)
    : [buildScalar(model, { ...control, kind: "number" }, path), swap];
}

/** A record in a list, collapsible if it has an id. @type {Builder} */
function buildRow(model, control, path) {
  const value = model.getValue(path);
  const isNamed = model.form.records[control.record ?? ""].fields.some(({ key }) => key === "id");
  const attributes = { key: toKey(path), "data-path": toKey(path) };
  if (!isNamed)
    return h(
      "div.boxed",
      attributes,
      buildFields(model, control, path),
      buildRemoveButton(model, `from ${control.label}`, path),
      buildMessages(model, path),
    );
  const isOpen = model.open.has(value);
  const toggleRow = () => (model.open[isOpen ? "delete" : "add"](value), model.requestRender());
  const name = getRecordName(value);
  const summary = h("small", formatRecord(model.form, control.record, value));
  const toggleButton = buildButton(
    [buildIcon(isOpen ? "up" : "down"), h("b", name), summary],
    toggleRow,
    { "aria-expanded": isOpen, "aria-label": name },
  );
  return h(
    "div.folding",
    { ...attributes, role: "group", "aria-label": name },
    h("div.line", toggleButton, buildRemoveButton(model, name, path)),
    isOpen && buildFields(model, control, path),
    buildMessages(model, path),
  );
}

/** @type {Builder} */
function buildRows(model, control, path) {
  /** @type {any[]} */
  const items = model.getValue(path) ?? [];
  const description = `Add to ${control.label}`;
  const addButton = control.offers
    ? buildPicker(model, path, {
        label: "Add",
        description,
        offers: () =>
          listOffers(model, control)
            .filter(({ id }) => !items.some((item) => item.id === id))
            .map((item) => ({
              ...item,
              text: formatRecord(model.form, control.record, item.value),
            })),
        listCustom: (id) => [{ id, name: id ? `Make your own “${id}”` : "Make your own" }],
        selectItem: ({ id, value }) =>
          value
            ? appendItem(model, control, path, structuredClone(value))
            : appendRecord(model, control, path, id ? { id } : {}),
      })
    : buildAddButton(items.length ? "Add another" : "Add", description, () =>
        appendRecord(model, control, path, {}),
      );
  const rows = items.map((_, index) => buildRow(model, control, [...path, index]));
  return buildGroup(model, control, path, rows, addButton);
}

/** A name list's item, with its optional text and rank.
 * @param {FormModel} model @param {Control} control @param {Path} path @param {string[]} names */
function buildName(model, control, path, names) {
  const [index, offers] = [Number(path[path.length - 1]), listOffers(model, control)];
  const [, stem, rank] = /^(.+?)-(\d+)$/.exec(names[index]) ?? [];
  const exact = offers.find(({ id }) => id === names[index]);
  const offer = exact ?? offers.find(({ id }) => id === stem);
  const name = offer?.name ?? toLabel(names[index]);
  const parent = path.slice(0, -1);
  const otherNames = names.filter((_, otherIndex) => otherIndex !== index);
  const removeName = () => (model.replaceValue(parent, otherNames), focusField(parent));
  return h(
    "div.named",
    { key: `${model.version} ${index}`, class: offer?.text && "told" },
    h("b", name),
    offer &&
      (offer.ranked || !exact) &&
      h("input", {
        type: "number",
        min: 0,
        value: exact ? offer.rank : rank,
        title: offer.ranked || "Rank",
        "aria-label": `${name}: ${offer.ranked || "Rank"}`,
        oninput: ({ target }) =>
          model.setValue(
            path,
            /^\d+$/.test(target.value) ? `${offer.id}-${target.value}` : offer.id,
          ),
      }),
    offer?.text && h("small", offer.text),
    buildIconButton("close", `Remove ${name}`, removeName, { class: "quiet remove" }),
  );
}

/** With `control.record`, the list also accepts custom abilities. @type {Builder} */
function buildNames(model, control, path) {
  /** @type {any[]} */
  const items = model.getValue(path) ?? control.usual ?? [];
  /** @param {string} id @returns {Offer[]} */
  const listTemplates = (id) =>
    model.form.starters.map(({ name, value }) => ({
      id,
      name: `Your own: ${name.toLowerCase()}`,
      value: { ...(id && { id }), ...value },
    }));
  const rows = items.map((item, index) =>
    item instanceof Object
      ? buildRow(model, control, [...path, index])
      : buildName(model, control, [...path, index], items),
  );
  const addButton = buildPicker(model, path, {
    label: "Add",
    description: `Add to ${control.label}`,
    offers: () =>
      listOffers(model, control).filter(
        ({ id }) => !items.some((item) => (item.id ?? item) === id),
      ),
    listCustom: (typed) => [
      ...(control.record ? listTemplates(typed) : []),
      ...toTypedItems(typed),
    ],
    selectItem: ({ id, value }) =>
      value
        ? appendRecord(model, control, path, structuredClone(value))
        : appendItem(model, control, path, id),
  });
  return buildGroup(model, control, path, h("div.names", rows, addButton));
}

/** @type {Builder} */
function buildMap(model, control, path) {
  const fixed = control.keys ?? [];
  /** Keys stay listed while their inputs are empty. @type {string[]} */
  const emptied = [...model.shown]
    .map((json) => JSON.parse(json))
    .filter((fieldPath) => toKey(fieldPath.slice(0, -1)) === toKey(path))
    .map((fieldPath) => fieldPath.pop());
  const allKeys = [...new Set([...fixed, ...emptied, ...Object.keys(model.getValue(path) ?? {})])];
  const offers = listOffers(model, { ...control, choices: null });
  /** @param {string} key */
  function buildEntry(key) {
    const label = offers.find(({ id }) => id === key)?.name ?? toLabel(key);
    const item = {
      ...control,
      choices: null,
      suggested: undefined,
      ...control.item,
      key,
      label,
      offers: "",
      usual: null,
    };
    const itemPath = [...path, key];
    model.shown.add(toKey(itemPath));
    if (item.kind !== "number") return buildControl(model, item, itemPath);
    const removeButton = !fixed.includes(key) && buildRemoveButton(model, label, itemPath);
    return buildScalar(model, item, itemPath, removeButton);
  }
  const addButton = buildPicker(model, path, {
    label: "Add",
    description: `Add to ${control.label}`,
    offers: () => offers.filter(({ id }) => !allKeys.includes(id)),
    listCustom: toTypedItems,
    selectItem: ({ id }) => showField(model, [...path, id]),
  });
  const isClosed = fixed.length > 0 && !control.offers;
  const entries = h("div.entries", allKeys.map(buildEntry), !isClosed && addButton);
  return buildGroup(model, control, path, entries);
}

/** @type {Builder} */
function buildList(model, control, path) {
  /** @type {any[]} */
  const items = model.getValue(path) ?? [];
  const entries = items.map((_, index) => {
    const item = { ...control, ...control.item, label: `${index + 1}`, offers: "", usual: null };
    const remove = buildRemoveButton(model, `${index + 1} from ${control.label}`, [...path, index]);
    return h("div.listed", { key: index }, buildControl(model, item, [...path, index]), remove);
  });
  const addItem = () => focusField(appendItem(model, control, path, null));
  const addButton = buildAddButton("Add", `Add to ${control.label}`, addItem);
  return buildGroup(model, control, path, h("div.entries", entries, addButton));
}
