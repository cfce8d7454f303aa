// The engine's figures for papers, as charts on a page.
import { drawDifferences } from "./points.js";

/** @typedef {{name: string, values: number[], intervals: number[][]}} Series */
/** @typedef {{rows: string[], series: Series[], axis: string, reference: number}} Dots */

/**
 * A dot for each share, with its interval.
 * @param {HTMLElement} node
 * @param {Dots} dots
 */
export function drawShares(node, { rows, series, axis, reference }) {
  drawDifferences(node, {
    categories: rows,
    series: series.map(({ name, values, intervals }) => ({
      name,
      values: values.map((value, x) => intervals[x] && { difference: value, interval: intervals[x] }),
    })),
    title: axis,
    caption: `Whiskers are 95% intervals. The line at ${reference} is chance.`,
    line: reference,
    axis: { floor: 0, max: 1, endOnTick: false },
  });
}
