// The preview card's odds: main outcome, damage and other effects.

import { h } from "./dom.js";
import { app, getCreature, getName } from "./store.js";
import { buildAvatar } from "./tokens.js";
import { formatPercent, toLabel } from "./format.js";
import { buildStat } from "./widgets.js";

const MAX_BARS = 36;

/** Plots damage above 0, binned into at most MAX_BARS bars.
 * @param {TargetOdds} odds @param {number | undefined} hp */
function buildHistogram({ damage }, hp) {
  const values = Object.keys(damage)
    .map(Number)
    .filter((value) => value > 0);
  if (!values.length) return null;
  const min = values.reduce((a, b) => Math.min(a, b));
  const max = values.reduce((a, b) => Math.max(a, b));
  const width = Math.ceil((max - min + 1) / MAX_BARS);
  const bars = Array.from({ length: Math.floor((max - min) / width) + 1 }, () => 0);
  for (const value of values) bars[Math.floor((value - min) / width)] += damage[value];
  const [peak, tickStep] = [Math.max(...bars), Math.ceil(bars.length / (max > 99 ? 7 : 12))];
  const hasLabels = bars.length <= 8;
  const description = `Damage ${min} to ${max}; none ${formatPercent(damage[0] ?? 0)}`;
  const columns = bars.map((chance, index) => {
    const low = min + index * width;
    const title = `${width > 1 ? `${low}–${low + width - 1}` : low} damage: ${formatPercent(chance)}`;
    const label = hasLabels && chance > 0 && h("small", formatPercent(chance));
    const bar = h("i", { style: `height: ${(100 * chance) / peak}%` }, label);
    const tick = h("span", index % tickStep ? "" : low);
    return h("div.bar", { title, class: hp !== undefined && low >= hp && "past" }, bar, tick);
  });
  return h(
    "figure.histogram",
    { role: "img", "aria-label": description },
    h("div.bars", columns),
    h(
      "figcaption",
      h("span", `No damage ${formatPercent(damage[0] ?? 0)}`),
      !hasLabels && h("span", `Tallest bar ${formatPercent(peak)}`),
    ),
  );
}

/** Conditions gained, and ruleset statistics such as life points lost.
 * @param {string} id @param {TargetOdds} odds @param {boolean} showName */
function buildChips(id, odds, showName) {
  const gains = Object.entries(odds.conditions)
    .filter(([name]) => !getCreature(id)?.conditions.includes(name))
    .map(([name, chance]) => [name, formatPercent(chance)]);
  const means = Object.entries(odds)
    .filter(([name, value]) => /^mean_(?!damage$)/.test(name) && value >= 0.05)
    .map(([name, value]) => [name, value.toFixed(1)]);
  return [...gains, ...means].map(([name, value]) =>
    h("span.chip", showName && `${getName(id)}: `, toLabel(name), h("b", value)),
  );
}

/** @param {[string, TargetOdds][]} affected */
function buildTable(affected) {
  const headers = ["", "Hit", "Damage", "Down"].map((name) => h("th", { scope: "col" }, name));
  const rows = affected.map(([id, odds]) => {
    const creature = getCreature(id);
    return h(
      "tr",
      h("th", { scope: "row" }, creature && buildAvatar(creature), getName(id)),
      h("td", formatPercent(odds.hit)),
      h("td", odds.mean_damage.toFixed(1)),
      h("td", formatPercent(odds.down)),
    );
  });
  return h("table", h("tr", headers), rows);
}

/** The server picks the headline statistic, `lead`.
 * @param {Odds} odds @param {string | undefined} target */
export function buildOdds({ lead, targets, exact, samples }, target) {
  const id = lead?.who ?? (target && target in targets ? target : Object.keys(targets)[0]);
  const main = id ? targets[id] : undefined;
  const hasDamage = main && main.mean_damage > 0;
  const affected = Object.entries(targets)
    .filter(([, { hit, mean_damage: damage }]) => hit + damage > 0)
    .sort(([, a], [, b]) => b.hit - a.hit);
  // A second participant that takes no damage needs no table.
  const useTable =
    affected.length > 1 || affected.some(([name, odds]) => name !== id && odds.mean_damage > 0);
  const others = Object.keys(targets).filter((name) => name !== id && !useTable);
  const changes = [
    ...(id && main ? buildChips(id, main, useTable) : []),
    ...others.flatMap((name) => buildChips(name, targets[name], true)),
  ];
  const showName = lead && lead.who !== app.selected && (lead.who !== target || useTable);
  return [
    lead &&
      h(
        "div.figures",
        { key: "figures" },
        buildStat(
          formatPercent(lead.chance),
          showName ? `${getName(lead.who)}: ${lead.text}` : lead.text,
        ),
        hasDamage && buildStat(main.mean_damage.toFixed(1), "mean damage"),
        hasDamage && buildStat(formatPercent(main.down), "goes down"),
      ),
    useTable ? buildTable(affected) : main && buildHistogram(main, getCreature(id)?.hp),
    changes.length > 0 && h("div.chips", { key: "changes" }, changes),
    !exact && h("p.hint", `Too many outcomes to count: estimated from ${samples} tries.`),
  ];
}
