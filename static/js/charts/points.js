// Charts of points: word maps, learning curves, and differences with their intervals.
import { captioned, draw, SERIES, text } from "./draw.js";
import { axisNames } from "./labels.js";

/** A group is `{name, points: [{x, y, word}]}`. */
export function drawMap(node, groups, caption) {
  const bare = { visible: false, startOnTick: false, endOnTick: false };
  draw(node, () => ({
    ...captioned(caption),
    chart: { type: "scatter", height: 460, marginTop: 36, zooming: { type: "xy" } },
    xAxis: bare,
    yAxis: bare,
    tooltip: {
      formatter() {
        return `<b>${text(this.options.custom.word)}</b><br>${this.series.name}`;
      },
    },
    plotOptions: { scatter: { marker: { radius: 3 }, opacity: 0.8 } },
    series: groups.map(({ name, points }) => ({
      name: text(name),
      data: points.map(({ x, y, word }) => ({ x, y, custom: { word } })),
    })),
  }));
}

/** A point is `[true, predicted, 0, word]`. A perfect probe's would lie on the dashed line. */
export function drawPredictions(node, points, caption) {
  const values = points.map(([x]) => x);
  const ends = points.length ? [Math.min(...values), Math.max(...values)] : [];
  draw(node, (look) => ({
    ...captioned(caption),
    chart: { height: 460, marginTop: 36, zooming: { type: "xy" } },
    xAxis: { title: { text: "True" } },
    yAxis: { title: { text: "Predicted" } },
    legend: { enabled: false },
    tooltip: {
      formatter() {
        const predicted = Number(this.y.toPrecision(6));
        return `<b>${text(this.options.custom.word)}</b><br>${this.x}, predicted ${predicted}`;
      },
    },
    series: [
      {
        type: "scatter",
        name: "Test words",
        marker: { radius: 3 },
        opacity: 0.6,
        data: points.map(([x, y, , word]) => ({ x, y, custom: { word } })),
      },
      {
        type: "line",
        name: "Perfect",
        color: look.faint,
        dashStyle: "Dash",
        marker: { enabled: false },
        enableMouseTracking: false,
        data: ends.map((end) => [end, end]),
      },
    ],
  }));
}

/** A curve is `{name, points: [[rows, bits]]}`. */
export function drawCurves(node, curves, caption) {
  draw(node, () => ({
    ...captioned(caption),
    chart: { type: "line", height: 420, marginTop: 36 },
    xAxis: { type: "logarithmic", title: { text: "Training rows" } },
    yAxis: { min: 0, title: { text: "Bits a label (lower is better)" } },
    series: curves.map(({ name, points }) => ({ name: text(name), data: points })),
  }));
}

/** A series is `{name, values}`, and a value `{difference, interval}` or nothing. `line` is at no difference. */
export function drawDifferences(node, { categories, series, title, caption, axis = {}, line = 0 }) {
  draw(node, (look) => ({
    ...captioned(caption),
    chart: {
      inverted: true,
      marginTop: 36,
      height: 150 + categories.length * (12 + 16 * series.length),
    },
    xAxis: { categories: axisNames(node, categories).map(text) },
    yAxis: {
      title: { text: text(title) },
      tickPixelInterval: 130,
      softMin: line - 0.01,
      softMax: line + 0.01,
      plotLines: [{ value: line, color: look.text, width: 1, zIndex: 3 }],
      ...axis,
    },
    series: series.flatMap(({ name, values }, index) => {
      const shift = ((index + 0.5) / series.length - 0.5) * 0.7;
      const common = { name: text(name), color: SERIES[(index + 1) % SERIES.length] };
      const present = values.flatMap((value, x) => (value ? [{ ...value, x: x + shift }] : []));
      return [
        {
          ...common,
          type: "scatter",
          marker: { symbol: "circle" },
          tooltip: { pointFormat: "{point.y:.3f}" },
          data: present.map(({ x, difference }) => [x, difference]),
        },
        {
          ...common,
          type: "errorbar",
          whiskerLength: 8,
          lineWidth: 2,
          data: present.map(({ x, interval }) => [x, ...interval]),
        },
      ];
    }),
  }));
}
