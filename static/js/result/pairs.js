// The charts of a result on minimal pairs, and the choice of whose failures to show.
import { drawShares } from "../charts/figures.js";
import { drawLines } from "../charts/scores.js";
import { byId, embedded } from "../dom.js";
import "./actions.js";
import { makeSortable } from "./sortable.js";

/** @typedef {import("../charts/figures.js").Series} Series */

const { sets, means, splits, checkpoints, isFinalApart } = embedded("chart-data");

for (const [name, dots] of Object.entries({ sets, means, ...splits })) {
  if (dots) drawShares(byId(`${name}-chart`), dots);
}
if (checkpoints) {
  /** @type {[string, Series[]][]} */
  const panels = checkpoints.panels;
  drawLines(byId("checkpoints-chart"), {
    categories: checkpoints.ticks,
    series: panels.map(([name, [curve, chance]], place) => ({
      ...curve,
      name,
      baseline: !place && chance.values,
    })),
    title: "Accuracy",
    lastApart: isFinalApart,
    onPick: undefined,
    caption: "Bands are 95% intervals. The dashed line is chance.",
  });
}

const failed = /** @type {HTMLSelectElement} */ (byId("failed-set"));
failed?.addEventListener("change", () => {
  document.querySelectorAll("#failures [data-set]").forEach((table, place) => {
    table.toggleAttribute("hidden", place !== failed.selectedIndex);
  });
});
document.querySelectorAll("table.sortable").forEach(makeSortable);
