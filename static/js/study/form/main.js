// The form that starts a study.
import { byId } from "../../dom.js";
import { openFlow } from "../../flow.js";
import { RunForm } from "../../form/run-form.js";
import { choice, ticked } from "../../start/choice.js";
import { capitalised } from "../data.js";
import { commaList, Languages } from "./languages.js";
import { Models } from "./models.js";
import { StudyPairs } from "./pairs.js";
import { Plan } from "./plan.js";
import { StudyTasks } from "./tasks.js";

const PAIRS = "pairs"; // in place of a suite

/** @type {import("./languages.js").Catalogue} */
const catalogue = await openFlow();
const form = new RunForm({ steps: () => [...choices(), plan], request, onRefresh: refresh });
const { fields } = form;

const suites = Object.entries(catalogue.suites).filter(
  ([, { tasks }]) => Object.keys(tasks).length,
);
for (const [place, [value, { summary, tasks }]] of suites.entries()) {
  const input = { type: "radio", name: "suite", value, defaultChecked: place === 0 };
  const title = `${capitalised(value)}: ${Object.keys(tasks).length} languages`;
  byId("suites").append(choice(input, title, summary));
}
const ofPairs = "Which of two sentences a language model prefers: BLiMP, or your own pairs.";
byId("suites").append(
  choice({ type: "radio", name: "suite", value: PAIRS }, "Minimal pairs", ofPairs),
);
const languages = new Languages(catalogue, fields.other_languages);
const tasks = new StudyTasks(catalogue, fields, form.refresh);
const pairs = new StudyPairs(catalogue, form.refresh);
const models = new Models(form, catalogue);
const anyModel = {
  get missing() {
    return models.request.length ? "" : "Give at least one model.";
  },
};
const plan = new Plan(form.refresh);
const suite = () => ticked(byId("suites"))[0];

/** @returns {import("../../form/run-form.js").Step[]} */
function choices() {
  return [languages, suite() === PAIRS ? pairs : tasks, models, anyModel];
}

function refresh() {
  const offers = catalogue.suites[suite()]?.tasks;
  languages.offer(Object.keys(offers ?? catalogue.languages));
  byId("tasks-step").toggleAttribute("disabled", Boolean(languages.missing));
  byId("tasks-step").hidden = byId("probe-options").hidden = !offers;
  byId("pairs-step").hidden = Boolean(offers);
  if (offers) tasks.follow(offers, languages.chosen);
  pairs.follow(languages.chosen);
  models.family.show(languages.chosen);
  plan.follow(choices().some((step) => step.missing) ? undefined : request());
}

function request() {
  const study = { kind: "study", models: models.request, languages: Object.keys(languages.chosen) };
  if (suite() === PAIRS) return { ...study, ...pairs.request };
  return {
    ...study,
    suite: suite(),
    ...tasks.ofStudy,
    transfer: fields.transfer.checked,
    chat_template: fields.chat_template.checked && !byId("chat-template").hidden,
    layers: commaList(fields.layers.value),
    protocol: fields.protocol.value,
    pooling: fields.pooling.value,
    precision: fields.precision.value,
  };
}

await form.open([tasks, pairs, models]);
