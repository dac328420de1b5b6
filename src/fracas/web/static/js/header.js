// The header bar, and the tabs on a phone.

import { postJson } from "./api.js";
import { getById, h, render } from "./dom.js";
import { startForecast } from "./forecast.js";
import { showHelp } from "./keyboard.js";
import { showLinks } from "./links.js";
import { showDownloads, showNextFight } from "./next-fight.js";
import { goToPage } from "./router.js";
import { getSeatName } from "./seat.js";
import { saveSetting } from "./storage.js";
import { addRenderer, app, findOwnActor, getName, isGm, notifyChange } from "./store.js";
import { queueSnapshot, sendStep, tryRequest } from "./sync.js";
import { buildButton, buildIcon, buildIconButton, buildLogo } from "./widgets.js";
import { toLabel } from "./format.js";

const TABS = { act: "Act", sheet: "Sheet", roster: "Creatures", log: "Log" };

export function buildThemeButton() {
  return buildIconButton("theme", "Light or dark", () => {
    const { dataset } = document.documentElement;
    dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    saveSetting("theme", dataset.theme);
  });
}

function toggleDice() {
  if (!isGm())
    return tryRequest(() => postJson("dice", { typed: !app.typeDice }).then(queueSnapshot));
  app.typeDice = !app.typeDice;
  saveSetting("dice", app.typeDice ? "typed" : "rolled");
  notifyChange();
}

/** @param {State} state */
function buildStatus({ decided, winner, turn, round, may_act: ready, combatants }) {
  const turnText =
    ready.length > 1 && turn
      ? `${toLabel(combatants[turn].side ?? "")} to act`
      : turn && ready.length
        ? `${getName(turn)}’s turn`
        : "Waiting for the GM";
  const drawText = Object.keys(combatants).length ? "Nobody is left up" : "No creatures yet";
  // There is no winner while the GM is still adding sides.
  const opposed = Object.values(combatants).some(({ side }) => side && side !== winner);
  const winText = opposed ? `${toLabel(winner ?? "")} won` : "No enemy on the map";
  const actor = isGm() ? null : findOwnActor();
  const resultText = winner ? winText : drawText;
  const text = decided ? resultText : actor ? `Your turn: ${getName(actor)}` : turnText;
  return h(
    "p.status",
    { role: "status", class: decided ? "notable" : actor && "notable yours" },
    round > 0 && h("span", `Round ${round}`),
    h("b", text),
  );
}

/** @param {Parameters<typeof buildIcon>[0]} name @param {string} label @param {() => unknown} onPress @param {Attributes} attributes */
const buildTool = (name, label, onPress, attributes = {}) =>
  buildButton([buildIcon(name), h("span.wordy", label)], onPress, {
    class: "quiet",
    "aria-label": label,
    title: label,
    ...attributes,
  });

addRenderer("all", () => {
  const { state, side } = app;
  if (!state) return;
  render(
    getById("header"),
    isGm() ? buildIconButton(buildLogo(), "Other fights", () => goToPage("start")) : buildLogo(),
    h(
      "h1",
      state.name,
      h("small", side === null || app.seat.screen ? state.ruleset : `playing ${getSeatName()}`),
    ),
    buildStatus(state),
    h(
      "div.buttons",
      { class: isGm() && "gm" },
      isGm() && [
        buildIconButton("undo", "Undo", () => sendStep("undo"), { disabled: !state.can_undo }),
        buildIconButton("redo", "Redo", () => sendStep("redo"), { disabled: !state.can_redo }),
      ],
      !isGm() &&
        buildTool("undo", "Take back", () => sendStep("back"), {
          disabled: !app.seat.may_take_back,
          title: "Take back your last step, if it rolled no die and revealed nothing",
        }),
      app.mayTypeDice &&
        buildTool("dice", "Type dice", toggleDice, {
          "aria-pressed": app.typeDice,
          title: "Ask for each roll, to type it from real dice",
        }),
      isGm() && [
        buildTool("chart", "Who is winning?", () => (showTab("log"), startForecast())),
        buildTool("people", "Players", showLinks),
        buildTool("next", "Next fight", showNextFight, {
          class: state.decided ? "primary" : "quiet",
          disabled: app.sides.length === 0,
        }),
        buildIconButton("save", "Download", showDownloads),
      ],
      buildThemeButton(),
      buildIconButton("help", "Mouse and keys", showHelp, { id: "help" }),
    ),
  );
});

/** @param {string} active */
export function showTab(active) {
  getById("table").dataset.tab = active;
  getById("roster").scrollTo(0, 0);
  const buttons = Object.entries(TABS).map(([tab, label]) =>
    buildButton(label, () => showTab(tab), { "aria-pressed": tab === active }),
  );
  render(getById("tabs"), buttons);
}

showTab("act");
