// Lists of the encounters, fights and trash in the table's directory.

import { getJson, postJson } from "../api.js";
import { h } from "../dom.js";
import { notifyChange } from "../store.js";
import {
  buildButton,
  buildCaption,
  buildCommandButton,
  buildIcon,
  buildIconButton,
  closeDialog,
  showDialog,
  showNameForm,
} from "../widgets.js";
import { joinParts, toLabel } from "../format.js";
import { loadListing, openDraft, openFight, runTask, start } from "./state.js";

const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const formatTime = (/** @type {number} */ seconds) => dateFormat.format(seconds * 1000);

/** @param {string} kind @param {string} name @param {string} title */
const buildDeleteButton = (kind, name, title) =>
  buildIconButton("trash", `Delete ${title}`, () =>
    runTask(async () => {
      start.justDeleted = { title, ...(await postJson("deleted", { kind, name })) };
      await loadListing();
    }),
  );

/** @param {string} id */
const restoreFile = (id) =>
  runTask(async () => {
    await postJson("restore", { id });
    start.justDeleted = null;
    await loadListing();
  });

/** @param {ListedFile} fight */
function renameFight({ name, title }) {
  showNameForm("Rename the fight", "Rename", { name: "title", value: title }, (values) =>
    postJson("fights/rename", { name, ...values }).then(loadListing),
  ).select();
}

/** @param {{ title: string, ruleset?: string, changed: number }} file @param {string} key
 * @param {string} note @param {() => unknown} onOpen @param {Child[]} buttons */
function buildRow({ title, ruleset, changed: time }, key, note, onOpen, ...buttons) {
  const facts = [ruleset ? toLabel(ruleset) : "Cannot be read", note, formatTime(time)];
  const openButton = buildCommandButton(buildCaption(title, joinParts(facts)), onOpen);
  return h("div.file", { key }, openButton, buttons);
}

/** @param {ListedFile} fight */
function buildFightRow(fight) {
  const { name, title, round, winner } = fight;
  const label = `Download ${title}`;
  const href = `api/fights/download?${new URLSearchParams({ name })}`;
  return buildRow(
    fight,
    name,
    winner ? `${toLabel(winner)} won in round ${round}` : round ? `Round ${round}` : "",
    () => openFight(() => postJson("open", { kind: "file", name })),
    buildIconButton("pencil", `Rename ${title}`, () => renameFight(fight)),
    h(
      "a.button.quiet.square",
      { href, download: true, title: label, "aria-label": label },
      buildIcon("save"),
    ),
    buildDeleteButton("fight", name, title),
  );
}

/** @param {ListedFile[]} files @param {DraftInfo[]} drafts */
function buildEncounterRows(files, drafts) {
  const unchanged = files.filter(({ name }) => drafts.every(({ file }) => file !== name));
  return [
    ...drafts.map((draft) =>
      buildRow(
        draft,
        draft.id,
        draft.file ? "Changes not saved" : "Not saved",
        () => openDraft(() => getJson("draft", { id: draft.id })),
        buildDeleteButton(
          "draft",
          draft.id,
          draft.file ? `the changes to ${draft.title}` : draft.title,
        ),
      ),
    ),
    ...unchanged.map((file) =>
      buildRow(
        file,
        file.name,
        "",
        () => openDraft(() => postJson("drafts", { kind: "file", name: file.name })),
        buildDeleteButton("encounter", file.name, file.title),
      ),
    ),
  ];
}

/** @param {string} title @param {Child[]} rows @param {string} emptyText */
const buildList = (title, rows, emptyText) =>
  h(
    "section",
    { "aria-label": title },
    h("h2.caption", title),
    h("div.files", rows.length ? rows : h("p.hint", emptyText)),
  );

/** @param {Listing} listing */
export function buildLists({ files }) {
  const listFiles = (/** @type {string} */ kind) => files.filter((file) => file.kind === kind);
  return [
    buildList(
      "Encounters",
      buildEncounterRows(listFiles("encounter"), start.drafts),
      "What you prepare is kept here.",
    ),
    buildList(
      "Fights",
      listFiles("fight").map(buildFightRow),
      "Every fight is saved here as you play.",
    ),
  ];
}

function showDeleted() {
  const rows = start.deleted.map(({ id, title, kind, deleted }) =>
    h(
      "div.file",
      buildCaption(title, `${toLabel(kind)} · deleted ${formatTime(deleted)}`),
      buildButton("Bring back", () => (closeDialog(), restoreFile(id))),
    ),
  );
  showDialog("Deleted", rows);
}

export const buildTrashButton = () =>
  start.deleted.length > 0 &&
  buildButton([buildIcon("trash"), "Deleted"], showDeleted, { class: "quiet" });

export function buildUndoNotice() {
  const deleted = start.justDeleted;
  if (!deleted) return null;
  return h(
    "div.notice.deleted",
    { role: "status" },
    h("p", `Deleted ${deleted.title}.`),
    buildButton("Undo", () => restoreFile(deleted.id), { class: "primary" }),
    buildIconButton("close", "Dismiss", () => ((start.justDeleted = null), notifyChange())),
  );
}
