// Which language each file of a drop zone is for. A code or name in its path suggests one.
import { element } from "../../dom.js";
import { draft } from "../../form/draft.js";

export class FileLanguages {
  #shown = "";
  /** @type {HTMLSelectElement[]} One for each of the zone's uploads. */
  #menus = [];

  /**
   * @param {HTMLElement} root
   * @param {import("../../drop-zone.js").DropZone} zone
   * @param {string} [ofNone] What it means that no file has a language, where that is allowed.
   */
  constructor(root, zone, ofNone) {
    this.root = root;
    this.zone = zone;
    this.ofNone = ofNone;
  }

  /** @returns {{language: string, uploads: string[]}[]} Empty if no file has a language. */
  get groups() {
    const ids = Map.groupBy(this.zone.ids, (_, place) => this.#menus[place]?.value);
    return [...ids].flatMap(([language, uploads]) => (language ? [{ language, uploads }] : []));
  }

  get missing() {
    const open = this.#menus.findIndex((menu) => !menu.value);
    if (open < 0 || (this.ofNone && !this.groups.length)) return "";
    return `Choose the language of ${this.zone.names[open]}, or remove it.`;
  }

  /** @param {Record<string, string>} languages Names by code. */
  show(languages) {
    const { names } = this.zone;
    if (this.#shown === (this.#shown = JSON.stringify([names, languages]))) return;
    this.#menus = names.map((name) => this.#menu(name, languages));
    const rows = this.#menus.map((menu, place) => {
      const row = element("label.chooser.mt-2", `Language of ${names[place]}`, menu);
      draft.keep(row, `suggested ${menu.value}`);
      return row;
    });
    this.root.replaceChildren(...rows);
  }

  /** @type {(file: string, languages: Record<string, string>) => HTMLSelectElement} */
  #menu(file, languages) {
    const words = file.toLowerCase().split(/[^\p{L}]+/u);
    const all = Object.entries(languages);
    const named = all.filter((both) => both.some((each) => words.includes(each.toLowerCase())));
    const options = all.map(([code, name]) => {
      const isSuggested = named.length === 1 && named[0][0] === code;
      return new Option(name, code, isSuggested, isSuggested);
    });
    const none = new Option(this.ofNone ?? "Choose…", "");
    return element(
      "select.form-select.form-select-sm",
      { name: `${this.root.id} ${file}` },
      none,
      options,
    );
  }
}

/** @param {FileLanguages} files The request's fields for these own tasks. */
export const ownTasksOf = ({ groups, zone }) => ({
  task_uploads: groups.length ? [] : zone.ids,
  tasks_by_language: groups,
});
