// A table of numbers in colour, with a legend.
import { captioned, draw, text } from "./draw.js";
import { axisNames, fixed } from "./labels.js";

/** @typedef {(number | null | undefined)[][]} Cells by row and column */

export const STOPS = [
  [0, "#f7fbf0"],
  [0.35, "#a8ddc0"],
  [0.7, "#3aa0a8"],
  [1, "#08404f"],
];
export const LEAST_SPAN = 0.05; // a narrower scale would paint noise as a pattern

/**
 * Each cell minus the highest of its column, for columns that lie too far apart for one scale.
 * @param {Cells} values
 * @returns {Cells}
 */
export function belowHighest(values) {
  const highest = values[0].map((_, x) => Math.max(...values.map((row) => row[x] ?? -Infinity)));
  return values.map((row) =>
    row.map((value, x) => (Number.isFinite(value) ? value - highest[x] : null)),
  );
}

/**
 * @param {HTMLElement} node
 * @param {object} map
 * @param {string[]} map.rows
 * @param {string[]} map.columns
 * @param {Cells} map.values
 * @param {string} [map.name] of the values
 * @param {Cells} [map.shades] what decides the colour, if not the values
 * @param {string} [map.legend] the name of the shades
 * @param {number} [map.min] of the scale, which otherwise spans the shades
 * @param {number} [map.max]
 * @param {number} [map.decimals]
 * @param {string} [map.rowTitle]
 * @param {string} [map.columnTitle]
 * @param {string} [map.caption] such as the layer; it is in downloads too
 * @param {(row: number, column: number) => void} [map.onPick] called on a click
 */
export function drawHeatmap(node, map) {
  const { rows, columns, values, name = "Accuracy", decimals = 3, onPick } = map;
  const { shades = values, legend = name, rowTitle, columnTitle } = map;
  const present = shades.flat().filter(Number.isFinite);
  const max = map.max ?? Math.max(...present);
  const min = map.min ?? Math.min(...present, max - LEAST_SPAN);
  const [across, down] = [axisNames(node, columns), axisNames(node, rows)];
  const [widest, longest] = [down, across].map((names) => Math.max(...names.map((n) => n.length)));
  const cellWidth = (node.clientWidth - 40 - 7 * widest) / columns.length;
  const slanted = 7.5 * longest > cellWidth;
  const whole = { textOverflow: "none", whiteSpace: "nowrap" }; // Highcharts would cut the ends
  const cells = values.flatMap((row, y) =>
    row.map((value, x) => ({
      x,
      y,
      value: shades[y][x] ?? null,
      custom: { shown: Number.isFinite(value) ? fixed(value, decimals) : "" },
    })),
  );
  draw(node, (/** @type {Record<string, string>} */ look) => ({
    ...captioned(map.caption),
    chart: {
      type: "heatmap",
      height: 160 + (columnTitle ? 30 : 0) + (slanted ? 6.5 * longest : 0) + 26 * rows.length,
      marginTop: 36,
    },
    accessibility: { point: { valueDescriptionFormat: "{xDescription}: {point.custom.shown}" } },
    xAxis: {
      categories: across.map(text),
      labels: { step: 1, rotation: slanted ? (cellWidth < 60 ? -90 : -45) : 0, style: whole },
      lineWidth: 0,
      title: { text: columnTitle ?? null },
    },
    yAxis: {
      categories: down.map(text),
      labels: { step: 1, style: whole },
      reversed: true,
      gridLineWidth: 0,
      title: { text: rowTitle ?? null },
    },
    colorAxis: {
      min,
      max,
      stops: STOPS,
      tickPositions: decimals ? [min, (min + max) / 2, max] : [min, max],
      startOnTick: false,
      endOnTick: false,
      labels: { format: `{value:.${decimals}f}`, style: { color: look.text } },
    },
    legend: {
      title: { text: text(legend), style: { color: look.text, fontWeight: "normal" } },
      symbolWidth: 220,
    },
    tooltip: {
      /** @this {{x: number, y: number}} */
      formatter() {
        const cell = text(`${rows[this.y]}, ${columns[this.x]}`);
        return `${cell}: <b>${fixed(values[this.y][this.x], decimals)}</b>`;
      },
    },
    series: [
      {
        name: text(name),
        borderWidth: 1,
        borderColor: look.paper,
        nullColor: look.paper,
        data: cells,
        dataLabels: {
          enabled: cellWidth > 28 + 5 * decimals && cells.length <= 300,
          format: "{point.custom.shown}",
          padding: 0,
          style: { textOutline: "none", fontWeight: "normal" },
        },
        ...(onPick && {
          cursor: "pointer",
          point: {
            events: {
              click: (/** @type {{point: {x: number, y: number}}} */ { point }) =>
                onPick(point.y, point.x),
            },
          },
        }),
      },
    ],
  }));
}
