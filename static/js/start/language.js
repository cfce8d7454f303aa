// Step 1: the language and the suite, whose tasks are made ready before anything is uploaded.
import { LatestRun } from "../api.js";
import { byId, element, tell } from "../dom.js";
import { draft } from "../form/draft.js";
import { retryButton } from "../form/problems.js";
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

  get missing() {
    if (!this.fields.language.value) return "Choose a language.";
    if (!this.language) return "Give the language's name or code.";
    if (!byId("other").hidden && !this.fields.other.validity.valid) return this.fields.other.title;
    return this.ready ? "" : "Getting the tasks ready.";
  }

  resume() {
    return this.choose(draft.get("suite"));
  }

  /** The ids of the tasks on offer. */
  get tasks() {
    if (!this.ready) return [];
    return this.#some ?? this.catalogue.suites[this.suite]?.tasks[this.language] ?? [];
  }

  async choose(wanted) {
    const code = this.fields.language.value;
    const offered = this.#suitesOf(code);
    const suite = offered.includes(wanted) ? wanted : this.#firstSuite(code);
    draft.set("suite", suite);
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
    const retry = retryButton(() => this.choose(suite));
    const warn = (message) =>
      byId("language-notice").replaceChildren(message, element("div.small.mt-1", error), retry);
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

  /** The first that is on offer, unless it has a single task and the bundled one has more. */
  #firstSuite(code) {
    const [first] = this.#suitesOf(code);
    const size = (id) => this.catalogue.suites[id]?.tasks[code]?.length ?? 0;
    return size(first) === 1 && size(OFFLINE_SUITE) > 1 ? OFFLINE_SUITE : first;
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
