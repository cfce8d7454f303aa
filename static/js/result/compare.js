// The charts of a comparison.
import { whenOpened } from "../charts/draw.js";
import { layersOfTasks } from "../charts/labels.js";
import { drawDifferences } from "../charts/points.js";
import { drawBars, drawTasks } from "../charts/scores.js";
import { byId, embedded } from "../dom.js";
import "./actions.js";
import { makeSortable } from "./sortable.js";

const { names, metric, task_names, of_pairs, differences, covered_differences } = embedded("chart-data");
const [first, ...others] = names;
const tasks = [...new Set(differences.map(({ task }) => task))];
const categories = tasks.map((task) => task_names[task]);
const of = (name, found) =>
  tasks.map((id) => found.find(({ task, b }) => task === id && b === name));

function layersOf(name, place) {
  const found = of(place ? name : others[0], differences);
  const layers = found.map((each) => (place ? each.layer_b : each.layer_a));
  return `Layer of ${name}: ${layersOfTasks(categories, layers)}.`;
}
const hasLayers = !of_pairs && differences[0].layer_a; // old ones lack it
const caption = hasLayers && names.map(layersOf).join(" ");

function showDifferences(node, found) {
  const series = others.map((name) => ({ name, values: of(name, found) }));
  drawDifferences(node, { categories, series, title: `${metric} minus that of ${first}`, caption });
}

const accuracies = (name, field) => of(name, differences).map((each) => each[field]);
(of_pairs ? drawBars : drawTasks)(byId("task-chart"), {
  categories,
  caption,
  series: [
    { name: first, values: accuracies(others[0], "value_a") },
    ...others.map((name) => ({ name, values: accuracies(name, "value_b") })),
  ],
});
showDifferences(byId("difference-chart"), differences);
whenOpened(byId("covered"), () => showDifferences(byId("covered-chart"), covered_differences));
document.querySelectorAll("table.sortable").forEach(makeSortable);
