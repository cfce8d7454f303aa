// Charts of accuracies. Callers pass plain names and numbers.
import { draw, SERIES, text } from "./draw.js";

/** A series is `{name, values}`; a baseline is drawn dashed and grey. */
function styled(series, look) {
  return series.map(({ name, values, notes, baseline, color, hidden }) => ({
    name: text(name),
    data: values.map((value, x) =>
      notes ? { y: value ?? null, custom: { note: notes[x] } } : (value ?? null),
    ),
    ...(notes && {
      dataLabels: { format: "{y:.3f} ({point.custom.note})" },
      tooltip: { pointFormat: "{series.name}: <b>{point.y}</b> ({point.custom.note})<br>" },
    }),
    visible: !hidden,
    ...(color && { color }),
    ...(baseline && {
      color: color ?? look.faint,
      dashStyle: "Dash",
      lineWidth: 1.5,
      marker: { enabled: false },
    }),
  }));
}

/** Colours for `count` steps of one model, from pale to our own. */
export const shades = (count) =>
  Array.from({ length: count }, (_, step) =>
    step === count - 1 ? SERIES[0] : `hsl(${25 + (130 * step) / count}, 62%, 50%)`,
  );

const ACCURACY_AXIS = { min: 0, max: 1, tickPositions: [0, 0.2, 0.4, 0.6, 0.8, 1] };

/** A correlation can be negative. */
function axisFor(series) {
  const lowest = Math.min(0, ...series.flatMap(({ values }) => values.filter(Number.isFinite)));
  const below = [-1, -0.8, -0.6, -0.4, -0.2].filter((tick) => tick + 0.2 > lowest + 1e-9);
  const tickPositions = [...below, ...ACCURACY_AXIS.tickPositions];
  return { ...ACCURACY_AXIS, min: tickPositions[0], tickPositions };
}

/** Layers' paths differ at their ends, so it is the start of a long name that gives way. */
const shortened = (node) => (name) => {
  const most = node.clientWidth < 500 ? 14 : 24;
  return text(String(name).length > most ? `…${name.slice(1 - most)}` : name);
};

function drawPolar(node, { categories, series }) {
  const filled = series.filter((each) => !each.baseline).length === 1;
  draw(node, (look) => ({
    chart: {
      polar: true,
      type: "line",
      height: Math.min(540, node.clientWidth + 20 + 14 * series.length),
    },
    accessibility: { description: "The score on each task. The table has the same numbers." },
    pane: {
      size: node.clientWidth < 500 ? "58%" : "84%",
      background: { backgroundColor: "none", borderWidth: 0 },
    },
    xAxis: {
      categories: categories.map(text),
      tickmarkPlacement: "on",
      lineWidth: 0,
      labels: {
        distance: 10,
        allowOverlap: true,
        style: { textOverflow: "none", fontSize: node.clientWidth < 500 ? "0.68rem" : "0.85rem" },
      },
    },
    yAxis: {
      ...axisFor(series),
      gridLineInterpolation: "polygon",
      showFirstLabel: false,
      showLastLabel: false,
      labels: { style: { color: look.faint, fontSize: "0.7rem" } },
    },
    legend: { maxHeight: 200, itemStyle: { fontSize: "0.8rem" }, alignColumns: false },
    tooltip: { shared: true },
    plotOptions: {
      series: {
        pointPlacement: "on",
        fillOpacity: 0.16,
        marker: { symbol: "circle", radius: 3.5 },
      },
    },
    series: styled(series, look).map((each) =>
      filled && !each.dashStyle ? { ...each, type: "area" } : each,
    ),
  }));
}

/** The chart of tasks. Fewer than three make no polygon. */
export const drawTasks = (node, chart) =>
  (chart.categories.length < 3 ? drawBars : drawPolar)(node, chart);

export function drawBars(node, { categories, series }) {
  draw(node, (look) => ({
    chart: {
      type: "bar",
      height:
        90 +
        24 * series.length +
        categories.length * (16 + 26 * series.filter((each) => !each.hidden).length),
      marginTop: 36,
    },
    xAxis: { categories: categories.map(text) },
    yAxis: axisFor(series),
    legend: { enabled: series.length > 1, alignColumns: false },
    tooltip: { shared: true },
    plotOptions: {
      bar: {
        borderWidth: 0,
        groupPadding: 0.1,
        dataLabels: {
          enabled: true,
          format: "{y:.3f}",
          style: { textOutline: "none" },
        },
      },
    },
    series: styled(series, look),
  }));
}

