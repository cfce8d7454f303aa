// The charts of the analyses that a run asked for.
import { drawHeatmap } from "../charts/heatmap.js";
import { drawCurves } from "../charts/points.js";
import { byId } from "../dom.js";

/** `caption` says which layer each task is at. */
export function showAnalyses({ curves, erasure: { names, drops } }, metric, caption) {
  if (byId("curves")) drawCurves(byId("curves"), curves, caption);
  if (!byId("erasure")) return;
  drawHeatmap(byId("erasure"), {
    rows: names,
    columns: names,
    values: drops,
    name: `${metric} lost`,
    min: Math.min(0, ...drops.flat()),
    max: Math.max(0.05, ...drops.flat()),
    rowTitle: "Erased",
    columnTitle: "Probed",
    caption,
  });
}
