// Step 3: the model, its layers and its checkpoints.
import { byId } from "../dom.js";
import { CheckpointedModel } from "../form/checkpointed-model.js";
import { LayerTree } from "../form/layer-tree.js";

export class ModelStep extends CheckpointedModel {
  #layers;

  /** `onVectors` is called when an upload ends with nothing left to choose. */
  constructor(catalogue, form, { onVectors, choice }) {
    const layers = new LayerTree();
    super(form, catalogue, {
      choice,
      onModel: (model) => layers.show(model?.layers),
      onUploaded: () => byId("layers").hidden && byId("saved").hidden && onVectors(),
    });
    this.#layers = layers;
    // Whoever opens this has more to add before the run starts.
    byId("checkpoints")
      .querySelector("summary")
      .addEventListener("click", () => {
        form.fields.auto.checked = false;
        form.refresh();
      });
  }

  get missing() {
    return super.missing || this.#layers.missing;
  }

  get request() {
    return { ...super.request, layers: this.#layers.chosen };
  }
}
