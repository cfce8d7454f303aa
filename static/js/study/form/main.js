// The form that starts a study.
import { byId } from "../../dom.js";
import { openFlow } from "../../flow.js";
import { RunForm } from "../../form/run-form.js";
import { choice, ticked } from "../../start/choice.js";
import { capitalised } from "../data.js";
import { commaList, Languages } from "./languages.js";
import { Models } from "./models.js";
import { Plan } from "./plan.js";
import { StudyTasks } from "./tasks.js";

/** @type {import("./languages.js").Catalogue} */
const catalogue = await openFlow();
const form = new RunForm({ steps: () => [...choices, plan], request, onRefresh: refresh });
const { fields } = form;

const suites = Object.entries(catalogue.suites).filter(
  ([, { tasks }]) => Object.keys(tasks).length,
);
for (const [place, [value, { summary, tasks }]] of suites.entries()) {
  const input = { type: "radio", name: "suite", value, defaultChecked: place === 0 };
  const title = `${capitalised(value)}: ${Object.keys(tasks).length} languages`;
  byId("suites").append(choice(input, title, summary));
}
const languages = new Languages(catalogue, fields.other_languages);
const tasks = new StudyTasks(catalogue, fields, form.refresh);
const models = new Models(form, catalogue);
const anyModel = {
  get missing() {
    return models.request.length ? "" : "Give at least one model.";
  },
};
/** @type {import("../../form/run-form.js").Step[]} */
const choices = [languages, tasks, models, anyModel];
const plan = new Plan(form.refresh);

function refresh() {
  const offers = catalogue.suites[ticked(byId("suites"))[0]].tasks;
  languages.offer(Object.keys(offers));
  byId("tasks-step").toggleAttribute("disabled", Boolean(languages.missing));
  tasks.follow(offers, languages.chosen);
  models.family.show(languages.chosen);
  plan.follow(choices.some((step) => step.missing) ? undefined : request());
}

function request() {
  return {
    kind: "study",
    models: models.request,
    languages: Object.keys(languages.chosen),
    suite: ticked(byId("suites"))[0],
    ...tasks.ofStudy,
    transfer: fields.transfer.checked,
    layers: commaList(fields.layers.value),
    protocol: fields.protocol.value,
    pooling: fields.pooling.value,
    precision: fields.precision.value,
  };
}

await form.open();
