// A card for each ruleset: a new encounter, its example, or its adventure.

import { postJson } from "../api.js";
import { h, s } from "../dom.js";
import { runsToPath } from "../board.js";
import { SIZE } from "../viewport.js";
import { buildCommandButton } from "../widgets.js";
import { toLabel } from "../format.js";
import { openDraft, openFight } from "./state.js";

/** @param {Listing["examples"][number]} example */
function buildThumbnail({ map, creatures }) {
  const sides = [...new Set(creatures.map(({ side }) => side))];
  const [width, height] = [map.width * SIZE, map.height * SIZE];
  return s(
    "svg.thumbnail",
    { viewBox: `0 0 ${width} ${height}`, "aria-hidden": true },
    map.terrain.map(({ terrain, runs }) =>
      s("path", { class: `flat-${terrain}`, d: runsToPath(runs) }),
    ),
    creatures.map(({ side, at: [x, y] }) =>
      s("circle", {
        class: side ? `side-${sides.indexOf(side)}` : "side-none",
        cx: (x + 0.5) * SIZE,
        cy: (y + 0.5) * SIZE,
        r: 42,
      }),
    ),
  );
}

/** @param {Listing["examples"][number]} example */
export function buildRulesetCard(example) {
  const { ruleset: name } = example;
  /** @param {string} kind */
  const bindNewDraft = (kind) => () => openDraft(() => postJson("drafts", { kind, name }));
  return h(
    "article",
    { "data-ruleset": name },
    buildThumbnail(example),
    h("h3", toLabel(name)),
    h("p.hint.grow", example.summary),
    buildCommandButton("New encounter", bindNewDraft("blank"), { class: "primary" }),
    h(
      "div.pair",
      buildCommandButton(
        "Play example",
        () => openFight(() => postJson("open", { kind: "example", name })),
        { "data-example": name, title: `Start ${example.name} at once` },
      ),
      buildCommandButton("Edit example", bindNewDraft("example"), {
        title: `Prepare from ${example.name}`,
      }),
    ),
    example.adventure &&
      buildCommandButton("Start the adventure", bindNewDraft("adventure"), {
        title: "Add a party and its fights to your encounters, and prepare the first",
      }),
  );
}
