// The draft editor's state, and the requests that edit the draft.

import { RefusalError, getJson, postJson, toRefusal } from "../api.js";
import { getById } from "../dom.js";
import { app, notifyChange } from "../store.js";

const createEditor = () => ({
  /** @type {"map" | "walls" | "terrain" | "creatures"} */ tab: "creatures",
  /** @type {string | null} */ selected: null,
  /** What a click on the map adds. @type {{ name: string, entry: object } | null} */
  newCreature: null,
  /** The side that new creatures join; it may have no members. */ side: "",
  count: 1,
  /** @type {Record<string, string | number | boolean>} */ tile: { terrain: "wall" },
  /** @type {"walls" | "doors" | "windows" | "erase" | "swing"} */ pen: "walls",
  problem: "",
});

export const editor = createEditor();

export const resetEditor = () => Object.assign(editor, createEditor());

/** @param {Partial<typeof editor>} changes */
export function updateEditor(changes) {
  Object.assign(editor, { problem: "" }, changes);
  notifyChange();
}

/** @param {string | null} id */
export const findCreature = (id) => app.draft?.creatures.find((creature) => creature.id === id);

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let pendingCount = 0;

/** Queues a request behind earlier ones, so that rapid edits are not lost. Rejects if it fails.
 * @param {string} route @param {object} body @returns {Promise<any>} */
export function postDraft(route, body = {}) {
  const id = app.draft?.id ?? "";
  /** @param {Draft} response */
  const storeDraft = (response) => {
    if (response.id === app.draft?.id) app.draft = response;
    return response;
  };
  pendingCount++;
  getById("prepare").setAttribute("aria-busy", "true");
  const request = queue
    .then(() => postJson(`draft/${route}`, { id, revision: app.draft?.revision, ...body }))
    .then(storeDraft, async (error) => {
      if (error instanceof RefusalError && error.status === 409)
        storeDraft(await getJson("draft", { id }));
      throw error;
    })
    .finally(() => {
      notifyChange();
      if (!--pendingCount) getById("prepare").removeAttribute("aria-busy");
    });
  queue = request.catch(() => null);
  return request;
}

/** Like applyEdits, but returns the refusal or null, for forms.
 * @param {Edit[]} edits @returns {Promise<Refusal | null>} */
export const tryEdit = (...edits) => postDraft("edit", { edits }).then(() => null, toRefusal);

/** Shows a rejection over the map. @template T @param {Promise<T>} task */
export function reportError(task) {
  editor.problem = "";
  return task.catch((error) => (updateEditor({ problem: toRefusal(error).error }), null));
}

/** Applies `edits` as one undo step, and returns whether it succeeded. @param {Edit[]} edits */
export const applyEdits = async (...edits) =>
  Boolean(await reportError(postDraft("edit", { edits })));

/** @param {string} id @param {object} fields */
export const updateCreature = (id, fields) => applyEdits({ do: "change", ids: [id], fields });

/** @param {"undo" | "redo"} direction */
export const stepHistory = (direction) =>
  app.draft?.[`can_${direction}`] && reportError(postDraft(direction));
