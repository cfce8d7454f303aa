// A model, as files or by its Hub name, which the server looks at before any run is started.
// Its template is `form/model.html`.
import { LatestRun } from "../api.js";
import { byId } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { ticked } from "../start/choice.js";
import { option } from "./choices.js";
import { draft } from "./draft.js";
import { showProblem } from "./problems.js";

/** @typedef {{name: string, width: number, parent: string | null}} Layer */
/** @typedef {{name: string, format: string, layers: Layer[], checkpoints: string[], saved_checkpoints: string[]}} Model */

/**
 * @typedef {object} Settings
 * @property {string} [prefix] As given to the template, where a page has several models.
 * @property {() => object | null} [asks] More fields for the `inspect` run, such as `use`; null
 *   while they are not settled.
 * @property {() => boolean} [takesHub] Whether the Hub's field is in use now.
 * @property {(model: Model | null) => void} [onModel] Called with null while none is known.
 * @property {() => void} [onReplaced] Other files, another name or another member were chosen.
 * @property {() => void} [onUploaded] New files have arrived, and are known to be a model.
 * @property {() => object | undefined} [choice] The tasks, so that less of a vector file is sent.
 */

/** @type {Omit<Model, "name">} */
const VECTORS = { format: "word vectors", layers: [], checkpoints: [], saved_checkpoints: [] };

export class ModelChooser {
  /** @type {Model | null} */
  model = null;
  #hub = ""; // the name that was looked up

  /**
   * @param {import("./run-form.js").RunForm} form
   * @param {{hub_names: boolean}} catalogue
   * @param {Settings} settings
   */
  constructor(form, catalogue, settings = {}) {
    this.form = form;
    this.settings = settings;
    this.field = /** @type {HTMLInputElement} */ (this.#part("hub").querySelector("input"));
    this.inspecting = new LatestRun(this.#part("model-status"));
    this.files = new DropZone(this.#part("model-files"), {
      role: (/** @type {unknown[]} */ files) => (files.length > 1 ? "part" : "model"),
      replaces: true,
      choice: /** @type {any} */ (
        (/** @type {unknown[]} */ files) => (files.length === 1 ? settings.choice?.() : undefined)
      ),
      onAdd: () => this.#name((this.field.value = "")),
      onSettled: async (/** @type {boolean} */ byRemoval) => {
        if (this.hub) return this.inspect();
        if ((await this.#replace()) && !byRemoval) settings.onUploaded?.();
      },
    });
    this.zones = [this.files];

    this.#part("hub").hidden = !catalogue.hub_names;
    this.#part("look-up").addEventListener("click", () => this.#lookUp());
    this.field.addEventListener("keydown", (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // it would start the run
      this.#lookUp();
    });
    this.field.addEventListener("input", () => {
      if (!this.#hub) return this.inspect();
      this.#name("");
      this.#replace();
    });
    this.#part("members").addEventListener("change", () => {
      settings.onReplaced?.();
      this.inspect();
    });
  }

  /** The Hub name in use. It stands in for the files, which stay in case it is a wrong one. */
  get hub() {
    return this.#typed && this.#hub;
  }

  get isEmpty() {
    return !this.#typed && !this.files.uploads.length;
  }

  get request() {
    return {
      model: this.hub ? { hub: this.hub } : { uploads: this.files.ids },
      member: ticked(this.#part("members"))[0] ?? null,
    };
  }

  get missing() {
    if (this.model) return "";
    if (this.isEmpty) return "Choose a model.";
    if (this.#typed !== this.hub) return "Press Look up, or empty the Hugging Face name.";
    if (!this.hub && this.files.missing) return this.files.missing;
    if (!this.#part("model-problem").hidden) return "The model cannot be used: see its message.";
    const isAsked = !this.#part("members").hidden && !this.request.member;
    return isAsked ? "Choose one of the models in your files." : "Looking inside the model.";
  }

  resume() {
    this.#hub ||= draft.get(this.field.name) ?? "";
    return this.inspect();
  }

  /** @returns {Promise<Model | null>} What the model is. Call it again when `asks` changes. */
  async inspect() {
    const asked = this.settings.asks ? this.settings.asks() : {};
    const { uploads } = this.files;
    this.inspecting.forget();
    showProblem(this.#part("model-problem"));
    this.#know(null);
    if (this.#typed !== this.hub) return this.#say("Press Look up to use this name.");
    if (this.isEmpty || !asked || !(this.hub || this.files.done)) return null;
    if (!this.hub && uploads[0].isVectors && !Object.keys(asked).length) {
      const [{ name }] = uploads; // the look at its first megabyte has said enough
      return this.#know({ ...VECTORS, name });
    }
    const request = { kind: "inspect", ...this.request, ...asked };
    /** @type {{report?: Model & {members?: string[]}, error?: string} | null} */
    const outcome = await this.inspecting.ask(request, "Looking inside the model");
    if (outcome?.report?.members) return this.#offer(outcome.report.members);
    if (outcome?.error)
      showProblem(this.#part("model-problem"), outcome.error, () => this.inspect());
    return outcome && this.#know(outcome.report ?? null);
  }

  get #typed() {
    return this.settings.takesHub?.() === false ? "" : this.field.value.trim();
  }

  #lookUp() {
    if (!this.#typed) return this.field.focus();
    this.#name(this.#typed);
    this.#replace();
  }

  /** @param {string} name */
  #name(name) {
    draft.set(this.field.name, (this.#hub = name));
  }

  #replace() {
    this.#part("member-list").replaceChildren();
    this.#part("members").hidden = true;
    this.settings.onReplaced?.();
    return this.inspect();
  }

  /** @param {string[]} members */
  #offer(members) {
    const name = `${this.settings.prefix ?? ""}member`;
    const list = this.#part("member-list");
    const earlier = this.request.member;
    list.replaceChildren(...members.map((value) => option({ type: "radio", name, value })));
    this.#part("members").hidden = false;
    draft.keep(list, `${this.hub}${this.files.ids} ${members}`);
    return this.request.member && !earlier ? this.inspect() : this.#know(null);
  }

  /** @param {Model | null} model */
  #know(model) {
    this.model = model;
    const order =
      model?.checkpoints.length > 1 && `Checkpoints in order: ${model.checkpoints.join(", ")}.`;
    const unused =
      this.hub && this.files.uploads.length && "Empty the name to use your files instead.";
    this.#say(
      [model && `${model.name}: ${model.format}.`, order, unused].filter(Boolean).join(" "),
    );
    this.settings.onModel?.(model);
    this.form.refresh();
    return this.model;
  }

  /** @type {(text: string) => null} */
  #say(text) {
    this.#part("model-status").textContent = text;
    return null;
  }

  /** @param {string} id */
  #part(id) {
    return byId(`${this.settings.prefix ?? ""}${id}`);
  }
}
