// Step 3: the model, its layers and its checkpoints.
import { byId } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { LayerTree } from "../form/layer-tree.js";
import { ModelChooser } from "../form/model-chooser.js";
import { SavedCheckpoints } from "./saved-checkpoints.js";

export class ModelStep {
  #layers = new LayerTree();
  #saved = new SavedCheckpoints(() => this.chooser.inspect());

  /** `onVectors` is called when an upload ends with nothing left to choose. */
  constructor(catalogue, form, { onVectors, choice }) {
    const { fields } = (this.form = form);
    this.chooser = new ModelChooser(form, catalogue, {
      choice,
      asks: () => (this.checkpoints.done ? this.#checkpointFields() : null),
      onModel: (model) => this.#show(model),
      onReplaced: () => {
        this.#saved.clear();
        this.checkpoints.compareNames();
      },
      onUploaded: () => byId("layers").hidden && byId("saved").hidden && onVectors(),
    });
    this.checkpoints = new DropZone(byId("checkpoint-files"), {
      role: () => "part",
      choice,
      recurs: () => true,
      taken: () => this.chooser.files.names,
      onSettled: () => this.chooser.inspect(),
    });
    this.zones = [this.chooser.files, this.checkpoints];

    fields.revisions.addEventListener("change", () => this.chooser.inspect());
    // Whoever opens this has more to add before the run starts.
    byId("checkpoints")
      .querySelector("summary")
      .addEventListener("click", () => {
        fields.auto.checked = false;
        form.refresh();
      });
  }

  get missing() {
    return this.checkpoints.missing || this.chooser.missing || this.#layers.missing;
  }

  get request() {
    return {
      ...this.chooser.request,
      saved_checkpoints: [],
      ...this.#checkpointFields(),
      layers: this.#layers.chosen,
    };
  }

  resume() {
    this.checkpoints.compareNames();
    return this.chooser.resume();
  }

  /** Those that are not empty. */
  #checkpointFields() {
    const revisions = this.chooser.hub ? this.form.fields.revisions.value : "";
    const lists = {
      checkpoints: this.checkpoints.ids,
      saved_checkpoints: this.#saved.chosen,
      revisions: revisions.split(/[\s,]+/).filter(Boolean),
    };
    return Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length));
  }

  #show(model) {
    byId("revisions").hidden = !this.chooser.hub;
    this.#layers.show(model?.layers);
    if (model && this.#saved.offer(model.saved_checkpoints, this.chooser.files))
      this.chooser.inspect(); // to check those that are ticked
  }
}
