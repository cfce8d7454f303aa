// The charts of a probe's result, and the choice of layer that they share with the table.
import { drawBars, drawHeatmap, drawLines, drawPolar, shades } from "../charts/scores.js";
import { byId, embedded } from "../dom.js";
import "./actions.js";
import { makeSortable } from "./sortable.js";

const { tasks, layers, checkpoints, best, scores } = embedded("chart-data");
const FINAL = checkpoints.at(-1);
const names = tasks.map((task) => task.name);
const key = (...parts) => JSON.stringify(parts);
const table = new Map(scores.map((score) => [key(score.task, score.layer, score.checkpoint), score]));

/** No layer means each task's best. */
const scoreOf = (task, layer, checkpoint = FINAL) => table.get(key(task.id, layer || best[task.id], checkpoint));

function showLayer(layer) {
  const colours = shades(checkpoints.length);
  const series = checkpoints.map((checkpoint, step) => ({
    name: checkpoints.length > 1 ? checkpoint : "Accuracy",
    values: tasks.map((task) => scoreOf(task, layer, checkpoint)?.accuracy),
    color: colours[step],
  }));
  series.push({ name: "Majority baseline", values: tasks.map((task) => scoreOf(task)?.majority), baseline: true });
  (tasks.length < 3 ? drawBars : drawPolar)(byId("task-chart"), { categories: names, series });

  for (const row of byId("scores").tBodies[0].rows) {
    row.hidden = layer ? row.dataset.layer !== layer : !("best" in row.dataset);
  }
  if (byId("epoch-chart")) {
    const curve = (task) => checkpoints.map((checkpoint) => scoreOf(task, layer, checkpoint)?.accuracy);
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
  const series = tasks.map((task) => ({ name: task.name, values: layers.map((layer) => accuracy(task, layer)) }));
  drawLines(byId("layer-chart"), { categories: layers, series, onPick });
  byId("layer").addEventListener("change", ({ target }) => showLayer(target.value));
}

if (byId("scores")) {
  makeSortable(byId("scores"));
  showLayer(byId("layer")?.value);
  if (byId("layer")) showAllLayers();
}
