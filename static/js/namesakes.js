// Asking for the folders of files that share a name: a browser does not say where a file was.
import { element, onPress } from "./dom.js";

/** @typedef {{name: string, state: string}} Named */

export class Namesakes {
  /** @type {Named[][]} */
  #groups = [];
  /** @type {HTMLInputElement[]} */
  #fields = [];
  #labels = element("div");

  /**
   * @param {(upload: Named, name: string) => Promise<void>} rename
   * @param {() => void} onRenamed
   */
  constructor(rename, onRenamed) {
    this.rename = rename;
    const problem = element("div.alert.alert-danger.mt-2.mb-0", { role: "alert", hidden: true });
    const button = element(
      "button.btn.btn-sm.btn-outline-primary.mt-2",
      { type: "button" },
      "Use these folders",
    );
    const why =
      "Some files have the same name, so they count as lying in folders 1, 2 and so on. " +
      "Give their real folders, which name them in the result and in the command that repeats " +
      "it. If one file replaces another, remove the older one.";
    this.root = element(
      "div.namesakes.alert.alert-info.mt-3.mb-0",
      { hidden: true },
      element("p.mb-0", why),
      this.#labels,
      button,
      problem,
    );
    onPress(button, problem, () => this.#useFolders().finally(onRenamed));
    this.#labels.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter") return;
      event.preventDefault(); // it would start the run
      button.click();
    });
  }

  /**
   * Numbers the files as the server does: the first of each name, the second, and so on.
   * @param {Named[]} uploads
   * @param {string[]} taken The names of files elsewhere in the page.
   */
  show(uploads, taken) {
    /** @type {Named[][]} */
    const groups = [];
    for (const upload of uploads) {
      const same = uploads.filter(({ name }) => name === upload.name);
      if (same.length > 1 || taken.includes(upload.name))
        (groups[same.indexOf(upload)] ??= []).push(upload);
    }
    this.#groups = groups;
    this.root.hidden = !groups.length || uploads.some(({ state }) => state !== "done");
    this.#fields = groups.map(
      (_, index) =>
        this.#fields[index] ??
        element("input.form-control", { placeholder: index + 1, spellcheck: false }),
    );
    const names = (/** @type {Named[]} */ group) => group.map(({ name }) => name).join(", ");
    this.#labels.replaceChildren(
      ...groups.map((group, index) =>
        element(
          "label.w-100.mt-2.text-break",
          `Folder ${index + 1}, with ${names(group)}`,
          this.#fields[index],
        ),
      ),
    );
  }

  async #useFolders() {
    const folders = this.#fields.map((field) => field.value.trim().replace(/[/\\]+$/, ""));
    if (folders.includes("") || new Set(folders).size < folders.length)
      throw new Error("Give each folder a name of its own.");
    const renaming = this.#groups.flatMap((group, index) =>
      group.map((upload) => this.rename(upload, `${folders[index]}/${upload.name}`)),
    );
    await Promise.all(renaming);
  }
}
