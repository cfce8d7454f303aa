// The probing task on whose words a layer is explained: one of a suite, or the user's own.
import { LatestRun } from "../api.js";
import { ColumnChooser } from "../column-chooser.js";
import { byId, element } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { draft } from "../form/draft.js";
import { showProblem } from "../form/problems.js";

// Their labels belong to pairs of words, which no single word can stand for.
const CONTRASTIVE = ["odd-feature", "shared-feature"];

export class TaskStep {
  #isPrepared = false;
  #preparing = new LatestRun(byId("task-status"));

  constructor(catalogue, fields, onChange) {
    Object.assign(this, { catalogue, fields, onChange });
    this.zones = [
      new DropZone(byId("units-task"), { role: () => "data", onSettled: () => this.refresh() }),
    ];
    this.columns = new ColumnChooser(
      byId("task-columns"),
      "task",
      () => this.zones[0].ids,
      () => this.refresh(),
    );
    fields.language.append(
      ...Object.entries(catalogue.languages).map(([code, name]) => new Option(name, code)),
    );
    fields.language.addEventListener("change", () => this.#offer());
    fields.task.addEventListener("change", () => this.refresh());
  }

  get missing() {
    const { language, task, own_task: own } = this.request;
    if (!this.fields.language.value) return "Choose a language.";
    if (!language) return "Give the language's name or code.";
    if (!own && !task) return "Add your own task.";
    const unread = this.zones[0].missing || this.columns.missing;
    if (unread) return unread;
    if (!byId("task-problem").hidden) return "The task cannot be used: see its message.";
    return this.#isPrepared ? "" : "Getting the task ready.";
  }

  resume() {
    return this.#offer();
  }

  get request() {
    const { language: menu, other } = this.fields;
    const language = menu.value === "other" ? other.value.trim() : menu.value;
    const [suite, task] = this.fields.task.value.split("/");
    const { ids } = this.zones[0];
    return ids.length
      ? { language, own_task: ids, ...this.columns.request }
      : { language, suite, task };
  }

  /** Makes sure that the task can be had, before a model is uploaded for it. */
  async refresh() {
    const { language, suite, task, own_task: own } = this.request;
    this.#preparing.forget();
    this.columns.show();
    this.fields.task.disabled = Boolean(own) || !this.fields.task.length;
    byId("task-replaced").hidden = !own || !this.fields.task.length;
    this.#settle(false);
    if (!this.zones[0].done || !(own || task)) return;
    const request = own
      ? { kind: "tasks", task_uploads: own, ...this.columns.request }
      : { kind: "prepare", language, suite, tasks: [task] };
    const outcome = await this.#preparing.ask(
      { ...request, use: "units" },
      "Getting the task ready",
    );
    if (outcome) this.#settle(!outcome.error, this.columns.show(outcome));
  }

  #offer() {
    const option = (suite, id) =>
      new Option(`${this.catalogue.tasks[id].name} (${suite})`, `${suite}/${id}`);
    const groups = Object.entries(this.catalogue.suites).map(([suite, { tasks }]) => {
      const ids = (tasks[this.fields.language.value] ?? []).filter(
        (id) => !CONTRASTIVE.includes(id),
      );
      return ids.length
        ? element(
            "optgroup",
            { label: `The ${suite} suite` },
            ids.map((id) => option(suite, id)),
          )
        : "";
    });
    this.fields.task.replaceChildren(...groups);
    draft.keep(this.fields.task.parentElement, `tasks of ${this.fields.language.value}`);
    const isOther = this.fields.language.value === "other";
    byId("other").hidden = !isOther;
    this.fields.task.parentElement.hidden = isOther;
    byId("own").open ||= isOther;
    return this.refresh();
  }

  #settle(ready, problem) {
    this.#isPrepared = ready;
    showProblem(byId("task-problem"), problem, () => this.refresh());
    this.onChange();
  }
}
