// Step 2: the suite's tasks, and the user's own with their preview.
import { API, LatestRun } from "../api.js";
import { ColumnChooser } from "../column-chooser.js";
import { byId, element, tell } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { taskCard } from "../task-card.js";
import { choice, ticked } from "./choice.js";

export class TasksStep {
  #reading = new LatestRun(byId("own-status"));
  #offered = "";
  #own = [];

  constructor(catalogue, fields, onChange) {
    Object.assign(this, { catalogue, fields, onChange });
    this.files = new DropZone(byId("own-files"), {
      role: () => "data",
      recurs: (name) => /^(train(ing)?|dev(elopment)?|val(id(ation)?)?|test(ing)?)\./i.test(name),
      onSettled: () => this.preview(),
    });
    this.columns = new ColumnChooser(
      byId("own-columns"),
      "task",
      () => this.files.ids,
      () => this.preview(),
    );
    fields.contextual.addEventListener("change", () => this.preview());
    fields.keep_splits.addEventListener("change", () => this.preview());
    byId("all-tasks").addEventListener("click", () => this.tick(() => true));
    byId("no-tasks").addEventListener("click", () => this.tick(() => false));
    byId("tasks").addEventListener("change", onChange);
  }

  get chosen() {
    return ticked(byId("tasks"));
  }

  get ready() {
    if (!this.files.uploads.length) return this.chosen.length > 0;
    return this.#own.length > 0 && !this.columns.edited;
  }

  get request() {
    return {
      tasks: this.chosen,
      task_uploads: this.files.ids,
      contextual: this.fields.contextual.checked,
      keep_splits: this.fields.keep_splits.checked,
      ...this.columns.request,
    };
  }

  offer(ids) {
    byId("suite-tasks").hidden = !ids.length;
    if (this.#offered === (this.#offered = ids.join())) return;
    const card = (id) => {
      const { name, question, examples } = this.catalogue.tasks[id];
      const input = { type: "checkbox", value: id, checked: !this.files.uploads.length };
      return choice(input, name, question, examples.length && element("em", examples.join(" · ")));
    };
    byId("tasks").replaceChildren(...ids.map(card));
  }

  tick(wanted) {
    for (const input of byId("tasks").querySelectorAll("input"))
      input.checked = !input.disabled && wanted(input.value);
    this.onChange();
  }

  async preview() {
    this.#reading.forget();
    this.columns.show();
    this.#show({ tasks: [], skipped: {} });
    if (!this.files.uploads.length || !this.files.done) return;
    const { tasks, ...own } = this.request;
    const outcome = await this.#reading.ask({ kind: "tasks", ...own }, "Reading your tasks");
    if (!outcome) return;
    tell(byId("own-problem"), this.columns.show(outcome));
    if (outcome.report) this.#show(outcome.report);
  }

  #show({ id, tasks, skipped, notes: leftOut = [] }) {
    this.#own = tasks.map((task) => task.id);
    byId("chat-template").hidden = !tasks.some((task) => task.input_type === "sentence");
    tell(byId("own-problem"));
    byId("own-tasks").replaceChildren(...tasks.map(taskCard));
    const notes = Object.entries(skipped).map(([task, why]) => element("li", `${task}: ${why}`));
    byId("own-notes").replaceChildren(
      leftOut.length
        ? element(
            "ul",
            leftOut.map((note) => element("li", note)),
          )
        : "",
      notes.length
        ? element("details", element("summary", `Not built: ${notes.length}`), element("ul", notes))
        : "",
      tasks.length
        ? element("a", { href: `${API}/runs/${id}/artifact` }, "Download these tasks")
        : "",
    );
    // A task of the user's takes the place of the suite's task with the same id.
    const chosen = this.chosen;
    for (const input of byId("tasks").querySelectorAll("input"))
      input.disabled = this.#own.includes(input.value);
    this.tick((task) => chosen.includes(task));
  }
}
