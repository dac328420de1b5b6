// One-line record summaries for collapsed rows and pickers.

import { toLabel } from "../format.js";

/** @param {unknown} value */
const toWords = (value) => String(value).replace(/([a-z]{2})-(?=[a-z\d])/g, "$1 ");

/** @param {FormSchema} form @param {Control} control @param {any} value @returns {string} */
function formatField(form, { label, record, kind, key, offers }, value) {
  if (value === null || value === false || value.length === 0) return "";
  const name = label === label.toUpperCase() ? label : label.toLowerCase();
  if (value === true) return name;
  if (kind === "rows")
    return value
      .map((/** @type {any} */ item) => formatRecord(form, record, item, ", "))
      .join("; ");
  if (kind === "record") return `${name} ${formatRecord(form, record, value, ", ")}`;
  if (Array.isArray(value))
    return `${key === "traits" ? "" : name} ${value.map(toWords).join(", ")}`.trim();
  if (typeof value === "object")
    return `${name} ${Object.entries(value).flat().map(toWords).join(" ")}`;
  const offer = form.offers[offers]?.find(({ id }) => id === value);
  if (offer) return `${name} ${offer.name.toLowerCase()}`;
  return key === "kind" ? toWords(value) : `${name} ${toWords(value)}`;
}

/** @param {FormSchema} form @param {string | undefined} record @param {any} value @returns {string} */
export function formatRecord(form, record, value, separator = " · ") {
  if (value.text) return value.text;
  return form.records[record ?? ""].fields
    .filter(({ key }) => key !== "id" && value[key] !== undefined)
    .map((control) => formatField(form, control, value[control.key]))
    .filter(Boolean)
    .join(separator);
}

/** @param {any} value */
export const getRecordName = (value) => toLabel(String(value.id ?? "")) || "Unnamed";
