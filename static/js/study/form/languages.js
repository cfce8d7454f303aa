// A study's languages, as tick boxes. Its template is `study/languages.html`.
import { byId, element } from "../../dom.js";
import { offerAllOrNone } from "../../form/choices.js";

/** @typedef {{languages: Record<string, string>, suites: Record<string, {summary: string, tasks: Record<string, string[]>}>, hub_names: boolean, blimp: Record<string, string>}} Catalogue */

/** @param {string} typed */
export const commaList = (typed) =>
  typed
    .split(",")
    .map((each) => each.trim())
    .filter(Boolean);

export class Languages {
  #list = byId("languages");

  /**
   * @param {Catalogue} catalogue
   * @param {HTMLInputElement} others The field for those that no suite has.
   */
  constructor({ languages }, others) {
    this.names = languages;
    this.others = others;
    const byName = Object.entries(languages).sort(([, a], [, b]) => a.localeCompare(b));
    for (const [value, name] of byName) {
      const box = element("input.form-check-input", { type: "checkbox", name: "languages", value });
      this.#list.append(element("label.form-check", box, name));
    }
    offerAllOrNone(this.#list);
  }

  /** @returns {Record<string, string>} Their names by their codes, or by what was typed. */
  get chosen() {
    const codes = this.#boxes.filter((box) => box.checked).map((box) => box.value);
    const known = Object.entries(this.names);
    const typed = commaList(this.others.value).map(
      (each) =>
        known.find((both) => both.some((it) => it.toLowerCase() === each.toLowerCase())) ?? [
          each,
          each,
        ],
    );
    return Object.fromEntries([...codes.map((code) => [code, this.names[code]]), ...typed]);
  }

  get missing() {
    return Object.keys(this.chosen).length ? "" : "Tick at least one language.";
  }

  /** @param {string[]} codes One that is ticked stays in sight, so that no choice is dropped. */
  offer(codes) {
    for (const box of this.#boxes) {
      box.disabled = !codes.includes(box.value) && !box.checked;
      box.parentElement.hidden = box.disabled;
    }
  }

  get #boxes() {
    return [...this.#list.querySelectorAll("input")];
  }
}
