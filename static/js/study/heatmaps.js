// A study's grids: the overview, each task's scores, and transfer.
import { byId } from "../dom.js";
import { count } from "../format.js";
import { baselineCell, meanCell, percent, score, scoreCell, withInterval } from "./cells.js";
import { drawGrid } from "./grid.js";

/** @typedef {import("./data.js").Study} Study */

const NO_TRANSFER =
  "No score: these languages share fewer than two labels, or their vectors differ in width or layers.";

/** @type {(study: Study, model: number, language: number, task: number) => import("./grid.js").Cell} After the last model comes the baseline. */
const scoreOrBaseline = (study, model, language, task) =>
  model < study.models.length
    ? scoreCell(study, model, language, task)
    : baselineCell(study, language, task);

/** @type {(node: HTMLElement, study: Study) => void} */
export function drawOverview(node, study) {
  if (study.languages.length === 1)
    return drawGrid(node, {
      title: "Each model's score on each task",
      rows: study.tasks,
      columns: [...study.models, "Baseline"].map((name) => ({ name })),
      cellAt: (task, model) => scoreOrBaseline(study, model, 0, task),
      legend: "Test score",
      print: score,
    });
  drawGrid(node, {
    title: "The baseline's errors that each model removes in each language",
    rows: study.models,
    columns: study.languages,
    cellAt: (model, language) => meanCell(study, model, language),
    legend: "Errors removed",
    fromZero: true,
    print: percent,
  });
}

/** @type {(node: HTMLElement, study: Study, task: number) => void} */
export function drawScores(node, study, task) {
  drawGrid(node, {
    title: `${study.tasks[task]}: each model's score in each language`,
    rows: [...study.models, "Baseline"],
    columns: study.languages,
    cellAt: (model, language) => scoreOrBaseline(study, model, language, task),
    legend: study.metricOf(task),
    print: score,
  });
}

/** @type {(node: HTMLElement, study: Study, task: number, model: number) => void} */
export function drawTransfer(node, study, task, model) {
  const found = study.transferAt(model, task);
  const used = [...new Set(found.flatMap(({ train, test }) => [train, test]))].sort(
    (a, b) => a - b,
  );
  const languages = used.map((place) => study.languages[place]);
  const metric = study.metricOf(task);
  byId(`unaligned-${task}`).hidden = found.every(({ sameModel }) => sameModel);
  drawGrid(node, {
    title: `${study.tasks[task]}: transfer in ${study.models[model]}`,
    corner: "Trained in ↓, tested in →",
    rows: languages.map(({ name }) => name),
    columns: languages,
    cellAt(row, column) {
      const title = `Trained in ${languages[row].name}, tested in ${languages[column].name}`;
      const cell = found.find(({ train, test }) => train === used[row] && test === used[column]);
      if (!cell) return { title, gap: "none", says: NO_TRANSFER };
      const { value, majority, layer, rows } = cell;
      const says = `${metric} ${withInterval(cell)} at ${layer}, on ${count(rows)} rows. The majority baseline has ${score(majority)}.`;
      return { title, says, value, below: majority, shade: value - majority };
    },
    legend: `${metric} minus the majority baseline`,
    fromZero: true,
    print: score,
  });
}
