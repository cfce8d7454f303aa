// The form that starts a training or an explanation. Each mode uses some of its steps.
import { byId } from "../dom.js";
import { goToRun, openFlow } from "../flow.js";
import { CorpusStep } from "./corpus.js";
import { ModelStep } from "./model.js";
import { TaskStep } from "./task.js";

const catalogue = await openFlow({ kind: "textcnn", example: true });
const form = byId("flow");
const fields = form.elements;
const numbers = (...names) =>
  Object.fromEntries(names.map((name) => [name, fields[name].valueAsNumber]));
let starting = false;

const corpus = new CorpusStep(fields, refresh);
const task = new TaskStep(catalogue, fields, refresh);
const model = new ModelStep(catalogue, fields, refresh);
// In training, the model's step takes pretrained vectors, and may stay empty.
const [vectors] = model.zones;
const training = {
  zones: [vectors],
  get ready() {
    return model.ready || !vectors.uploads.length;
  },
  get request() {
    return { vectors: vectors.ids, member: model.request.member, ...numbers("kernels", "epochs") };
  },
};
const MODES = {
  train: { steps: [corpus, training], request: () => ({ kind: "textcnn" }) },
  corpus: { steps: [corpus, model], request: () => ({ kind: "units" }) },
  task: { steps: [task, model], request: () => ({ kind: "units", layers: [fields.layer.value] }) },
};

function refresh() {
  const mode = fields.mode.value;
  for (const part of form.querySelectorAll("[data-modes]"))
    part.hidden = !part.dataset.modes.split(" ").includes(mode);
  byId("start").textContent = mode === "train" ? "Train and explain" : "Explain";
  byId("start").disabled = starting || !MODES[mode].steps.every((step) => step.ready);
  sessionStorage.setItem("textcnn-mode", mode);
}

async function start() {
  if (byId("start").disabled) return;
  const invalid = form.querySelector("#options label:not([hidden]) :invalid");
  if (invalid) {
    byId("options").open = true;
    return invalid.reportValidity();
  }
  const { steps, request } = MODES[fields.mode.value];
  starting = true;
  refresh();
  const parts = steps.map((step) => step.request);
  const zones = steps.flatMap((step) => step.zones);
  const whole = Object.assign(request(), numbers("seed", "apart", "linked"), ...parts);
  starting = await goToRun(whole, zones);
  if (!starting) refresh();
}

form.addEventListener("change", refresh);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
fields.mode.value = sessionStorage.getItem("textcnn-mode") ?? fields.mode.value;
refresh();
await Promise.all(
  [corpus, task, model].flatMap((step) => step.zones).map((zone) => zone.recover()),
);
byId("own").open ||= task.zones[0].uploads.length > 0;
for (const step of [corpus, task, model]) step.refresh();
