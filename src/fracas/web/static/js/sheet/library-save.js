// Buttons that save a sheet to the party or bestiary, and their conflict prompts.

import { buildButton } from "../widgets.js";
import { invalidateLibrary } from "./library.js";

/** @typedef {import("./dialog.js").FormDialog} FormDialog */
/** @typedef {(options: object) => Promise<{ obstacle?: string | null }>} LibrarySaver */

/** @param {FormDialog} dialog @param {string} to @param {string} version @param {LibrarySaver} saveSheet @param {string[]} despite */
function saveToLibrary(dialog, to, version, saveSheet, despite = []) {
  return dialog.submitForm(async () => {
    const { obstacle } = await saveSheet({ to, version, despite });
    invalidateLibrary();
    if (!obstacle) return null;
    const retrySave = () => saveToLibrary(dialog, to, version, saveSheet, [...despite, obstacle]);
    /** @type {Record<string, [text: string, answer: string, onPress: () => unknown]>} */
    const prompts = {
      namesake: [`The ${to} already has somebody of this name.`, "Replace that sheet", retrySave],
      comments: [
        `The ${to}’s file has comments in it, which saving would lose.`,
        "Save and lose them",
        retrySave,
      ],
      changed: [
        `Something else has changed the ${to}’s file since you opened this sheet, so it was left alone.`,
        "Save here only",
        () => dialog.submitForm(dialog.saveForm),
      ],
    };
    const [text, ...answer] = prompts[obstacle];
    dialog.setPrompt({ text, answers: [["Keep editing", () => {}], answer] });
    return null;
  });
}

/** @param {FormDialog} dialog @param {Record<string, string>} versions @param {LibrarySaver} saveSheet */
export const buildSaveButtons = (dialog, versions, saveSheet) =>
  Object.entries(versions).map(([to, version]) =>
    buildButton(`Save to the ${to}`, () => saveToLibrary(dialog, to, version, saveSheet), {
      key: to,
      "data-help": `Keeps this sheet in the ${to}, for every encounter in this folder.`,
    }),
  );
