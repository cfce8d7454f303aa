// A model that is already trained, and the layer to explain.
import { LatestRun } from "../api.js";
import { byId, tell } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { awaitsLookUp, offerHub } from "../flow.js";
import { count } from "../format.js";

export class ModelStep {
  ready = false;
  #inspecting = new LatestRun(byId("model-status"));
  #hub = "";

  constructor(catalogue, fields, onChange) {
    Object.assign(this, { fields, onChange });
    const role = (files) => (files.length > 1 ? "part" : "model");
    this.zones = [
      new DropZone(byId("units-model"), {
        role,
        replaces: true,
        onSettled: () => this.#choose(""),
      }),
    ];
    const lookUp = (name) => {
      this.zones[0].clear();
      this.#choose(name);
    };
    offerHub(catalogue, fields.hub, lookUp, () => {
      if (this.#hub) this.#offer([]);
      this.#hub = "";
      this.refresh();
    });
    // The other modes do not show the field, so they must not use its name.
    for (const mode of fields.mode)
      mode.addEventListener("change", () => fields.hub.value && this.#choose(""));
    fields.member.addEventListener("change", () => this.refresh());
  }

  get request() {
    return {
      model: this.#hub ? { hub: this.#hub } : { uploads: this.zones[0].ids },
      member: this.fields.member.value || null,
    };
  }

  async refresh() {
    const [files] = this.zones;
    this.#inspecting.forget();
    this.#show([]);
    if (awaitsLookUp(this.fields.hub, this.#hub, byId("model-status"))) return;
    if (!(this.#hub || files.uploads.length) || !files.done) return;
    const outcome = await this.#inspecting.ask(
      { kind: "inspect", ...this.request },
      "Looking inside the model",
    );
    if (!outcome?.report) return outcome && tell(byId("model-problem"), outcome.error);
    const { name, format, layers, members } = outcome.report;
    if (members)
      return this.#offer([
        new Option("Choose a file…", ""),
        ...members.map((each) => new Option(each)),
      ]);
    byId("model-status").textContent = `${name}: ${format}.`;
    this.#show(layers);
  }

  #choose(hub) {
    this.fields.hub.value = this.#hub = hub;
    this.#offer([]);
    this.refresh();
  }

  #offer(members) {
    this.fields.member.replaceChildren(...members);
    byId("members").hidden = !members.length;
  }

  #show(layers) {
    tell(byId("model-problem"));
    this.fields.layer.replaceChildren(
      ...layers.map(({ name, width }) => new Option(`${name} (${count(width)} wide)`, name)),
    );
    byId("layers").hidden = layers.length < 2;
    this.ready = layers.length > 0;
    this.onChange();
  }
}
