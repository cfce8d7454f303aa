// Charts of accuracies. Callers pass plain names and numbers.
import { captioned, draw, SERIES, text } from "./draw.js";
import { axisNames } from "./labels.js";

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

function drawPolar(node, { categories, series, caption }) {
  const filled = series.filter((each) => !each.baseline).length === 1;
  draw(node, (look) => ({
    ...captioned(caption),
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
      categories: axisNames(node, categories).map(text),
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

export function drawBars(node, { categories, series, caption }) {
  draw(node, (look) => ({
    ...captioned(caption),
    chart: {
      type: "bar",
      height:
        90 +
        24 * series.length +
        categories.length * (16 + 26 * series.filter((each) => !each.hidden).length),
      marginTop: 36,
    },
    xAxis: { categories: axisNames(node, categories).map(text) },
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

/**
 * A curve with the band of its intervals, and perhaps a dashed `baseline`.
 * With `lastApart`, no line leads to the last point.
 */
function withBand({ name, values, intervals, baseline }, index, lastApart) {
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
    ...(baseline
      ? [
          {
            ...attached,
            data: baseline,
            dashStyle: "Dash",
            lineWidth: 1.5,
            marker: { enabled: false },
          },
        ]
      : []),
    ...(alone.length
      ? [{ ...attached, type: "errorbar", data: alone, whiskerLength: 8, grouping: false }]
      : []),
  ];
}

/** `onPick` is given the index of the category that was clicked. */
export function drawLines(node, { categories, series, title, lastApart, onPick, caption }) {
  const names = axisNames(node, categories);
  const longest = Math.max(...names.map((name) => name.length));
  const divider = (look) => ({ value: categories.length - 1.5, color: look.grid, width: 2 });
  draw(node, (look) => ({
    ...captioned(caption),
    chart: { type: "line", height: 420 + (longest > 15 ? 5 * longest : 0), marginTop: 36 },
    xAxis: {
      categories: names.map(text),
      labels: { autoRotation: [longest > 15 ? -90 : -45], style: { textOverflow: "none" } },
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
