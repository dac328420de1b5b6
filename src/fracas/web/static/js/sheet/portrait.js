// The sheet's control for the token picture.

import { postFile, toRefusal } from "../api.js";
import { h } from "../dom.js";
import { bindFileDrop, buildButton, buildIcon, toSentence } from "../widgets.js";

const PATH = ["sheet", "picture"];

export class PortraitPicker {
  problem = "";

  /** @param {import("./model.js").FormModel} model */
  constructor(model) {
    this.model = model;
  }

  /** @param {File | undefined} file */
  async uploadFile(file) {
    if (!file) return;
    try {
      const { picture } = await postFile("token/upload", file);
      this.problem = "";
      this.model.setValue(PATH, picture);
    } catch (error) {
      this.problem = toRefusal(error).error;
      this.model.requestRender();
    }
  }

  buildPanel() {
    const picture = this.model.getValue(PATH);
    return h(
      "div.portrait",
      {
        "data-help": "A PNG, JPEG or WebP picture for its token. You can also drop one here.",
        ...bindFileDrop(([file]) => this.uploadFile(file)),
      },
      h(
        "label",
        picture ? h("img", { src: picture, alt: "" }) : h("span.blank", buildIcon("upload")),
        h("span", picture ? "Change picture" : "Add a picture"),
        h("input.unseen", {
          type: "file",
          accept: "image/png,image/jpeg,image/webp",
          onchange: ({ target }) =>
            this.uploadFile(target.files?.[0]).then(() => (target.value = "")),
        }),
      ),
      picture &&
        buildButton("Remove picture", () => this.model.setValue(PATH, undefined), {
          class: "quiet",
        }),
      this.problem && h("p.problem", { role: "alert" }, toSentence(this.problem)),
    );
  }
}
