// The form that starts a training or an explanation. Each mode uses some of its steps.
import { byId } from "../dom.js";
import { openFlow } from "../flow.js";
import { showMode } from "../form/choices.js";
import { RunForm } from "../form/run-form.js";
import { CorpusStep } from "./corpus.js";
import { ModelStep } from "./model.js";
import { TaskStep } from "./task.js";

const catalogue = await openFlow({ kind: "textcnn", example: true });
const form = new RunForm({ steps, request, onRefresh: refresh });
const { fields } = form;
const numbers = (...names) =>
  Object.fromEntries(names.map((name) => [name, fields[name].valueAsNumber]));

const corpus = new CorpusStep(fields, form.refresh);
const task = new TaskStep(catalogue, fields, form.refresh);
const model = new ModelStep(catalogue, form);

function steps() {
  return [fields.mode.value === "task" ? task : corpus, model];
}

function request() {
  const own =
    fields.mode.value === "train"
      ? { kind: "textcnn", ...numbers("kernels", "epochs") }
      : { kind: "units" };
  const parts = steps().map((step) => step.request);
  return Object.assign(own, numbers("seed", "apart", "linked"), ...parts);
}

function refresh() {
  const mode = fields.mode.value;
  showMode(form.root, mode);
  byId("start").textContent = mode === "train" ? "Train and explain" : "Explain";
}

// What the files must be good for depends on the mode.
for (const mode of fields.mode) {
  mode.addEventListener("change", () => {
    corpus.refresh();
    model.chooser.inspect();
  });
}
await form.open([corpus, task, model]);
