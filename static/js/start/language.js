// Step 1: the language and the suite, whose tasks are made ready before anything is uploaded.
import { LatestRun } from "../api.js";
import { byId, element, tell } from "../dom.js";
import { choice, ticked } from "./choice.js";

const OFFLINE_SUITE = "bundled";

export class LanguageStep {
  ready = false;
  #preparing = new LatestRun(byId("language-status"));

  constructor(catalogue, fields, onChange) {
    Object.assign(this, { catalogue, fields, onChange });
    const languages = Object.entries(catalogue.languages);
    const group = (label, ids) =>
      element(
        "optgroup",
        { label },
        languages
          .filter(([code]) => this.#suitesOf(code).some((id) => id !== "contextual") === ids)
          .map(([code, name]) => new Option(name, code)),
      );
    fields.language.append(group("With tasks on single words", true), group("With tasks in sentences only", false));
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
    return (this.ready && this.catalogue.suites[this.suite]?.tasks[this.language]) || [];
  }

  async choose(wanted) {
    const code = this.fields.language.value;
    const offered = this.#suitesOf(code);
    const suite = offered.includes(wanted) ? wanted : offered[0];
    byId("other").hidden = code !== "other";
    this.#showSuites(code, suite);
    tell(byId("language-notice"));
    this.#preparing.forget();
    this.ready = suite ? this.catalogue.suites[suite].ready.includes(code) : Boolean(this.language);
    this.onChange();
    if (suite && !this.ready) await this.#prepare(code, suite);
  }

  async #prepare(language, suite) {
    const outcome = await this.#preparing.ask({ kind: "prepare", language, suite }, "Getting the tasks ready");
    if (!outcome) return;
    if (outcome.report) this.catalogue.suites[suite].ready.push(language);
    else {
      const fallback = this.#suitesOf(language).includes(OFFLINE_SUITE);
      this.#showSuites(language, fallback ? OFFLINE_SUITE : undefined);
      const remedy = fallback
        ? `The ${OFFLINE_SUITE} suite is selected instead. Its scores cannot be compared with ${suite} ones.`
        : "You can still bring your own tasks.";
      tell(byId("language-notice"), `The ${suite} tasks cannot be reached. ${remedy}`);
      byId("language-notice").append(element("div.small.mt-1", outcome.error));
    }
    this.ready = true;
    this.onChange();
  }

  #suitesOf(code) {
    return Object.keys(this.catalogue.suites).filter((id) => code in this.catalogue.suites[id].tasks);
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
