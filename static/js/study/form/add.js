// The form that adds models or languages to a study.
import { byId, embedded } from "../../dom.js";
import { openFlow } from "../../flow.js";
import { draft } from "../../form/draft.js";
import { RunForm } from "../../form/run-form.js";
import { ownTaskFiles } from "../../start/tasks.js";
import { addTo } from "../additions.js";
import { FileLanguages, ownTasksOf } from "./file-languages.js";
import { Languages } from "./languages.js";
import { Models } from "./models.js";

const { study, suite } = byId("flow").dataset;
/** @type {Record<string, string>} */
const present = embedded("study-languages");
/** @type {import("./languages.js").Catalogue} */
const catalogue = await openFlow();
const form = new RunForm({ steps: () => [models, others], request, onRefresh: refresh, send });

const models = new Models(form, catalogue);
const languages = new Languages(catalogue, form.fields.other_languages);
const files = byId("own-files") && ownTaskFiles(form.refresh);
const own = files && new FileLanguages(byId("own-languages"), files, "Every language");
const others = {
  zones: files ? [files] : [],
  get missing() {
    if (files?.uploads.length) return files.missing || own.missing;
    if (!models.request.length && languages.missing) return "Give a model, or tick a language.";
    return files ? "Add the files of your own tasks." : "";
  },
};

function refresh() {
  const offered = Object.keys(files ? catalogue.languages : (catalogue.suites[suite]?.tasks ?? {}));
  languages.offer(offered.filter((code) => !(code in present)));
  for (const each of [models.family, own]) each?.show({ ...present, ...languages.chosen });
}

function request() {
  const chosen = Object.keys(languages.chosen);
  return { models: models.request, languages: chosen, ...(own && ownTasksOf(own)) };
}

/** @param {object} addition */
async function send(addition) {
  const added = await addTo(study, addition, (step) => (byId("add-status").textContent = step));
  draft.clear(); // the next visit is for another addition
  return added;
}

await form.open();
