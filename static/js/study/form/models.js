// A study's models: Hub names, uploads, and a family of vector files. Its template is
// `study/models.html`.
import { byId } from "../../dom.js";
import { DropZone } from "../../drop-zone.js";
import { draft } from "../../form/draft.js";
import { ModelChooser } from "../../form/model-chooser.js";
import { FileLanguages } from "./file-languages.js";
import { hubModels } from "./hub-list.js";

const COUNT = "uploaded models";

export class Models {
  /** @type {ModelChooser[]} */
  #choosers = [];

  /**
   * @param {import("../../form/run-form.js").RunForm} form
   * @param {{hub_names: boolean}} catalogue
   */
  constructor(form, catalogue) {
    this.form = form;
    byId("hub-list").hidden = !catalogue.hub_names;
    byId("uploaded").toggleAttribute("open", !catalogue.hub_names);
    const files = new DropZone(byId("family-files"), {
      role: () => "model",
      onSettled: form.refresh,
    });
    this.family = new FileLanguages(byId("family-languages"), files);
    for (let made = 0; made < (draft.get(COUNT) ?? 1); made++) this.#addChooser();
    byId("another-model").addEventListener("click", () => {
      const row = this.#addChooser();
      draft.set(COUNT, this.#choosers.length);
      draft.keep(row);
      row.querySelector("input").focus();
    });
  }

  get zones() {
    return [...this.#choosers.flatMap(({ zones }) => zones), this.family.zone];
  }

  get request() {
    const { fields } = this.form;
    const uploaded = this.#used.map(({ request: { model, member }, settings }) => ({
      name: fields[`${settings.prefix}name`].value,
      ...model,
      member,
    }));
    const { groups } = this.family;
    const family = groups.length ? [{ name: fields.family_name.value, by_language: groups }] : [];
    return [...hubModels(fields.hub_names.value), ...uploaded, ...family];
  }

  /** Of those that were given. Whether there must be any is for the page to say. */
  get missing() {
    const parts = [...this.#used, this.family.zone, this.family];
    return parts.find((part) => part.missing)?.missing ?? "";
  }

  resume() {
    return Promise.all(this.#choosers.map((chooser) => chooser.resume()));
  }

  get #used() {
    return this.#choosers.filter((chooser) => !chooser.isEmpty);
  }

  #addChooser() {
    const prefix = `model-${this.#choosers.length + 1}-`;
    const html = byId("uploaded-model").innerHTML.replaceAll("PREFIX", prefix);
    byId("uploaded-list").insertAdjacentHTML("beforeend", html);
    this.#choosers.push(new ModelChooser(this.form, { hub_names: false }, { prefix }));
    return byId("uploaded-list").lastElementChild;
  }
}
