// Seat-specific behavior: turn alerts and the shared screen.

import { getById, h, render } from "./dom.js";
import {
  addRenderer,
  app,
  findOwnActor,
  getCreature,
  getName,
  isControlled,
  isGm,
} from "./store.js";
import { revealSquare } from "./viewport.js";
import { parseSquare, toLabel } from "./format.js";

export const getSeatName = () =>
  app.seat.creatures?.map(getName).join(", ") || toLabel(app.side ?? "");

let lastAlert = "";

/** Uses the title, which is visible in a background tab. @param {State} state */
function alertPlayer({ question, decided, round }) {
  const askedId = question && isControlled(question.who) ? question.who : null;
  const id = askedId ?? (decided ? null : findOwnActor());
  if (id) document.title = `${askedId ? "Your answer" : "Your turn"} · ${document.title}`;
  const [key, at] = [id ? `${round} ${id}` : "", getCreature(id)?.at];
  if (at && key !== lastAlert) {
    revealSquare(parseSquare(at));
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
  }
  lastAlert = key;
}

addRenderer("all", () => {
  const { state, seat } = app;
  const table = getById("table");
  table.classList.toggle("screen", seat.screen);
  table.classList.toggle("borrowed", seat.borrowed);
  for (const part of ["stage", "roster", "story"]) getById(part).inert = seat.screen;
  getById("borrowed").hidden = !seat.borrowed;
  render(
    getById("borrowed"),
    seat.borrowed && [
      h("span", `You see what ${seat.screen ? "the screen" : getSeatName()} sees.`),
      h("a.button", { href: "../../" }, "Back to the GM’s view"),
    ],
  );
  if (state && !isGm() && !seat.borrowed) alertPlayer(state);
});
