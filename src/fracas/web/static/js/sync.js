// Synchronizes the page with the server, and sends commands.

import {
  NoResponseError,
  RefusalError,
  fetchJson,
  getJson,
  postJson,
  sleep,
  toRefusal,
} from "./api.js";
import { getById } from "./dom.js";
import {
  app,
  canAct,
  findOwnActor,
  getCreature,
  isControlled,
  isGm,
  listCreatures,
  notifyChange,
} from "./store.js";

const LOG_PAGE = 50;
const MAX_LOG_SIZE = 5000;
/** Three missed heartbeats mean a dead connection. */
const IDLE_TIMEOUT_MS = 7000;
const RETRY_MS = 700;
const MAX_ATTEMPTS = 4;

let layout = "";
let logSize = LOG_PAGE;
let queue = Promise.resolve();
/** @type {WebSocket | null} */ let stream = null;
let watchdog = 0;

/** Applies snapshots in arrival order. `initial` marks a connection's first.
 * @param {Snapshot} snapshot */
export function queueSnapshot(snapshot, initial = false) {
  queue = queue
    .then(() => applySnapshot(snapshot, initial))
    .catch((error) => {
      handleDisconnect();
      if (!(error instanceof RefusalError || error instanceof NoResponseError))
        console.error(error);
    });
  return queue;
}

/** @param {Snapshot} snapshot @param {boolean} initial */
async function applySnapshot(snapshot, initial) {
  app.side = snapshot.side;
  if (snapshot.fight === null) {
    Object.assign(app, { fight: null, state: null });
    return notifyChange();
  }
  const { fight, state, news } = snapshot;
  const older = fight === app.fight && state.revision < (app.state?.revision ?? 0);
  // Stale, unless the server restarted with an earlier copy of the file.
  if (older && !initial) return;
  const previous = fight === app.fight && !older ? app.state : null;
  const isNewRevision = state.revision !== previous?.revision;
  const contiguous = previous && news.since === previous.revision && !previous.fog === !state.fog;
  const [ruleset, board, log] = await Promise.all([
    previous ? app.ruleset : getJson("ruleset"),
    previous && layout === snapshot.layout ? app.board : getJson("map"),
    !isNewRevision ? app.log : contiguous ? mergeLog(news) : getJson("log", { last: `${logSize}` }),
  ]);
  layout = snapshot.layout;
  Object.assign(app, { fight, state, ruleset, board, log, mayTypeDice: snapshot.may_type_dice });
  app.seat = snapshot.seat;
  // An interruptible question blocks only its creature's players, and the GM in that creature's turn.
  if (state.question?.interruptible) {
    const { who } = state.question;
    if (isGm() ? who !== state.turn : !isControlled(who)) state.question = null;
  }
  // The server tracks which players type dice, to prompt them during others' actions.
  if (!isGm()) app.typeDice = app.seat.types_dice;
  if (!previous && snapshot.recoveries)
    app.toast = { error: `The file ${snapshot.recoveries.at(-1)}`, rule: null };
  if (!previous) Object.assign(app, { sides: [], selected: null, tool: "play", cursor: null });
  app.sides = [
    ...new Set([...app.sides, ...listCreatures().flatMap(([, { side }]) => side ?? [])]),
  ];
  if (isNewRevision) updateSelection(previous, state);
  else if (initial || (previous && getReactKey(previous) !== getReactKey(state)))
    app.preview = null;
  if (initial && !isNewRevision && !app.options) void loadOptions();
  notifyChange();
}

/** Reaction modes change the odds but not the revision. @param {State} state */
const getReactKey = ({ combatants }) => String(Object.values(combatants).map(({ react }) => react));

/** @param {Log} news @returns {Log} */
function mergeLog(news) {
  const entries = [...app.log.entries.filter(({ number }) => number < news.first), ...news.entries];
  const first = entries.length > logSize ? entries[entries.length - logSize].number : app.log.first;
  return { first: Math.min(first, news.first), entries: entries.slice(-logSize) };
}

export async function loadEarlierLog() {
  logSize = Math.min(MAX_LOG_SIZE, logSize * 4);
  await tryRequest(async () => (app.log = await getJson("log", { last: `${logSize}` })));
  notifyChange();
}

/** The selection follows the turn. @param {State | null} previous @param {State} state */
function updateSelection(previous, state) {
  const newTurn = previous?.turn !== state.turn || previous?.round !== state.round;
  let selected = getCreature(app.selected) ? app.selected : null;
  if (newTurn || !selected)
    selected = isControlled(state.turn) ? state.turn : (findOwnActor() ?? selected);
  selected ??= isGm() ? null : (listCreatures().find(([id]) => isControlled(id))?.[0] ?? null);
  Object.assign(app, { pinned: null, preview: null, armed: false });
  if (selected !== app.selected || (newTurn && canAct(selected))) selectCreature(selected, false);
  else void loadOptions();
}

