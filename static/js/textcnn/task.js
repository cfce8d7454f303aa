// The probing task on whose words a layer is explained: one of a suite, or the user's own.
import { LatestRun } from "../api.js";
import { ColumnChooser } from "../column-chooser.js";
import { byId, element, tell } from "../dom.js";
import { DropZone } from "../drop-zone.js";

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

  get ready() {
    return this.#isPrepared && !this.columns.edited;
  }

  get request() {
    const language = this.fields.language.value;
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
    this.fields.task.disabled = Boolean(own) || !language;
    this.#settle(false);
    if (!language || !this.zones[0].done || !(own || task)) return;
    if (!own && this.catalogue.suites[suite].ready.includes(language)) return this.#settle(true);
    const request = own
      ? { kind: "tasks", task_uploads: own, ...this.columns.request }
      : { kind: "prepare", language, suite, tasks: [task] };
    const outcome = await this.#preparing.ask(request, "Getting the task ready");
    if (!outcome) return;
    const problem = this.columns.show(outcome);
    if (outcome.report?.tasks.length > 1)
      this.#settle(false, "These files hold several tasks. Give only one.");
    else this.#settle(!outcome.error, problem);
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
    this.refresh();
  }

  #settle(ready, problem) {
    this.#isPrepared = ready;
    tell(byId("task-problem"), problem);
    this.onChange();
  }
}