/** A curve with the band of its intervals. With `lastApart`, no line leads to the last point. */
function withBand({ name, values, intervals }, index, lastApart) {
  const common = { name: text(name), color: SERIES[index % SERIES.length] };
  const points = values.map((y, x) => ({ x, y: y ?? null }));
  const ranges = intervals.map((interval, x) => [x, ...(interval ?? [null, null])]);
  const joined = lastApart ? values.length - 1 : values.length;
  const attached = { ...common, linkedTo: `curve-${index}`, enableMouseTracking: false };
  const alone = joined === 1 ? ranges : ranges.slice(joined);
  if (lastApart) points.splice(joined, 0, { x: joined - 0.5, y: null });
  return [
    { ...common, id: `curve-${index}`, data: points, zIndex: 1 },
    {
      ...attached,
      type: "arearange",
      data: ranges.slice(0, joined),
      lineWidth: 0,
      fillOpacity: 0.13,
      marker: { enabled: false },
    },
    ...(alone.length
      ? [{ ...attached, type: "errorbar", data: alone, whiskerLength: 8, grouping: false }]
      : []),
  ];
}

/** `onPick` is given the index of the category that was clicked. */
export function drawLines(node, { categories, series, title, lastApart, onPick }) {
  const divider = (look) => ({ value: categories.length - 1.5, color: look.grid, width: 2 });
  draw(node, (look) => ({
    chart: { type: "line", height: 420, marginTop: 36 },
    xAxis: {
      categories: categories.map(shortened(node)),
      plotLines: lastApart ? [divider(look)] : [],
    },
    yAxis: { ceiling: 1, title: { text: title } },
    plotOptions: {
      // Hundreds of markers are slow to draw and hide the lines. One still shows on hover.
      line: { marker: { enabled: lastApart || categories.length * series.length <= 200 } },
      series: onPick
        ? { cursor: "pointer", point: { events: { click: ({ point }) => onPick(point.x) } } }
        : {},
    },
    series: series.flatMap((each, index) => withBand(each, index, lastApart)),
  }));
}

/** `values[row][column]`. `onPick` is given the row and column of the cell that was clicked. */
export function drawHeatmap(node, { rows, columns, values, onPick, ...scale }) {
  const { name = "Accuracy", max = 1, decimals = 3, rowTitle, columnTitle } = scale;
  draw(node, (look) => ({
    chart: { type: "heatmap", height: (columnTitle ? 170 : 130) + 26 * rows.length, marginTop: 36 },
    xAxis: {
      categories: columns.map(text),
      labels: { step: 1, autoRotation: [-45, -90] },
      lineWidth: 0,
      title: { text: columnTitle ?? null },
    },
    yAxis: {
      categories: rows.map(shortened(node)),
      reversed: true,
      gridLineWidth: 0,
      title: { text: rowTitle ?? null },
    },
    colorAxis: {
      min: 0,
      max,
      startOnTick: false,
      endOnTick: false,
      stops: [
        [0, "#f7fbf0"],
        [0.5, "#a8ddc0"],
        [0.75, "#3aa0a8"],
        [1, "#08404f"],
      ],
    },
    legend: { enabled: false },
    tooltip: {
      formatter() {
        const cell = text(`${rows[this.y]}, ${columns[this.x]}`);
        return `${cell}: <b>${this.value.toFixed(decimals)}</b>`;
      },
    },
    series: [
      {
        name,
        borderWidth: 1,
        borderColor: look.paper,
        nullColor: look.paper,
        data: values.flatMap((row, y) => row.map((value, x) => [x, y, value ?? null])),
        dataLabels: {
          enabled: node.clientWidth / columns.length > 50 && rows.length * columns.length <= 300,
          format: `{point.value:.${Math.min(decimals, 2)}f}`,
          style: { textOutline: "none", fontWeight: "normal" },
        },
        ...(onPick && {
          cursor: "pointer",
          point: { events: { click: ({ point }) => onPick(point.y, point.x) } },
        }),
      },
    ],
  }));
}
