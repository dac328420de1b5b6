// The preview card: an action's name, cost, risks, odds and confirm button.

import { addTarget, canAddTarget, cancelStep, getIntent, getPreview } from "./targeting.js";
import { buildOdds } from "./odds.js";
import { setAction } from "./current-action.js";
import { buildConfirmButton } from "./confirmation.js";
import { getById, h, render } from "./dom.js";
import { addRenderer, app, getCreature, getName, isGm } from "./store.js";
import { buildSums } from "./breakdown.js";
import { selectCreature, sendAction } from "./sync.js";
import { buildButton, buildIconButton, buildRuleLink, toSentence } from "./widgets.js";
import { formatPercent, isSquare, joinParts, toLabel } from "./format.js";

const MAX_RANKED = 4;

/** The actor's attacks on this target. A click selects one. @param {Preview} preview */
function buildRanking({ ranking = [], choice }) {
  /** @param {RankedAction} attack @param {number} index */
  const buildRow = (attack, index) =>
    buildButton(
      [
        h("span", `${index + 1}. ${attack.name}`),
        h("span", formatPercent(attack.hit)),
        h("b", attack.damage.toFixed(1)),
      ],
      () => setAction(attack),
      {
        class: "ranked",
        title: `${attack.label} (${attack.spends})`,
        "aria-current": attack.label === choice?.label,
      },
    );
  if (ranking.every((attack) => attack.label === choice?.label)) return null;
  const headers = ["Its best attacks on this target", "Hit", "HP lost"].map((text) =>
    h("span", text),
  );
  const title = "The mean hit points that enemies lose, less any that allies lose";
  const rows = ranking.slice(0, MAX_RANKED).map(buildRow);
  return h("div.ranking", { key: "ranking" }, h("p.ranked.hint", { title }, headers), rows);
}

/** @param {Preview} preview @param {Intent} intent */
function buildDetails(preview, intent) {
  const { refusal, odds, sums = [], area = [], caught = [], risks = [], reacting = [] } = preview;
  if (refusal)
    return [
      h("p.problem", toSentence(refusal.error), " ", buildRuleLink(refusal.rule)),
      buildRanking(preview),
    ];
  const threats = risks.map(({ by, at }) => `${getName(by)} at ${at}`);
  const defenders = reacting.filter((id) => !risks.some(({ by }) => by === id)).map(getName);
  return [
    risks.length > 0 && h("p.problem", `May be attacked on the way by ${threats.join(", ")}.`),
    area.length > 0 &&
      !caught.some((id) => odds?.targets[id]) &&
      h("p", `Catches ${caught.map(getName).join(", ") || "nobody"}.`),
    odds && buildOdds(odds, intent.target),
    odds === null && h("p.hint", "Counting the outcomes…", h("progress")),
    buildSums(sums),
    odds &&
      defenders.length > 0 &&
      h("p.hint", { key: "reacting" }, `The odds allow for a reaction by ${defenders.join(", ")}.`),
    preview.afresh && h("p.hint", { key: "afresh" }, "As if its turn had just begun."),
    buildRanking(preview),
  ];
}

/** @param {Intent} intent @param {Preview | null} preview */
function buildFooter(intent, preview) {
  const { text = "", verb, target = "" } = intent;
  const force = Boolean(preview?.refusal?.rule);
  const blocked = !isGm() && Boolean(preview?.refusal || preview?.afresh);
  const name = preview?.choice?.name;
  const label = force ? "Allow anyway" : `Confirm${name ? `: ${name}` : ""}`;
  return h(
    "footer",
    getCreature(target) &&
      isGm() &&
      buildButton("Select", () => selectCreature(target), {
        key: "select",
        title: `Select ${getName(target)}`,
      }),
    canAddTarget(intent) &&
      !blocked &&
      buildButton(verb?.kind === "move" ? "Add waypoint" : "Add target", () => addTarget(intent), {
        key: "add",
      }),
    !blocked &&
      buildConfirmButton(label, () => sendAction(text, force), { key: "go", disabled: !preview }),
  );
}

/** @param {Preview} preview */
function buildHeading({ choice, cost }) {
  const targets = choice?.targets.filter((word) => getCreature(word) || isSquare(word)) ?? [];
  const distance = cost ? `${cost} square${cost === 1 ? "" : "s"}` : "";
  const numbers = !choice?.spends?.includes(choice.numbers ?? "") && choice?.numbers;
  return h(
    "div.grow",
    h(
      "h2",
      choice?.name ?? toLabel(choice?.verb ?? "not allowed"),
      targets.length > 0 && h("span", ` → ${targets.map(getName).join(", ")}`),
    ),
    h("p.hint", joinParts([numbers, distance, choice?.spends])),
  );
}

addRenderer("aim", () => {
  const [card, intent, current] = [getById("card"), getIntent(), getPreview()];
  const pinned = Boolean(app.pinned && intent.text);
  // Keep the previous preview, dimmed, while loading, to avoid flicker.
  const preview = current ?? (card.hidden ? null : (app.preview?.data ?? null));
  const { refusal, sums, risks, area, odds } = preview ?? {};
  const hasContent =
    refusal || [sums, risks, area, Object.keys(odds?.targets ?? {})].some((list) => list?.length);
  card.hidden = !intent.text || !(hasContent || pinned);
  card.className = joinParts(
    [pinned && "pinned", intent.isComplete && "whole", !current && "stale"],
    " ",
  );
  if (card.hidden) return;
  render(
    card,
    h(
      "header",
      preview ? buildHeading(preview) : h("div.grow"),
      pinned && buildIconButton("close", "Cancel", cancelStep),
    ),
    h("div.details", preview && buildDetails(preview, intent)),
    pinned && buildFooter(intent, current),
  );
});
