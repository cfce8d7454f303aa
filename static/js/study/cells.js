// What one cell of a study says: its score, or why it has none.
import { fixed } from "../charts/labels.js";
import { count } from "../format.js";
import { factList } from "./cell-dialog.js";
import { capitalised } from "./data.js";

/** @typedef {import("./data.js").Study} Study */
/** @typedef {import("./grid.js").Cell} Cell */
/** @typedef {Pick<Cell, "gap" | "says">} Gap */

/** @type {Gap} */
const NO_BASELINE = { gap: "none", says: "It comes with the first model's score." };

/** @type {(value: number, isNarrow?: boolean) => string} */
export const score = (value, isNarrow) =>
  (isNarrow ? fixed(value, 2).replace("0.", ".") : fixed(value)).replace("-", "−");

/** @type {(share: number, isNarrow?: boolean) => string} */
export const percent = (share, isNarrow) =>
  fixed(100 * share, 0).replace("-", "−") + (isNarrow ? "" : "%");

/** @param {import("./data.js").Estimate} estimate */
export const withInterval = ({ value, low, high }, print = score) =>
  `${print(value)} (95% interval ${print(low)} to ${print(high)})`;

/** @type {(study: Study, model: number, language: number, task: number) => Cell} */
export function scoreCell(study, model, language, task) {
  const { name } = study.languages[language];
  const title = `${study.models[model]}, ${name}, ${study.tasks[task]}`;
  const [found] = study.scoresAt(model, language, task);
  if (!found) {
    const run = study.runsAt(model, language).find(({ tasks }) => tasks.includes(task));
    return { title, ...(whySkipped(study, language, task) ?? whyNone(study, run)) };
  }
  const [{ metric, baseline, baseline_value: baselineValue, rows, shared }] = study.benchmarksAt(
    language,
    task,
  );
  const { value, run, layer, best, tied, share, coverage, profile } = found;
  const hasRivals = study.models.some(
    (_, other) => other !== model && study.scoresAt(other, language, task).length,
  );
  const mark = hasRivals ? (best && "best") || (tied && "tied") || undefined : undefined;
  const says = [
    `${capitalised(metric)} ${withInterval(found)}${study.ofPairs ? "" : ` at ${layer}`}.`,
    `The baseline (${baseline}) has ${score(baselineValue)}.`,
    mark && { best: "No model has a higher score.", tied: "Tied with the best." }[mark],
  ];
  /** @type {[string, string][]} */
  const layers = run.layers.flatMap((each, at) =>
    profile[at] === null ? [] : [[each, score(profile[at])]],
  );
  const more = () => [
    factList([
      ["Model", run.source],
      ["Errors removed", percent(share)],
      [study.ofPairs ? "Pairs" : "Test rows", count(rows)],
      ["Coverage", percent(coverage)],
      ["Counts in the ranking", shared ? "Yes" : "No: some models lack it"],
      ...(layers.length > 1 ? layers : []),
    ]),
  ];
  return {
    title,
    value,
    mark,
    says: says.filter(Boolean).join(" "),
    address: addressOf(study, run),
    more,
  };
}

/** @type {(study: Study, language: number, task: number) => Cell} */
export function baselineCell(study, language, task) {
  const title = `Baseline, ${study.languages[language].name}, ${study.tasks[task]}`;
  const [found] = study.benchmarksAt(language, task);
  if (!found) return { title, ...(whySkipped(study, language, task) ?? NO_BASELINE) };
  const says = `${capitalised(found.baseline)}: ${score(found.baseline_value)}, on ${count(found.rows)} ${study.ofPairs ? "pairs" : "test rows"}.`;
  return { title, value: found.baseline_value, says };
}

/** @type {(study: Study, model: number, language: number) => Cell} All tasks together. */
export function meanCell(study, model, language) {
  const title = `${study.models[model]}, ${study.languages[language].name}`;
  const [standing] = study.standingsAt(model, language);
  const runs = study.runsAt(model, language);
  const done = runs.find(({ status }) => status === "done");
  if (!standing) {
    if (done)
      return { title, gap: "none", says: "No task in this language has a score for every model." };
    if (study.runs.some((run) => run.language === language))
      return { title, ...whyNone(study, runs[0]) };
    return { title, gap: "skipped", says: "Skipped: this language has none of the tasks." };
  }
  const says = `Errors removed: ${withInterval(standing, percent)}. Rank ${standing.rank} in this language.`;
  const mark = standing.rank === 1 && study.models.length > 1 ? "best" : undefined;
  return { title, value: standing.value, mark, says, address: addressOf(study, done) };
}

/** @type {(study: Study, language: number, task: number) => Gap | undefined} */
function whySkipped(study, language, task) {
  const says = `Skipped: there is no such task for ${study.languages[language].name}.`;
  return study.skippedAt(language, task).length ? { gap: "skipped", says } : undefined;
}

/** @type {(study: Study, run?: import("./data.js").Run) => Gap} */
function whyNone(study, run) {
  if (run?.status === "failed") return { gap: "failed", says: `Failed. ${run.error}` };
  if (run?.status !== "pending") return { gap: "none", says: "The study has no run for this." };
  const why = study.isOpen ? "it is waiting or running" : "the study ended before it";
  return { gap: "pending", says: `Not finished: ${why}.` };
}

/** @type {(study: Study, run: import("./data.js").Run) => string | undefined} */
const addressOf = ({ address }, run) => address && `${address}cells/${run.number}/`;
