// Step 3: the model, its layers and its checkpoints.
import { LatestRun } from "../api.js";
import { byId, element, tell } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { awaitsLookUp, offerHub } from "../flow.js";
import { count } from "../format.js";
import { ticked } from "./choice.js";
import { SavedCheckpoints } from "./saved-checkpoints.js";

export class ModelStep {
  #inspecting = new LatestRun(byId("model-status"));
  #saved = new SavedCheckpoints(() => this.inspect());
  #known = false;
  #hub = "";
  #shownLayers = "";

  /** `onVectors` is called when an upload ends with nothing left to choose. */
  constructor(catalogue, fields, { onChange, onVectors, choice }) {
    Object.assign(this, { fields, onChange });
    const settled = async (byRemoval) => (await this.inspect()) && !byRemoval && onVectors();
    this.files = new DropZone(byId("model-files"), {
      role: (files) => (files.length > 1 ? "part" : "model"),
      replaces: true,
      choice: (files) => (files.length === 1 ? choice() : undefined),
      onSettled: (byRemoval) => {
        fields.hub.value = this.#hub = "";
        this.#forgetContents();
        settled(byRemoval);
      },
    });
    this.checkpoints = new DropZone(byId("checkpoint-files"), {
      role: () => "part",
      choice,
      recurs: () => true,
      taken: () => this.files.names,
      onSettled: () => this.inspect(),
    });

    offerHub(
      catalogue,
      fields.hub,
      (name) => this.#lookUp(name),
      () => (this.#hub ? this.#lookUp("") : this.inspect()),
    );
    fields.revisions.addEventListener("change", () => this.inspect());
    byId("members").addEventListener("change", () => {
      this.#saved.clear();
      this.inspect();
    });
    byId("layers").addEventListener("change", onChange);
    // Whoever opens this has more to add before the run starts.
    byId("checkpoints").addEventListener(
      "toggle",
      ({ target }) => target.open && (fields.auto.checked = false),
    );
  }

  get ready() {
    return this.#known && (byId("layers").hidden || this.layers.length > 0);
  }

  get layers() {
    return byId("layers").hidden ? [] : ticked(byId("layer-tree"));
  }

  get request() {
    return {
      model: this.#hub ? { hub: this.#hub } : { uploads: this.files.ids },
      member: ticked(byId("members"))[0] ?? null,
      checkpoints: this.checkpoints.ids,
      saved_checkpoints: this.#saved.chosen,
      revisions: this.#hub ? this.fields.revisions.value.split(/[\s,]+/).filter(Boolean) : [],
    };
  }

  /** Finds out what the model is. True if it is ready and has only one layer. */
  async inspect() {
    this.#inspecting.forget();
    tell(byId("problem"));
    byId("layers").hidden = true;
    byId("revisions").hidden = !this.#hub;
    byId("members").hidden = !byId("member-list").children.length;
    this.#setKnown(false);
    if (awaitsLookUp(this.fields.hub, this.#hub, byId("model-status"))) return false;
    const { uploads } = this.files;
    if (!(this.#hub || uploads.length) || !this.files.done || !this.checkpoints.done) return false;
    if (uploads[0]?.isVectors && !this.checkpoints.uploads.length) return this.#setKnown(true);

    const outcome = await this.#inspecting.ask(
      { kind: "inspect", ...this.request },
      "Looking inside the model",
    );
    if (outcome?.error) tell(byId("problem"), outcome.error);
    else if (outcome?.report.members) this.#showMembers(outcome.report.members);
    else if (outcome && this.#saved.offer(outcome.report.saved_checkpoints, this.files.names))
      this.inspect(); // to check those that are ticked
    else if (outcome) return this.#showModel(outcome.report) && byId("saved").hidden;
    return false;
  }

  #lookUp(name) {
    this.#hub = name;
    this.files.clear();
    this.#forgetContents();
    this.inspect();
  }

  #forgetContents() {
    byId("member-list").replaceChildren();
    this.#saved.clear();
    this.checkpoints.compareNames();
  }

  #setKnown(known) {
    this.#known = known;
    this.onChange();
    return known;
  }

  #showMembers(members) {
    byId("member-list").replaceChildren(
      ...members.map((value) => option({ type: "radio", name: "member", value })),
    );
    byId("members").hidden = false;
  }

  #showModel({ name, format, layers, checkpoints }) {
    const order = checkpoints.length > 1 ? ` Checkpoints in order: ${checkpoints.join(", ")}.` : "";
    byId("model-status").textContent = `${name}: ${format}.${order}`;
    const item = ({ name: value, width, parent }) => {
      const inner = layers.filter((layer) => layer.parent === value);
      const label = option({ type: "checkbox", value, checked: !parent }, `${count(width)} wide`);
      return element("li", label, inner.length && element("ul", inner.map(item)));
    };
    // Adding a checkpoint must not undo the choice of layers.
    if (this.#shownLayers !== (this.#shownLayers = JSON.stringify(layers))) {
      byId("layer-tree").replaceChildren(...layers.filter((layer) => !layer.parent).map(item));
    }
    byId("layers").hidden = layers.length === 1;
    return this.#setKnown(true) && layers.length === 1;
  }
}

const option = (input, note) =>
  element(
    "label.form-check",
    element("input.form-check-input", input),
    `${input.value} `,
    note && element("span.small.text-body-secondary", note),
  );
