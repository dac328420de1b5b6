// The party that a draft carries over from the previous fight.

import { h } from "../dom.js";
import { buildIconButton, buildToggle, toSentence } from "../widgets.js";
import { postDraft, reportError } from "./draft.js";

/** @param {NonNullable<Draft["carry"]>} carry */
export const buildCarryNote = ({ title, rest, problem }) =>
  h(
    "div.carried",
    h(
      "p.hint.grow",
      "From ",
      h("b", title),
      problem && h("span.problem", `. ${toSentence(problem)}.`),
    ),
    buildToggle("Rested", rest, () => reportError(postDraft("carry", { rest: !rest }))),
    buildIconButton("close", "Start them fresh, with nothing from that fight", () =>
      reportError(postDraft("fresh")),
    ),
  );
