// The chart of an intervention's result.
import { drawLines } from "../charts/scores.js";
import { byId, embedded } from "../dom.js";
import "./actions.js";
import { makeSortable } from "./sortable.js";

const { layers } = embedded("chart-data");
if (layers) {
  /** @type {import("../charts/figures.js").Series[]} */
  const series = layers.panels[0][1];
  drawLines(byId("layer-chart"), {
    categories: layers.ticks,
    series: series.map(({ name, values, intervals }) => ({ name, values, intervals })),
    title: layers.y_axis,
    lastApart: false,
    onPick: undefined,
    caption: "Bands are 95% intervals.",
  });
}
document.querySelectorAll("table.sortable").forEach(makeSortable);
