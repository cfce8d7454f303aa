// The form that makes a study of finished runs, or adds them to one.
import { startRun } from "../../api.js";
import { RunForm } from "../../form/run-form.js";
import { addTo } from "../additions.js";
import { Plan } from "./plan.js";

const form = new RunForm({
  steps: () => [plan],
  request,
  onRefresh: () => plan.follow(request()),
  send: (asked) => (into.value ? addTo(into.value, asked) : startRun({ kind: "study", ...asked })),
});
const plan = new Plan(form.refresh);
/** @type {HTMLSelectElement} */
const into = form.fields.into;

function request() {
  const names = [...form.root.querySelectorAll("input")];
  return { runs: names.map(({ name: run, value: name }) => ({ run, name })) };
}

await form.open();
