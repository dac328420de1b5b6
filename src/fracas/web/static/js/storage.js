// Settings in localStorage, which are not persisted if it is blocked.

/** @param {string} key */
export function loadSetting(key) {
  try {
    return localStorage.getItem(`fracas.${key}`);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
export function saveSetting(key, value) {
  try {
    localStorage.setItem(`fracas.${key}`, value);
  } catch {
    // The setting still applies until the page closes.
  }
}
