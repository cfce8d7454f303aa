// A model's layers as tick boxes, each above those inside it. Its template is `form/layers.html`.
import { byId, element } from "../dom.js";
import { count } from "../format.js";
import { ticked } from "../start/choice.js";
import { offerAllOrNone, option } from "./choices.js";
import { draft } from "./draft.js";

/** @typedef {import("./model-chooser.js").Layer} Layer */

export class LayerTree {
  #tree = byId("layer-tree");
  #shown = "";

  constructor() {
    offerAllOrNone(this.#tree);
  }

  /** @returns {string[]} None where there is nothing to choose. */
  get chosen() {
    return byId("layers").hidden ? [] : ticked(this.#tree);
  }

  get missing() {
    return byId("layers").hidden || this.chosen.length ? "" : "Tick at least one layer.";
  }

  /** @param {Layer[]} layers */
  show(layers = []) {
    byId("layers").hidden = layers.length < 2;
    // Adding a checkpoint must not undo the choice of layers.
    if (!layers.length || this.#shown === (this.#shown = JSON.stringify(layers))) return;
    /** @type {(layer: Layer) => HTMLElement} */
    const item = ({ name: value, width, parent }) => {
      const inner = layers.filter((layer) => layer.parent === value);
      const box = { type: "checkbox", name: "layers", value, defaultChecked: !parent };
      const label = option(box, `${count(width)} wide`);
      return element("li", label, inner.length && element("ul", inner.map(item)));
    };
    this.#tree.replaceChildren(...layers.filter((layer) => !layer.parent).map(item));
    draft.keep(this.#tree, this.#shown);
  }
}
