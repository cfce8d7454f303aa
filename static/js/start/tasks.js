// Step 2: the suite's tasks, and the user's own with their preview.
import { API, LatestRun } from "../api.js";
import { ColumnChooser } from "../column-chooser.js";
import { byId, element } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { offerAllOrNone } from "../form/choices.js";
import { draft } from "../form/draft.js";
import { showProblem } from "../form/problems.js";
import { taskCard } from "../task-card.js";
import { choice, ticked } from "./choice.js";

export const ownTaskFiles = (onSettled) =>
  new DropZone(byId("own-files"), {
    role: () => "data",
    recurs: (name) => /^(train(ing)?|dev(elopment)?|val(id(ation)?)?|test(ing)?)\./i.test(name),
    onSettled,
  });

export class TasksStep {
  #reading = new LatestRun(byId("own-status"));
  #offered = "";
  #own = [];

  constructor(catalogue, fields, onChange) {
    Object.assign(this, { catalogue, fields, onChange });
    this.files = ownTaskFiles(() => this.preview());
    this.zones = [this.files];
    this.columns = new ColumnChooser(
      byId("own-columns"),
      "task",
      () => this.files.ids,
      () => this.preview(),
    );
    fields.contextual.addEventListener("change", () => this.preview());
    fields.keep_splits.addEventListener("change", () => this.preview());
    offerAllOrNone(byId("tasks"));
    offerAllOrNone(byId("own-tasks"));
  }

  get chosen() {
    return ticked(byId("tasks"));
  }

  get missing() {
    if (!this.files.uploads.length) {
      if (!this.#offered) return "Add your own tasks.";
      return this.chosen.length ? "" : "Tick at least one task, or add your own.";
    }
    const unread = this.files.missing || this.columns.missing;
    if (unread) return unread;
    if (!byId("own-problem").hidden) return "Your tasks cannot be read: see their message.";
    if (!this.#own.length) return "Reading your tasks.";
    return this.#chosenOwn.length
      ? ""
      : "Tick at least one of your own tasks, or remove their files.";
  }

  get request() {
    const own = this.#chosenOwn;
    return {
      tasks: own.length < this.#own.length ? [...this.chosen, ...own] : this.chosen,
      task_uploads: this.files.ids,
      contextual: this.fields.contextual.checked,
      keep_splits: { keep: true, pool: false }[this.fields.keep_splits.value],
      ...this.columns.request,
    };
  }

  resume() {
    return this.preview();
  }

  offer(ids) {
    byId("suite-tasks").hidden = !ids.length;
    if (this.#offered === (this.#offered = ids.join())) return;
    const card = (id) => {
      const { name, question, examples } = this.catalogue.tasks[id];
      const defaultChecked = !this.files.uploads.length;
      const input = { type: "checkbox", name: "tasks", value: id, defaultChecked };
      return choice(input, name, question, examples.length && element("em", examples.join(" · ")));
    };
    byId("tasks").replaceChildren(...ids.map(card));
    draft.keep(byId("tasks"), this.#offered);
    this.#giveWay();
  }

  async preview() {
    this.#reading.forget();
    this.columns.show();
    this.#show({ tasks: [], skipped: {} });
    if (!this.files.uploads.length || !this.files.done) return;
    const { tasks, ...own } = this.request;
    const outcome = await this.#reading.ask({ kind: "tasks", ...own }, "Reading your tasks");
    if (!outcome) return;
    showProblem(byId("own-problem"), this.columns.show(outcome), () => this.preview());
    if (outcome.report) this.#show(outcome.report);
    else this.onChange();
  }

  #show({ id, tasks, skipped, notes: leftOut = [] }) {
    this.#own = tasks.map((task) => task.id);
    byId("chat-template").hidden = !tasks.some((task) => task.input_type === "sentence");
    showProblem(byId("own-problem"));
    const box = ({ id: value }) =>
      tasks.length > 1 && { type: "checkbox", name: "own_tasks", value, defaultChecked: true };
    byId("own-tasks").replaceChildren(...tasks.map((task) => taskCard(task, box(task))));
    byId("own-ticks").hidden = tasks.length < 2;
    draft.keep(byId("own-tasks"), `own ${this.#own}`);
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
    this.#giveWay();
    this.onChange();
  }

  /** A task of the user's takes the place of the suite's task with the same id. */
  #giveWay() {
    for (const input of byId("tasks").querySelectorAll("input")) {
      input.disabled = this.#own.includes(input.value);
      input.checked &&= !input.disabled;
    }
  }

  get #chosenOwn() {
    return this.#own.length > 1 ? ticked(byId("own-tasks")) : this.#own;
  }
}
