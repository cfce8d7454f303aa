// Step 1: the language and the suite, whose tasks are made ready before anything is uploaded.
import { LatestRun } from "../api.js";
import { byId, element, tell } from "../dom.js";
import { choice, ticked } from "./choice.js";

const OFFLINE_SUITE = "bundled";

export class LanguageStep {
  ready = false;
  #some; // the tasks that could be had, where not all could
  #preparing = new LatestRun(byId("language-status"));

  constructor(catalogue, fields, onChange) {
    Object.assign(this, { catalogue, fields, onChange });
    const languages = Object.entries(catalogue.languages);
    const group = (label, onWords) =>
      element(
        "optgroup",
        { label },
        languages
          .filter(([code]) => this.#suitesOf(code).some((id) => id !== "contextual") === onWords)
          .map(([code, name]) => new Option(name, code)),
      );
    fields.language.append(
      group("With tasks on single words", true),
      group("With tasks in sentences only", false),
    );
    fields.language.addEventListener("change", () => this.choose());
    fields.other.addEventListener("input", () => this.choose());
    byId("suites").addEventListener("change", () => this.choose(this.suite));
  }

  get language() {
    const { language, other } = this.fields;
    return language.value === "other" ? other.value.trim() : language.value;
  }

  get suite() {
    return ticked(byId("suites"))[0];
  }

  /** The ids of the tasks on offer. */
  get tasks() {
    if (!this.ready) return [];
    return this.#some ?? this.catalogue.suites[this.suite]?.tasks[this.language] ?? [];
  }

  async choose(wanted) {
    const code = this.fields.language.value;
    const offered = this.#suitesOf(code);
    const suite = offered.includes(wanted) ? wanted : offered[0];
    byId("other").hidden = code !== "other";
    this.#showSuites(code, suite);
    tell(byId("language-notice"));
    this.#preparing.forget();
    this.#some = undefined;
    this.ready = suite ? this.catalogue.suites[suite].ready.includes(code) : Boolean(this.language);
    this.onChange();
    if (suite && !this.ready) await this.#prepare(code, suite);
  }

  async #prepare(language, suite) {
    const outcome = await this.#preparing.ask(
      { kind: "prepare", language, suite },
      "Getting the tasks ready",
    );
    if (!outcome) return;
    const { report, error = report.error } = outcome;
    const warn = (message) =>
      byId("language-notice").replaceChildren(message, element("div.small.mt-1", error));
    byId("language-notice").hidden = !error;
    if (!error) this.catalogue.suites[suite].ready.push(language);
    else if (report) {
      this.#some = report.tasks;
      warn(`Some of the ${suite} tasks cannot be reached. The others are listed below.`);
    } else {
      const fallback = this.#suitesOf(language).includes(OFFLINE_SUITE);
      this.#showSuites(language, fallback ? OFFLINE_SUITE : undefined);
      const remedy = fallback
        ? `The ${OFFLINE_SUITE} suite is selected instead; its scores are not comparable.`
        : "You can still bring your own tasks.";
      warn(`The ${suite} tasks cannot be reached. ${remedy}`);
    }
    this.ready = true;
    this.onChange();
  }

  #suitesOf(code) {
    return Object.keys(this.catalogue.suites).filter(
      (id) => code in this.catalogue.suites[id].tasks,
    );
  }

  #showSuites(code, chosen) {
    const root = byId("suites");
    if (root.dataset.language !== code) {
      root.dataset.language = code;
      const card = (id) => {
        const { summary, tasks } = this.catalogue.suites[id];
        const title = `${id[0].toUpperCase()}${id.slice(1)}: ${tasks[code].length} task${tasks[code].length > 1 ? "s" : ""}`;
        return choice({ type: "radio", name: "suite", value: id }, title, summary);
      };
      root.replaceChildren(...this.#suitesOf(code).map(card));
      root.hidden = !root.children.length;
    }
    for (const input of root.querySelectorAll("input")) input.checked = input.value === chosen;
  }
}
