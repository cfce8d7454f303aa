// The charts of a probe's result, and the choice of layer that they share with the table.
import { drawHeatmap, drawLines, drawTasks, shades } from "../charts/scores.js";
import { byId, embedded } from "../dom.js";
import "./actions.js";
import { offerAnalyses } from "./analyses.js";
import { offerDetails } from "./details.js";
import { makeSortable } from "./sortable.js";

const { tasks, layers, checkpoints, best, scores, ...analyses } = embedded("chart-data");
const BASELINES = [
  { field: "majority", name: "Majority baseline" },
  { field: "vocabulary", name: "Vocabulary", color: "#7b5fd0", hidden: true },
  { field: "random_vectors", name: "Random vectors", color: "#d1495b", hidden: true },
  { field: "spelling", name: "Spelling", color: "#3b7dd8", hidden: true },
];
const FINAL = checkpoints.at(-1);
const names = tasks.map((task) => task.name);
const key = (...parts) => JSON.stringify(parts);
const table = new Map(
  scores.map((score) => [key(score.task, score.layer, score.checkpoint), score]),
);

/** No layer means each task's best. */
const scoreOf = (task, layer, checkpoint = FINAL) =>
  table.get(key(task.id, layer || best[task.id], checkpoint));

function showLayer(layer) {
  const colours = shades(checkpoints.length);
  const series = checkpoints.map((checkpoint, step) => ({
    name: checkpoints.length > 1 ? checkpoint : "Accuracy",
    values: tasks.map((task) => scoreOf(task, layer, checkpoint)?.accuracy),
    color: colours[step],
  }));
  for (const { field, ...look } of BASELINES) {
    series.push({ ...look, values: tasks.map((task) => task[field]), baseline: true });
  }
  drawTasks(byId("task-chart"), { categories: names, series });

  for (const row of document.querySelectorAll("tr[data-layer]")) {
    row.hidden = layer ? row.dataset.layer !== layer : !("best" in row.dataset);
  }
  if (byId("epoch-chart")) {
    const curve = (task) =>
      checkpoints.map((checkpoint) => scoreOf(task, layer, checkpoint)?.accuracy);
    const curves = tasks.map((task) => ({ name: task.name, values: curve(task) }));
    drawLines(byId("epoch-chart"), { categories: checkpoints, series: curves });
  }
}

function showAllLayers() {
  const onPick = (index) => {
    byId("layer").value = layers[index];
    showLayer(layers[index]);
    byId("task-chart").parentElement.scrollIntoView({ behavior: "smooth" });
  };
  const accuracy = (task, layer) => scoreOf(task, layer)?.accuracy;
  const values = layers.map((layer) => tasks.map((task) => accuracy(task, layer)));
  drawHeatmap(byId("heatmap"), { rows: layers, columns: names, values, onPick });
  const series = tasks.map((task) => ({
    name: task.name,
    values: layers.map((layer) => accuracy(task, layer)),
  }));
  drawLines(byId("layer-chart"), { categories: layers, series, onPick });
  byId("layer").addEventListener("change", ({ target }) => showLayer(target.value));
}

if (byId("scores")) {
  document.querySelectorAll("table.sortable").forEach(makeSortable);
  offerDetails();
  offerAnalyses(analyses);
  showLayer(byId("layer")?.value);
  if (byId("layer")) showAllLayers();
}
