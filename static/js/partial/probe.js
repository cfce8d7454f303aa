// The scores of a probe that is still running.
import { drawHeatmap } from "../charts/heatmap.js";
import { drawBars } from "../charts/scores.js";

const distinct = (values) => [...new Set(values)];

export function showPartial(node, all) {
  const scores = all.filter((score) => score.checkpoint === all.at(-1).checkpoint);
  const tasks = distinct(scores.map((score) => score.task));
  const layers = distinct(scores.map((score) => score.layer));
  layers.sort(new Intl.Collator("en", { numeric: true }).compare);
  const accuracy = (layer, task) =>
    scores.find((score) => score.layer === layer && score.task === task)?.accuracy;
  if (layers.length > 1) {
    const values = layers.map((layer) => tasks.map((task) => accuracy(layer, task)));
    drawHeatmap(node, { rows: layers, columns: tasks, values });
  } else {
    const series = [{ name: "Accuracy", values: tasks.map((task) => accuracy(layers[0], task)) }];
    drawBars(node, { categories: tasks, series });
  }
}
