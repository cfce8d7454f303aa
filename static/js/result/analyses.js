// The charts of the analyses that a run asked for.
import { whenOpened } from "../charts/draw.js";
import { drawCurves } from "../charts/points.js";
import { drawHeatmap } from "../charts/scores.js";
import { byId } from "../dom.js";

export function offerAnalyses({ curves, erasure: { names, drops } }) {
  whenOpened(byId("analyses"), () => {
    if (curves.length) drawCurves(byId("curves"), curves);
    if (!drops.length) return;
    drawHeatmap(byId("erasure"), {
      rows: names,
      columns: names,
      values: drops,
      name: "Accuracy lost",
      max: Math.max(0.1, ...drops.flat()),
      rowTitle: "Erased",
      columnTitle: "Probed",
    });
  });
}
