// The checkpoints that came among a model's own files, as a choice.
import { byId, element } from "../dom.js";
import { ticked } from "./choice.js";

export class SavedCheckpoints {
  #list = byId("saved-list");

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#list.addEventListener("change", onChange);
    for (const [id, checked] of Object.entries({ "all-saved": true, "no-saved": false })) {
      byId(id).addEventListener("click", () => {
        for (const box of this.#list.querySelectorAll("input")) box.checked = checked;
        onChange();
      });
    }
  }

  /** @returns {string[]} */
  get chosen() {
    return ticked(this.#list);
  }

  clear() {
    this.#list.replaceChildren();
    byId("saved").hidden = true;
  }

  /**
   * Lists them, once for a model. Those that were dropped one by one are meant to be probed.
   * @param {string[]} names
   * @param {string[]} dropped The names of the uploads.
   * @returns {boolean} Whether that ticked some.
   */
  offer(names, dropped) {
    if (this.#list.children.length) return false;
    const option = (/** @type {string} */ value) => {
      const checked = dropped.some((name) => name === value || name.startsWith(`${value}/`));
      const box = element("input.form-check-input", { type: "checkbox", value, checked });
      return element("li", element("label.form-check", box, value));
    };
    this.#list.replaceChildren(...names.map(option));
    byId("saved").hidden = !names.length;
    return this.chosen.length > 0;
  }
}
