// The Players dialog: lists and creates seat links and QR codes.

import { fetchJson, getJson, postJson } from "./api.js";
import { findElement, h } from "./dom.js";
import { getName, listCreatures } from "./store.js";
import { tryRequest } from "./sync.js";
import { buildSideMark } from "./tokens.js";
import { buildButton, buildMenuField, showDialog, showForm } from "./widgets.js";
import { toLabel, toOptions } from "./format.js";

/** @param {Link} link */
function formatSeat({ side, creatures: ids, screen }) {
  if (screen) return `Shared screen for ${toLabel(side)}`;
  return ids ? ids.map(getName).join(", ") : `All of ${toLabel(side)}`;
}

/** One QR code is expanded at a time, so that a phone scans the right one.
 * @param {Link} link @param {boolean} open */
function buildLink(link, open) {
  const { id, url, side, creatures: ids } = link;
  const removeLink = () => loadLinks(fetchJson(`links?seat=${id}`, { method: "DELETE" }));
  return h(
    "details.link",
    { name: "seat", open },
    h("summary", buildSideMark(side), formatSeat(link)),
    h(
      "div",
      h("img", {
        src: `api/qr?${new URLSearchParams({ seat: id, at: new URL(url).host })}`,
        alt: `QR code for ${formatSeat(link)}`,
        loading: "lazy",
        width: 180,
        height: 180,
      }),
      h(
        "p",
        h("a.address", { href: url, target: "_blank", rel: "noreferrer" }, url),
        h("a.button", { href: `as/${id}/` }, "View as this seat"),
        ids && buildButton("Remove", removeLink),
      ),
    ),
  );
}

/** @param {string} label @param {Attributes} attributes @param {Child} mark */
const buildCheckbox = (label, attributes, mark = null) =>
  h("label.switch", h("input", { type: "checkbox", ...attributes }), mark, label);

/** @param {Links} links @param {boolean} screen */
function showLinkForm(links, screen) {
  const sides = links.sides.map(({ side }) => side);
  const buildCheckboxes = (/** @type {string} */ side) =>
    listCreatures()
      .filter(([, creature]) => creature.side === side)
      .map(([id, { name }]) => buildCheckbox(name, { name: id }, buildSideMark(side)));
  const content = screen
    ? [
        h("p", "For the television at the table. It has no controls."),
        buildMenuField("It shows what is known to", toOptions(sides), sides[0], { name: "side" }),
      ]
    : [
        h("p", "Choose the characters that this player runs, all from one side."),
        h("div.ticks", sides.map(buildCheckboxes)),
      ];
  showForm(screen ? "A shared screen" : "A player", "Make the link", content, async (values) => {
    const members = screen ? [] : listCreatures().filter(([id]) => Object.hasOwn(values, id));
    if (!screen && !members.length) return { error: "choose at least one character", rule: null };
    const ids = members.map(([id]) => id).sort();
    const side = screen ? values.side : members[0][1].side;
    /** @type {Links} */
    const updated = await postJson("links", { side, creatures: ids, screen });
    const created = updated.seats.find(
      (seat) => seat.side === side && `${seat.creatures}` === `${ids}`,
    );
    setTimeout(() => renderLinks(updated, created?.id)); // The form closes first.
  });
}

/** @param {Links} links */
function buildAddressField({ public: isPublic, address, addresses }) {
  if (!isPublic)
    return h(
      "p.problem",
      "Only this computer can reach the table. For phones, start it again with ",
      h("code", "--host 0.0.0.0"),
      "; the fight will resume.",
    );
  if (addresses.length < 2) return null;
  /** @type {MenuOption[]} */
  const options = addresses.map(({ address, adapter }) => [
    address,
    adapter ? `${address} (${adapter})` : address,
  ]);
  return buildMenuField("Phones reach this computer at", options, address, {
    onchange: ({ target }) => loadLinks(postJson("address", { address: target.value })),
  });
}

/** @param {Links} links @param {string | undefined} openId */
function renderLinks(links, openId = undefined) {
  const seats = [...links.seats, ...links.sides];
  showDialog(
    "Players",
    h("p", "A link shows only what its side knows, and none of the enemy's numbers."),
    buildAddressField(links),
    h(
      "div.chips",
      buildButton("Add a player", () => showLinkForm(links, false), { class: "primary" }),
      buildButton("Add a shared screen", () => showLinkForm(links, true)),
    ),
    buildCheckbox("Players may type their own dice", {
      checked: links.players_type_dice,
      onchange: ({ target }) =>
        tryRequest(() => postJson("settings", { players_type_dice: target.checked })),
    }),
    seats.map((link) => buildLink(link, link.id === (openId ?? seats[0]?.id))),
    h(
      "footer",
      h("p.hint", "Links last from fight to fight."),
      buildButton("Replace all links", () => loadLinks(fetchJson("links", { method: "DELETE" }))),
    ),
  );
  findElement(".link[open] summary")?.focus();
}

/** @param {Promise<Links>} request */
async function loadLinks(request) {
  const links = await tryRequest(() => request);
  if (links) renderLinks(links);
}

export const showLinks = () => loadLinks(getJson("links"));
