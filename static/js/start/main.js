// The guided flow: each step opens the next.
import { byId } from "../dom.js";
import { openFlow } from "../flow.js";
import { RunForm } from "../form/run-form.js";
import { LanguageStep } from "./language.js";
import { ModelStep } from "./model.js";
import { TasksStep } from "./tasks.js";

const EXAMPLE = { kind: "probe", language: "de", suite: "bundled", model: { example: true } };

const catalogue = await openFlow(EXAMPLE);
const form = new RunForm({ steps: () => [language, tasks, model], request, onRefresh: refresh });
const { fields } = form;

const language = new LanguageStep(catalogue, fields, () => {
  tasks.offer(language.tasks);
  if (language.ready && !language.tasks.length) byId("own").open = true;
  form.refresh();
});
const tasks = new TasksStep(catalogue, fields, form.refresh);
const model = new ModelStep(catalogue, form, {
  choice: taskChoice,
  onVectors: () => fields.auto.checked && form.start(),
});

/** Everything that decides which words the run needs, once that is settled. */
function taskChoice() {
  if (language.missing || tasks.missing) return undefined;
  return { language: language.language, suite: language.suite, ...tasks.request };
}

function refresh() {
  for (const zone of model.zones) zone.followChoice();
  const missing = language.missing || tasks.missing;
  byId("tasks-step").disabled = !language.ready;
  byId("model-step").disabled = Boolean(missing) && model.chooser.isEmpty;
  byId("model-waits").textContent = missing;
}

function request() {
  return {
    kind: "probe",
    ...taskChoice(),
    ...model.request,
    analyses: [...fields.analyses].filter((box) => box.checked).map((box) => box.value),
    protocol: fields.protocol.value,
    pooling: fields.pooling.value,
    precision: fields.precision.value,
    chat_template: fields.chat_template.checked && !byId("chat-template").hidden,
  };
}

await form.open();
