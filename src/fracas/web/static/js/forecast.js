// The win forecast, simulated in the server's workers while play continues.

import { fetchJson, getJson, postJson, sleep } from "./api.js";
import { getById, h, render } from "./dom.js";
import { addRenderer, app, getCreature, getName, getSideClass } from "./store.js";
import { tryRequest } from "./sync.js";
import { buildSideMark } from "./tokens.js";
import { buildButton, buildIconButton, toSentence } from "./widgets.js";
import { formatPercent, toLabel } from "./format.js";
import {
  NO_RATE,
  buildIntervalBar,
  formatFightCount,
  formatInterval,
  formatRate,
} from "./estimate.js";

/** @type {Forecast | null} */
let forecast = null;
/** Incremented to cancel the previous run's polling. */
let runId = 0;
/** @type {string | null} */
let fight = null;

export async function startForecast() {
  const id = ++runId;
  fight = app.fight;
  let status = await tryRequest(() => postJson("forecast"));
  while (id === runId) {
    forecast = status;
    renderForecast();
    if (!forecast?.running) return;
    await sleep(300);
    status = await tryRequest(() => getJson("forecast"));
  }
}

function closeForecast() {
  if (forecast?.running) void tryRequest(() => fetchJson("forecast", { method: "DELETE" }));
  [forecast, runId] = [null, runId + 1];
  renderForecast();
}

/** @param {Forecast} forecast */
const buildSideRows = ({ intervals, result }) =>
  Object.entries(result?.intervals ?? intervals ?? {}).map(([side, interval]) =>
    h(
      "div.win",
      { class: getSideClass(side) },
      buildSideMark(side),
      h("span", toLabel(side)),
      buildIntervalBar(interval, result?.wins[side]),
      result ? h("b", formatRate(result.wins[side])) : h("span.pending", NO_RATE),
      h("small", formatInterval(interval)),
    ),
  );

/** @param {Forecast} forecast */
function buildDetails({ fights, result }) {
  if (!result)
    return h(
      "p.hint",
      fights ? `Too early to say: ${formatFightCount(fights)} so far.` : "Trying out tactics…",
    );
  const { draw, mean_rounds: rounds, combatants } = result;
  const risks = Object.entries(combatants)
    .filter(([id, { down }]) => getCreature(id)?.up && down > 0)
    .sort(([, a], [, b]) => b.down - a.down)
    .slice(0, 3)
    .map(([id, { down }]) => `${getName(id)} ${formatRate(down)}`);
  return [
    h(
      "p.hint",
      `${formatFightCount(result.fights)} played by tactics, with 95% intervals. They end in round ${rounds.toFixed(1)} on average.`,
      draw > 0 && ` Draws: ${formatPercent(draw)}.`,
    ),
    risks.length > 0 && h("p.hint", `Likeliest to fall: ${risks.join(", ")}.`),
    result.orders_description && h("p.hint", result.orders_description),
  ];
}

function renderForecast() {
  const panel = getById("forecast");
  panel.hidden = !forecast || fight !== app.fight;
  if (!forecast) return;
  const { running, error, revision } = forecast;
  const stale = revision !== undefined && revision !== app.state?.revision;
  render(
    panel,
    h(
      "header",
      h("h2", "Who is winning?"),
      running && !stale && h("progress", { "aria-label": "Playing it out" }),
      stale && buildButton("Update", startForecast, { title: "The fight has moved on" }),
      buildIconButton("close", running ? "Cancel" : "Close", closeForecast),
    ),
    error
      ? h("p.problem", toSentence(error))
      : h("div", { class: stale && "stale" }, buildSideRows(forecast), buildDetails(forecast)),
  );
}

addRenderer("all", renderForecast);
