// A model that is already trained, and the layer to explain. In training, it is the pretrained
// vectors, and may stay empty.
import { byId } from "../dom.js";
import { draft } from "../form/draft.js";
import { ModelChooser } from "../form/model-chooser.js";
import { count } from "../format.js";

export class ModelStep {
  constructor(catalogue, form) {
    const { mode } = (this.fields = form.fields);
    this.chooser = new ModelChooser(form, catalogue, {
      asks: () => (mode.value === "corpus" ? { use: "classifier" } : {}),
      takesHub: () => mode.value === "task",
      onModel: (model) => this.#show(model?.layers ?? []),
    });
    this.zones = this.chooser.zones;
  }

  get missing() {
    return this.fields.mode.value === "train" && this.chooser.isEmpty ? "" : this.chooser.missing;
  }

  get request() {
    const { model, member } = this.chooser.request;
    const { mode, layer } = this.fields;
    if (mode.value === "train") return { vectors: model.uploads, member };
    return { model, member, layers: mode.value === "task" && layer.value ? [layer.value] : [] };
  }

  resume() {
    return this.chooser.resume();
  }

  #show(layers) {
    this.fields.layer.replaceChildren(
      ...layers.map(({ name, width }) => new Option(`${name} (${count(width)} wide)`, name)),
    );
    byId("layers").hidden = layers.length < 2;
    draft.keep(byId("layers"), JSON.stringify(layers));
  }
}
