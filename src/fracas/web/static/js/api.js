// HTTP requests. URLs are relative to the page's, which contains the token.

const TIMEOUT_MS = 8000;
/** Routes with no timeout. */
const SLOW_ROUTES = /^(upload|open|odds|ranking|suggestion|drafts?|fights|shelf|token|library)\b/;

/** No complete response arrived, so the command may or may not have been applied. */
export class NoResponseError extends Error {}

export class RefusalError extends Error {
  /** @param {number} status @param {Refusal} refusal */
  constructor(status, { error, rule }) {
    super(error);
    this.status = status;
    this.rule = rule;
  }
}

/** @param {unknown} error @returns {Refusal} */
export function toRefusal(error) {
  if (error instanceof RefusalError) return { error: error.message, rule: error.rule };
  if (error instanceof NoResponseError) return { error: "the table cannot be reached", rule: null };
  throw error;
}

/** @param {string} route @param {RequestInit} init @returns {Promise<any>} */
export async function fetchJson(route, init = {}) {
  const controller = new AbortController();
  init.signal?.addEventListener("abort", () => controller.abort());
  if (init.signal?.aborted) controller.abort();
  const timer = SLOW_ROUTES.test(route) ? 0 : setTimeout(() => controller.abort(), TIMEOUT_MS);
  let response, text;
  try {
    // Without no-store, the browser serializes requests to the same URL.
    response = await fetch(`api/${route}`, {
      cache: "no-store",
      ...init,
      signal: controller.signal,
    });
    text = await response.text();
  } catch {
    throw new NoResponseError();
  } finally {
    clearTimeout(timer);
  }
  let data;
  try {
    data = JSON.parse(text || "null");
  } catch {
    throw new NoResponseError(); // A tunnel or router answered, not the server.
  }
  if (!response.ok) throw new RefusalError(response.status, data ?? { error: response.statusText });
  return data;
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} route @param {Record<string, string>} query @param {AbortSignal} [signal] */
export const getJson = (route, query = {}, signal) =>
  fetchJson(`${route}?${new URLSearchParams(query)}`, { signal });

/** @param {string} route @param {File} file */
export const postFile = (route, file) =>
  fetchJson(`${route}?${new URLSearchParams({ name: file.name })}`, { method: "POST", body: file });

/** @param {string} route @param {object} body */
export const postJson = (route, body = {}) =>
  fetchJson(route, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
