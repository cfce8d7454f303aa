// The guided flow: each step opens the next, and the choices outlast a reload.
import { byId } from "../dom.js";
import { goToRun, openFlow } from "../flow.js";
import { LanguageStep } from "./language.js";
import { ModelStep } from "./model.js";
import { TasksStep } from "./tasks.js";

const EXAMPLE = { kind: "probe", language: "de", suite: "bundled", model: { example: true } };
const KEPT_FIELDS = ["language", "other", "protocol", "pooling", "precision"];

const catalogue = await openFlow(EXAMPLE);
const fields = byId("flow").elements;
const draft = JSON.parse(sessionStorage.getItem("draft"));
let starting = false;
let restoring = Boolean(draft);

const language = new LanguageStep(catalogue, fields, () => {
  tasks.offer(language.tasks);
  if (language.ready && !language.tasks.length) byId("own").open = true;
  refresh();
});
const tasks = new TasksStep(catalogue, fields, refresh);
const model = new ModelStep(catalogue, fields, {
  onChange: refresh,
  choice: taskChoice,
  onVectors: () => fields.auto.checked && start(),
});
const zones = [tasks.files, model.files, model.checkpoints];

/** Everything that decides which words the run needs, once that is settled. */
function taskChoice() {
  if (restoring || !language.ready || !tasks.ready) return undefined;
  return { language: language.language, suite: language.suite, ...tasks.request };
}

function refresh() {
  model.files.followChoice();
  model.checkpoints.followChoice();
  const tasksReady = language.ready && tasks.ready;
  byId("tasks-step").disabled = !language.ready;
  byId("model-step").disabled = !tasksReady && !model.files.uploads.length;
  byId("start").disabled = starting || !tasksReady || !model.ready;
  const values = Object.fromEntries(KEPT_FIELDS.map((name) => [name, fields[name].value]));
  const choices = {
    suite: language.suite,
    tasks: tasks.chosen,
    contextual: fields.contextual.checked,
    keepSplits: fields.keep_splits.checked,
    chatTemplate: fields.chat_template.checked,
  };
  sessionStorage.setItem("draft", JSON.stringify({ values, ...choices }));
}

async function start() {
  if (byId("start").disabled) return;
  starting = true;
  refresh();
  const request = {
    kind: "probe",
    ...taskChoice(),
    ...model.request,
    layers: model.layers,
    analyses: [...fields.analyses].filter((box) => box.checked).map((box) => box.value),
    protocol: fields.protocol.value,
    pooling: fields.pooling.value,
    precision: fields.precision.value,
    chat_template: fields.chat_template.checked && !byId("chat-template").hidden,
  };
  starting = await goToRun(request, zones);
  if (!starting) refresh();
}

async function restore({ values, suite, tasks: chosen, contextual, keepSplits, chatTemplate }) {
  for (const name of KEPT_FIELDS) fields[name].value = values[name];
  fields.contextual.checked = contextual;
  fields.keep_splits.checked = keepSplits;
  fields.chat_template.checked = chatTemplate;
  await Promise.all(zones.map((zone) => zone.recover()));
  await language.choose(suite);
  if (chosen.length) tasks.tick((task) => chosen.includes(task));
  byId("own").open ||= tasks.files.uploads.length > 0;
  byId("checkpoints").open = model.checkpoints.uploads.length > 0;
  model.checkpoints.compareNames();
  restoring = false;
  await Promise.all([tasks.preview(), model.inspect()]);
}

byId("flow").addEventListener("change", refresh);
byId("flow").addEventListener("submit", (event) => {
  event.preventDefault();
  start();
});
if (draft) await restore(draft);
