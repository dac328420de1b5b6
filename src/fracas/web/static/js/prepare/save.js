// Saves a draft as an encounter file, and resolves overwrite conflicts.

import { h } from "../dom.js";
import { app } from "../store.js";
import { buildButton, closeDialog, showDialog, showNameForm } from "../widgets.js";
import { postDraft, reportError } from "./draft.js";

const CONFLICTS = {
  changed: "has been changed by something else since you opened it, so it is left as it is.",
  comments: "has comments in it, and saving over it would lose them.",
};

/** @param {string} name */
export function saveDraftAs(name) {
  showNameForm(
    "Save the encounter",
    "Save",
    { name: "name", value: name },
    (values) => postDraft("save", values).then(() => null),
    h("p.hint", "It becomes a new file in the table’s folder, and a row on the start page."),
  ).select();
}

export async function saveDraft() {
  if (!app.draft) return;
  if (!app.draft.file) return saveDraftAs(app.draft.name);
  /** @type {Draft | null} */
  const draft = await reportError(postDraft("save"));
  if (!draft?.obstacle) return;
  /** @param {object} options */
  const bindSave = (options) => () => {
    closeDialog();
    return reportError(postDraft("save", options)).then(
      (response) => response?.obstacle && saveDraft(),
    );
  };
  showDialog(
    "Keep both?",
    h("p", "The file ", h("b", draft.file), ` ${CONFLICTS[draft.obstacle]}`),
    h(
      "footer",
      h("p"),
      draft.obstacle === "comments" &&
        buildButton("Replace it, without the comments", bindSave({ drop_comments: true })),
      buildButton("Save as a new file", bindSave({ name: draft.name }), { class: "primary" }),
    ),
  );
}
