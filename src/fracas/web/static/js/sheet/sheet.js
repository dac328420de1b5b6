// A creature's sheet, in a draft or in the fight.

import { RefusalError, getJson, postJson } from "../api.js";
import { h } from "../dom.js";
import { postDraft, reportError } from "../prepare/draft.js";
import { sendCommand, tryRequest } from "../sync.js";
import { buildButton } from "../widgets.js";
import { buildControl, buildFields } from "./controls.js";
import { FormModel } from "./model.js";
import { FormDialog, buildContents } from "./dialog.js";
import { buildScalar } from "./inputs.js";
import { buildSaveButtons } from "./library-save.js";
import { StatBlockPanel } from "./paste.js";
import { PortraitPicker } from "./portrait.js";
import { buildDefinitions } from "../character.js";

/** @param {FormModel} model @param {FormSection} section */
const buildSection = (model, { title, of, fields, record }) =>
  h(
    "section.group-of-fields",
    {
      key: title,
      "aria-label": title,
      class: fields.length === 1 && fields[0].label === title && "sole",
    },
    h("h3", title),
    record && buildFields(model, { label: title, record }, [of]),
    h(
      "div.entries",
      fields.map((field) => buildControl(model, field, [of, field.key])),
    ),
  );

/** @param {FormModel} model */
const buildDerived = ({ derived, validation }) =>
  h(
    "section.derived",
    { "aria-label": "Worked out", class: validation.errors.length > 0 && "stale" },
    h("h3.caption", "Worked out"),
    derived
      ? h("dl", buildDefinitions(derived))
      : h("p.hint", "Give it a name and hit points to see its numbers."),
  );

/**
 * @param {OpenedSheet} opened @param {string | undefined} draft
 * @param {(values: Record<string, any>) => Promise<Refusal | null>} save
 * @param {(values: Record<string, any>, options: object) => Promise<{ obstacle?: string | null }>} saveToLibrary
 */
function openSheet({ form, values, versions, kept_in: keptIn }, draft, save, saveToLibrary) {
  const model = new FormModel(form, values, (current) =>
    postJson("sheet/check", { draft, ...current }),
  );
  const [paste, portrait] = [new StatBlockPanel(model, draft), new PortraitPicker(model)];
  const note = `This sheet comes from the ${keptIn}. “Save” changes it in this encounter only, and “Save to the ${keptIn}” in all of them.`;
  return new FormDialog(
    model,
    () => save(model.values),
    (dialog) => ({
      title: model.values.sheet.name || "A new creature",
      tools:
        form.can_paste &&
        buildButton("Paste a stat block", () => paste.togglePanel(), {
          "aria-expanded": paste.open,
        }),
      sidebar: [
        portrait.buildPanel(),
        buildDerived(model),
        buildContents(form.sections.map(({ title }) => [title])),
      ],
      body: [
        paste.buildPanel(),
        h(
          "div.entries.naming",
          buildScalar(model, form.name, ["sheet", "name"]),
          keptIn && h("p.hint", note),
        ),
        form.sections.map((section) => buildSection(model, section)),
      ],
      buttons: buildSaveButtons(dialog, versions, (options) =>
        saveToLibrary(model.values, options),
      ),
    }),
  );
}

/** @param {string} creature */
export async function editFightSheet(creature) {
  const response = await tryRequest(() => getJson("sheet/form", { creature }));
  if (!response) return;
  const before = structuredClone(response.values.now);
  // Send only changed fields, as the fight may have advanced.
  const diffState = (/** @type {object} */ state) =>
    Object.fromEntries(
      Object.entries(state).filter(
        ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key]),
      ),
    );
  /** @param {Record<string, any>} values */
  const saveSheet = ({ sheet, now }) =>
    sendCommand("sheet", { creature, sheet, now: diffState(now) });
  openSheet(response, undefined, saveSheet, async (values, keep) => {
    const result = await postJson("library", { sheet: values.sheet, keep });
    const refusal = !result.obstacle && (await saveSheet(values));
    if (refusal)
      throw new RefusalError(400, {
        ...refusal,
        error: `it is kept, but the fight is unchanged: ${refusal.error}`,
      });
    return result;
  });
}

/** Without `creature`, creates one on `side`.
 * @param {Draft} draft @param {{ creature?: string, side?: string }} options */
export async function editDraftSheet({ id }, { creature, side }) {
  const response = await reportError(
    getJson("sheet/form", { draft: id, creature: creature ?? "" }),
  );
  if (!response) return;
  if (side) response.values.sheet.side = side;
  openSheet(
    response,
    id,
    ({ sheet }) => postDraft("sheet", { creature, sheet }).then(() => null),
    ({ sheet }, keep) => postDraft("keep", { creature, sheet, keep }),
  );
}
