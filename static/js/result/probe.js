// The charts of a probe's result, and the choice of layer that they share with the table.
import { belowHighest, drawHeatmap } from "../charts/heatmap.js";
import { layersOfTasks } from "../charts/labels.js";
import { drawLines, drawTasks, shades } from "../charts/scores.js";
import { byId, embedded } from "../dom.js";
import "./actions.js";
import { showAnalyses } from "./analyses.js";
import { offerDetails } from "./details.js";
import { makeSortable } from "./sortable.js";

const { metric, tasks, layers, checkpoints, finalEpoch, best, scores, ...analyses } =
  embedded("chart-data");
const BASELINES = [
  { field: "majority", name: "Majority", color: "#6b8e9b" },
  { field: "vocabulary", name: "Vocabulary", color: "#7b5fd0" },
  { field: "word_lookup", name: "Word lookup", color: "#a8861a" },
  { field: "random_vectors", name: "Random vectors", color: "#d1495b" },
  { field: "spelling", name: "Spelling", color: "#3b7dd8" },
  { field: "bag_of_words", name: "Bag of words", color: "#3d9a50" },
  { field: "length", name: "Length", color: "#d9730d" },
  { field: "position", name: "Word and position", color: "#d9730d" },
  { field: "random_weights", name: "Random weights", color: "#c257b5", hidden: false },
  { field: "control_value", name: "Control task", color: "#8c5a3c" },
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

// The model itself may be an early epoch, so it is drawn as that checkpoint or apart from all.
const steps = finalEpoch ? checkpoints.slice(0, -1) : checkpoints;
const stepName = (step) => (step === finalEpoch ? `${step} (${FINAL})` : step);
const curve = (task, points) => ({
  name: task.name,
  values: points.map((score) => score?.value),
  intervals: points.map((score) => score?.interval),
});

const bestLayers = tasks.map((task) => best[task.id]);
const whichLayer = (layer) => `Layer: ${layer || layersOfTasks(names, bestLayers)}.`;

function showLayer(layer) {
  const caption = whichLayer(layer);
  const colours = shades(steps.length);
  const series = steps.map((checkpoint, step) => ({
    name: checkpoints.length > 1 ? stepName(checkpoint) : metric,
    values: tasks.map((task) => scoreOf(task, layer, checkpoint)?.value),
    color: colours[step],
  }));
  const finals = tasks.map((task) => scoreOf(task, layer));
  series.push({
    name: "Strongest baseline",
    values: finals.map((score) => score?.strongest.value),
    notes: finals.map((score) => score?.strongest.name),
    baseline: true,
  });
  for (const { field, ...look } of BASELINES) {
    const values = finals.map((score) => score?.baselines[field]);
    if (values.some(Number.isFinite))
      series.push({ hidden: true, ...look, values, baseline: true });
  }
  drawTasks(byId("task-chart"), { categories: names, series, caption });

  for (const row of document.querySelectorAll("tr[data-layer]")) {
    row.hidden = layer ? row.dataset.layer !== layer : !("best" in row.dataset);
  }
  if (byId("epoch-chart")) {
    const points = (task) => steps.map((checkpoint) => scoreOf(task, layer, checkpoint));
    drawLines(byId("epoch-chart"), {
      categories: steps.map(stepName),
      series: tasks.map((task) => curve(task, points(task))),
      title: metric,
      lastApart: !finalEpoch,
      caption: `Bands are 95% intervals. ${caption}`,
    });
  }
}

function showAllLayers() {
  const onPick = (index) => {
    byId("layer").value = layers[index];
    showLayer(layers[index]);
    byId("task-chart").parentElement.scrollIntoView({ behavior: "smooth" });
  };
  const values = layers.map((layer) => tasks.map((task) => scoreOf(task, layer)?.value));
  drawHeatmap(byId("heatmap"), {
    rows: layers,
    columns: names,
    values,
    onPick,
    name: metric,
    shades: belowHighest(values),
    legend: `${metric} minus the task's highest`,
  });
  const points = (task) => layers.map((layer) => scoreOf(task, layer));
  const untrained = scores.some((score) => Number.isFinite(score.baselines?.random_weights));
  const series = tasks.map((task) => ({
    ...curve(task, points(task)),
    baseline: untrained && points(task).map((score) => score?.baselines.random_weights ?? null),
  }));
  const caption = `Bands are 95% intervals.${untrained ? " Dashed lines are random weights." : ""}`;
  drawLines(byId("layer-chart"), { categories: layers, series, title: metric, onPick, caption });
  byId("layer").addEventListener("change", ({ target }) => showLayer(target.value));
}

if (byId("scores")) {
  document.querySelectorAll("table.sortable").forEach(makeSortable);
  offerDetails();
  showAnalyses(analyses, metric, whichLayer());
  showLayer(byId("layer")?.value);
  if (byId("layer")) showAllLayers();
}
