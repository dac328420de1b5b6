// The log: a summary per action, which expands to its rolls and rules.

import { getById, h, isTouchScreen, render } from "./dom.js";
import { addRenderer, app, getName } from "./store.js";
import { loadEarlierLog } from "./sync.js";
import { buildButton, buildRuleLink, showRule } from "./widgets.js";
import { toLabel } from "./format.js";

/** A turn heading, or an action with its events.
 * @typedef {{ key: string, lines: LogEvent[], summary: string }} LogGroup */

const MAX_FACES = 12;

/** An action suspended by a question continues in the next entry. @param {LogEntry[]} entries */
function groupEvents(entries) {
  /** @type {LogGroup[]} */
  const groups = [];
  for (const { number, events, summary } of entries) {
    /** @type {LogGroup | undefined} */
    let actionGroup;
    events.forEach((line, index) => {
      let last = groups.at(-1);
      const startsGroup = line.kind === "turn" || (line.kind === "action" && !actionGroup);
      if (!last || startsGroup || last.lines[0].kind === "turn")
        groups.push((last = { key: `${number} ${index}`, lines: [], summary: "" }));
      last.lines.push(line);
      if (line.kind !== "turn") actionGroup ??= last;
    });
    if (actionGroup && summary.text)
      actionGroup.summary = `${actionGroup.summary} ${summary.text}`.trim();
  }
  return groups;
}

/** @param {LogEvent} line */
const buildFaces = ({ dice, dice_sides: sides, typed }) =>
  dice.length > 0 &&
  dice.length <= MAX_FACES &&
  h(
    "span.faces",
    { "aria-hidden": true },
    dice.map((face, index) =>
      h("span.face", { title: `d${sides[index]}`, class: typed[index] && "typed" }, face),
    ),
  );

/** The label opens the rule. The rule id is omitted if the previous line has the same.
 * @param {LogEvent} line @param {number} index @param {LogEvent[]} lines */
function buildLine(line, index, lines) {
  const { kind, text, label, rule, who, house_rules } = line;
  if (kind === "action") return h("p.deed", text, " ", buildRuleLink(rule));
  const isRepeat = lines[index - 1]?.rule === rule;
  return h(
    "p.line",
    { title: who && getName(who) },
    buildButton(label, () => showRule(rule), { class: "rule label", title: rule, tabindex: -1 }),
    h(
      "span",
      buildFaces(line),
      text,
      " ",
      !isRepeat && buildRuleLink(rule),
      house_rules.filter((id) => isRepeat || id !== rule).map(buildRuleLink),
    ),
  );
}

/** @param {LogGroup} group */
function summarizeGroup({ summary, lines: [first, ...details] }) {
  const last = details.at(-1);
  if (summary) return summary;
  if (first.kind !== "action") return toLabel(first.label);
  return first.rule === "gm.ruling" && last ? `${first.text}. ${last.text}` : first.text;
}

/** Groups that the user toggled. By default only the newest action is expanded, and none on a touch
 * screen.
 * @type {Map<string, boolean>} */
const expanded = new Map();

/** @param {LogGroup} group @param {boolean} newest */
function buildGroup(group, newest) {
  const { key, lines, summary } = group;
  if (lines[0].kind === "turn") return h("h3.turn", { key }, lines[0].text);
  if (!summary && lines.length < (lines[0].kind === "action" ? 2 : 3))
    return h("div.entry", { key }, lines.map(buildLine));
  const title = summarizeGroup(group);
  const handleClick = (/** @type {{ currentTarget: HTMLElement }} */ { currentTarget }) =>
    void expanded.set(key, !currentTarget.parentElement?.hasAttribute("open"));
  return h(
    "details.entry",
    { key, open: expanded.get(key) ?? (newest && !isTouchScreen()) },
    h("summary", { onclick: handleClick, class: summary && "summary" }, title),
    lines.map((line, index) =>
      buildLine(line.text === title ? { ...line, text: "" } : line, index, lines),
    ),
  );
}

const panel = getById("log");
/** @type {Log | null} */
let renderedLog = null;
let autoScroll = true;

const scrollToEnd = () => autoScroll && panel.scrollTo(0, panel.scrollHeight);

addRenderer("all", () => {
  const { log } = app;
  if (log === renderedLog) return;
  autoScroll ||=
    log.entries.at(-1) !== renderedLog?.entries.at(-1) && log.first >= (renderedLog?.first ?? 0);
  renderedLog = log;
  const groups = groupEvents(log.entries);
  const newest = groups
    .filter(({ lines, summary }) => summary || lines[0].kind === "action")
    .at(-1);
  // Shown over the map on screens too small for the log.
  render(getById("latest"), newest && summarizeGroup(newest));
  render(
    panel,
    log.first > 0 && buildButton("Earlier…", loadEarlierLog, { class: "quiet" }),
    groups.map((group) => buildGroup(group, group === newest)),
  );
  scrollToEnd();
});

// Stay at the end when the preview resizes the log, unless the user scrolled up.
let height = 0;
panel.onscroll = () => {
  if (height === panel.clientHeight)
    autoScroll = panel.scrollHeight - panel.scrollTop - height < 30;
};
new ResizeObserver(() => {
  height = panel.clientHeight;
  scrollToEnd();
}).observe(panel);
