// The draft's base map: a blank grid, an imported map or a picture.

import { postFile } from "../api.js";
import { h } from "../dom.js";
import { app } from "../store.js";
import { buildButton, buildDropZone, buildField, buildForm } from "../widgets.js";
import { applyEdits, reportError, updateEditor } from "./draft.js";
import { showGridDialog } from "./grid-alignment.js";

/** Uploads the first of `files`. @param {File[]} files */
export async function uploadMap([file]) {
  const id = app.draft?.id;
  document.body.classList.add("uploading");
  const upload = await reportError(postFile("draft/upload", file));
  document.body.classList.remove("uploading");
  if (!upload || app.draft?.id !== id) return;
  updateEditor({ tab: "map" });
  if (upload.file) await applyEdits({ do: "ground", file: upload.file });
  else showGridDialog(upload.picture, upload.grid, false);
}

/** @param {Draft} draft */
function buildSizeForm({ map, ground }) {
  const isBlank = !(ground.file || ground.picture || ground.imported);
  /** @param {string} name @param {number} value */
  const buildInput = (name, value) =>
    h("input", { name, value, type: "number", min: 1, required: true });
  return buildForm(
    { key: `${map.width} ${map.height}` },
    ({ width, height }) =>
      applyEdits({ do: "ground", size: [Number(width), Number(height)], keep: isBlank }),
    h(
      "div.joining",
      buildField("Squares across", buildInput("width", map.width)),
      buildField("Squares down", buildInput("height", map.height)),
    ),
    h("button", isBlank ? "Resize" : "Use a blank grid instead"),
  );
}

/** @param {Draft} draft */
export function buildMapPanel(draft) {
  const { picture, grid } = draft.ground;
  const lines = typeof grid === "number" ? { square: grid } : grid;
  return [
    h("h2.caption", "A map of your own"),
    buildDropZone(
      "Choose a map, or drop it here",
      "A picture (PNG, JPEG or WebP), or a Universal VTT file with its walls.",
      uploadMap,
    ),
    picture &&
      buildButton("Line up the grid", () =>
        showGridDialog(picture, lines && { left: 0, top: 0, ...lines }, true),
      ),
    h("h2.caption", "A blank grid"),
    buildSizeForm(draft),
  ];
}