/** @param {string | null} id @param {boolean} armed */
export function selectCreature(id, armed = true) {
  if (id !== app.selected || !armed)
    Object.assign(app, { options: null, verb: null, params: {}, targets: [] });
  Object.assign(app, { selected: id, armed, pinned: null });
  void loadOptions();
  notifyChange();
}

async function loadOptions() {
  const { selected, state } = app;
  if (!selected || !isControlled(selected)) return;
  const options = await getJson("creature", { id: selected }).catch((error) => {
    if (error instanceof NoResponseError) handleDisconnect();
    return null;
  });
  if (app.selected === selected && app.state?.revision === state?.revision) {
    app.options = options;
    notifyChange();
  }
}

/** Shows a failure as a toast. @template T @param {() => Promise<T>} task */
export async function tryRequest(task) {
  try {
    return await task();
  } catch (error) {
    app.toast = toRefusal(error);
    notifyChange();
    return null;
  }
}

/** Sends a command against the displayed revision. Returns the refusal or null.
 * @param {string} route @param {object} body @returns {Promise<Refusal | null>} */
export async function sendCommand(route, body = {}) {
  if (app.busy || !app.state) return { error: "wait for the last command to finish", rule: null };
  Object.assign(app, { busy: true, toast: null });
  getById("table").setAttribute("aria-busy", "true");
  try {
    await queueSnapshot(
      await postWithRetry(route, { fight: app.fight, revision: app.state.revision, ...body }),
    );
    return null;
  } catch (error) {
    if (error instanceof RefusalError && error.status === 409)
      await getJson("state").then(queueSnapshot, handleDisconnect);
    if (!(error instanceof NoResponseError)) return toRefusal(error);
    handleDisconnect();
    return { error: "that got no answer: see whether it happened, then try again", rule: null };
  } finally {
    app.busy = false;
    getById("table").removeAttribute("aria-busy");
  }
}

/** Retries up to MAX_ATTEMPTS; the id makes the command idempotent.
 * @param {string} route @param {object} body */
async function postWithRetry(route, body) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (let attempt = 1; ; attempt++) {
    try {
      return await postJson(route, { ...body, id }).finally(() => setWarning("command", ""));
    } catch (error) {
      if (!(error instanceof NoResponseError) || attempt === MAX_ATTEMPTS) throw error;
      setWarning("command", "The table has not answered. Sending that again…");
      await sleep(RETRY_MS);
    }
  }
}

/** Sends undo, redo, back or auto, and shows any refusal. @param {string} route */
export async function sendStep(route, body = {}) {
  if (app.busy) return;
  app.toast = await sendCommand(route, body);
  notifyChange();
}

/** Returns whether the action was applied. @param {string} text */
export async function sendAction(text, force = false) {
  if (app.busy) return false;
  const refusal = await sendCommand("act", { text, force, ask_dice: app.typeDice });
  const forceable = refusal?.rule && isGm() && !force;
  if (refusal)
    app.toast = forceable ? { ...refusal, retry: () => void sendAction(text, true) } : refusal;
  else if (!text.startsWith("gm "))
    Object.assign(app, { verb: null, params: {}, targets: [], hoveredText: null });
  notifyChange();
  return !refusal;
}

const warnings = { stream: "", command: "" };

/** @param {keyof typeof warnings} source @param {string} message */
function setWarning(source, message) {
  warnings[source] = message;
  const text = warnings.stream || warnings.command;
  Object.assign(getById("offline"), { hidden: !text, textContent: text });
}

function closeStream() {
  if (stream) Object.assign(stream, { onmessage: null, onclose: null }).close();
  stream = null;
  clearTimeout(watchdog);
}

let messageCount = 0;

function handleDisconnect() {
  closeStream();
  watchdog = setTimeout(openStream, RETRY_MS);
  const previous = messageCount;
  fetchJson("ping").catch((error) => {
    if (messageCount !== previous) return; // Already reconnected.
    const revoked = error instanceof RefusalError && error.status === 403;
    if (revoked) setWarning("stream", "This link no longer works. Ask the GM for a new one.");
    else setWarning("stream", "The table cannot be reached. Trying again…");
  });
}

/** The first message is a full snapshot, so connecting resynchronizes. */
export function openStream() {
  closeStream();
  const resetWatchdog = () => {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      setWarning("stream", "The table has gone quiet. Trying again…");
      handleDisconnect();
    }, IDLE_TIMEOUT_MS);
  };
  let initial = true;
  stream = new WebSocket(new URL("api/events", location.href).href.replace(/^http/, "ws"));
  stream.onclose = handleDisconnect;
  stream.onmessage = ({ data }) => {
    messageCount++;
    resetWatchdog();
    setWarning("stream", "");
    if (!data) return; // A heartbeat.
    void queueSnapshot(JSON.parse(data), initial);
    initial = false;
  };
  resetWatchdog();
}

// After a phone sleeps, its socket may be dead but appear open.
document.addEventListener("visibilitychange", () => document.hidden || openStream());
addEventListener("online", openStream);
addEventListener("pageshow", ({ persisted }) => persisted && openStream());
