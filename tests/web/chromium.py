"""Finds the browser that the tests drive. `scripts/browser-tools` uses it too."""

import os
import shutil

#: The headless shell draws pages with the same engine as the whole browser, for half the work.
EXECUTABLE_NAMES = (
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
)
INSTALL_HELP = (
    "The browser tests need Chromium. Install it with your package manager (apt-get install "
    "chromium), or with `.venv/bin/playwright install chromium`, or set FRACAS_CHROMIUM to the "
    "path of a Chrome or Chromium."
)
LAUNCH_ARGUMENTS = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def find_chromium(playwright):
    """Return the executable's path from FRACAS_CHROMIUM, else PATH or Playwright, else None."""
    if configured_path := os.environ.get("FRACAS_CHROMIUM"):
        return shutil.which(configured_path)
    candidates = (*EXECUTABLE_NAMES, playwright.chromium.executable_path)
    return next(filter(None, map(shutil.which, candidates)), None)
