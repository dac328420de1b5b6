// Formatting and parsing of squares, commands and probabilities.

/** @param {Square} square */
export const formatSquare = ([x, y]) => `${formatColumn(x)}${y + 1}`;

/** @param {number} x @returns {string} */
export function formatColumn(x) {
  return (x >= 26 ? formatColumn(Math.floor(x / 26) - 1) : "") + String.fromCharCode(65 + (x % 26));
}

/** @param {string} name @returns {Square} */
export function parseSquare(name) {
  const letters = name.replace(/\d/g, "");
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return [column - 1, Number(name.slice(letters.length)) - 1];
}

/** Ids are lowercase, so they never match. @param {string} word */
export const isSquare = (word) => /^[A-Z]+\d+$/.test(word);

/** Quotes `text` as one command word. @param {string} text */
export function quoteWord(text) {
  if (/^[\w.,+/-]+$/.test(text)) return text;
  const [open, close] = ['""', "''", "“”", "‘’"].find((pair) => !text.includes(pair[1])) ?? "“”";
  return open + text.replaceAll(close, '"') + close;
}

/** The `key=value` words for non-empty values. @param {Record<string, string>} values */
export const formatParams = (values) =>
  Object.entries(values).flatMap(([key, value]) => (value ? [`${key}=${quoteWord(value)}`] : []));

/** An id as a label: "pick-up" is "Pick up". @param {string} id */
export const toLabel = (id) =>
  id.replace(/[-_]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** @param {string[]} ids @returns {MenuOption[]} */
export const toOptions = (ids, getLabel = toLabel) => ids.map((id) => [id, getLabel(id)]);

/** Joins the truthy items of `parts`. @param {unknown[]} parts */
export const joinParts = (parts, separator = " · ") => parts.filter(Boolean).join(separator);

/** Only chances 0 and 1 give 0% and 100%. @param {number} chance */
export function formatPercent(chance) {
  if (chance > 0 && chance < 0.0005) return "<0.1%";
  return chance < 1 && chance >= 0.9995 ? ">99.9%" : `${Number((chance * 100).toFixed(1))}%`;
}

/** A token's label: "Bandit 2" is B2, "Mira" is Mi. @param {string} name */
export function getInitials(name) {
  const words = name.match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? ["?"];
  const [first, second = ""] = words[0];
  const last = words[words.length - 1];
  if (words.length === 1) return first.toUpperCase() + second;
  return (first + (/^\d{1,3}$/.test(last) ? last : [...last][0])).toUpperCase();
}

/** @param {Creature} creature */
export const formatStatus = ({ status, arrives }) =>
  ({
    fighting: "",
    dying: "dying",
    surrendered: "has surrendered",
    fled: "has fled",
    arriving: `arrives in round ${arrives}`,
  })[status];
