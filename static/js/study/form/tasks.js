// A study's tasks: as for one run, but a language may lack some, and have its own files.
import { byId, element } from "../../dom.js";
import { TasksStep } from "../../start/tasks.js";
import { FileLanguages, ownTasksOf } from "./file-languages.js";

export class StudyTasks extends TasksStep {
  #previewed = "";
  #names = {}; // of the chosen languages
  #languages = new FileLanguages(byId("own-languages"), this.files, "Every language");

  /** @returns {string[]} A task that none of the languages has is hidden, and keeps its tick. */
  get chosen() {
    const boxes = [...byId("tasks").querySelectorAll("input")];
    return boxes
      .filter((box) => box.checked && !box.closest("label").hidden)
      .map((box) => box.value);
  }

  get missing() {
    return this.files.missing || this.#languages.missing || super.missing;
  }

  /** What the preview reads: the files of one language. */
  get request() {
    return { ...super.request, task_uploads: this.#languages.groups[0]?.uploads ?? this.files.ids };
  }

  get ofStudy() {
    const { tasks, ...others } = super.request;
    const code = this.#languages.groups[0]?.language;
    const named = tasks.map((id) =>
      code && !this.chosen.includes(id) ? withoutCode(id, code) : id,
    );
    return { ...others, tasks: named, ...ownTasksOf(this.#languages) };
  }

  /**
   * @param {Record<string, string[]>} offers The suite's tasks, by language.
   * @param {Record<string, string>} languages The chosen ones' names, by code.
   */
  follow(offers, languages) {
    const codes = Object.keys(languages);
    this.offer([
      ...new Set(
        Object.values(offers)
          .sort((a, b) => b.length - a.length)
          .flat(),
      ),
    ]);
    for (const box of byId("tasks").querySelectorAll("input")) {
      const { length } = codes.filter((code) => offers[code]?.includes(box.value));
      const text = box.nextElementSibling;
      const note =
        text.querySelector(".fw-semibold") ?? text.appendChild(element("small.fw-semibold"));
      note.textContent =
        length < codes.length ? `In ${length} of your ${codes.length} languages` : "";
      box.closest("label").hidden = !length;
    }
    byId("suite-tasks").hidden = !codes.some((code) => offers[code]);
    this.#languages.show((this.#names = languages));
    if (this.files.done && this.#previewed !== `${this.request.task_uploads}`) this.preview();
  }

  preview() {
    this.#languages.show(this.#names);
    this.#previewed = `${this.request.task_uploads}`;
    return super.preview();
  }
}

/** @type {(task: string, code: string) => string} A study knows case_de and case_fi as `case`. */
const withoutCode = (task, code) =>
  task
    .split(/(?=[-_. ])/)
    .filter((part) => part.replace(/^[-_. ]/, "") !== code)
    .join("")
    .replace(/^[-_. ]/, "");
