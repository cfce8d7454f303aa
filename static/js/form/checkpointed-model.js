// A model with its checkpoints: uploaded, among its own files, or revisions on the Hub.
// Its templates are `form/model.html` and `form/checkpoints.html`.
import { byId } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { ModelChooser } from "./model-chooser.js";
import { SavedCheckpoints } from "./saved-checkpoints.js";

export class CheckpointedModel {
  #saved = new SavedCheckpoints(() => this.chooser.inspect());

  /**
   * @param {import("./run-form.js").RunForm} form
   * @param {{hub_names: boolean}} catalogue
   * @param {import("./model-chooser.js").Settings} settings
   */
  constructor(form, catalogue, { asks = () => ({}), onModel, ...settings }) {
    this.form = form;
    /** @type {ModelChooser} */
    this.chooser = new ModelChooser(form, catalogue, {
      ...settings,
      asks: () => (this.checkpoints.done ? { ...asks(), ...this.#checkpointFields() } : null),
      onModel: (model) => {
        onModel?.(model);
        this.#show(model);
      },
      onReplaced: () => {
        this.#saved.clear();
        this.checkpoints.compareNames();
      },
    });
    /** @type {DropZone} */
    this.checkpoints = new DropZone(byId("checkpoint-files"), {
      role: () => "part",
      choice: settings.choice,
      recurs: () => true,
      taken: () => this.chooser.files.names,
      onSettled: () => this.chooser.inspect(),
    });
    this.zones = [this.chooser.files, this.checkpoints];
    form.fields.revisions.addEventListener("change", () => this.chooser.inspect());
  }

  get missing() {
    return this.checkpoints.missing || this.chooser.missing;
  }

  /** @returns {object} */
  get request() {
    return { ...this.chooser.request, saved_checkpoints: [], ...this.#checkpointFields() };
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

  /** @param {import("./model-chooser.js").Model | null} model */
  #show(model) {
    byId("revisions").hidden = !this.chooser.hub;
    if (model && this.#saved.offer(model.saved_checkpoints, this.chooser.files))
      this.chooser.inspect(); // to check those that are ticked
  }
}
