// The start page's state and requests.

import { getJson, toRefusal } from "../api.js";
import { goToPage } from "../router.js";
import { notifyChange } from "../store.js";
import { queueSnapshot } from "../sync.js";

export const start = {
  /** @type {Listing | null} */ listing: null,
  /** @type {DraftInfo[]} */ drafts: [],
  /** @type {TrashEntry[]} */ deleted: [],
  /** @type {{ id: string, title: string } | null} */ justDeleted: null,
  problem: "",
  busy: false,
};

export async function loadListing() {
  try {
    const requests = ["shelf", "drafts", "deleted"].map((route) => getJson(route));
    [start.listing, start.drafts, start.deleted] = await Promise.all(requests);
  } catch (error) {
    start.problem = toRefusal(error).error;
  }
  notifyChange();
}

/** Runs one task at a time, and displays its error. @param {() => Promise<unknown>} task */
export async function runTask(task) {
  if (start.busy) return;
  Object.assign(start, { problem: "", busy: true });
  notifyChange();
  try {
    await task();
  } catch (error) {
    start.problem = toRefusal(error).error;
  }
  start.busy = false;
  notifyChange();
}

/** @param {() => Promise<Snapshot>} load */
export const openFight = (load) =>
  runTask(async () => {
    await queueSnapshot(await load());
    goToPage("table");
  });

/** @param {() => Promise<Draft>} load */
export const openDraft = (load) => runTask(async () => goToPage(await load()));
