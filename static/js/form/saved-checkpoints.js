// The checkpoints that came among a model's own files, as a choice.
import { byId, element } from "../dom.js";
import { offerAllOrNone, option } from "./choices.js";
import { draft } from "./draft.js";
import { ticked } from "../start/choice.js";

export class SavedCheckpoints {
  #list = byId("saved-list");

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#list.addEventListener("change", onChange);
    offerAllOrNone(this.#list);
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
   * @param {{names: string[]}} files The model's uploads.
   * @returns {boolean} Whether that ticked some.
   */
  offer(names, files) {
    if (this.#list.children.length) return false;
    const item = (/** @type {string} */ value) => {
      const defaultChecked = files.names.some((name) => `${name}/`.startsWith(`${value}/`));
      return element("li", option({ type: "checkbox", name: "saved", value, defaultChecked }));
    };
    this.#list.replaceChildren(...names.map(item));
    draft.keep(this.#list, `${files.names} ${names}`);
    byId("saved").hidden = !names.length;
    return this.chosen.length > 0;
  }
}
