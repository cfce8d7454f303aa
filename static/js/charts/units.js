// Charts of a TextCNN's training and of its units. Callers pass plain names and numbers.
import { element } from "../dom.js";
import { draw, SERIES, text } from "./draw.js";

const small = { symbol: "circle", radius: 3 };

/** Accuracy and loss side by side, with a line at the `best` epoch if it is known. */
export function drawTraining(node, curve, best) {
  if (!node.children.length) node.append(element("div.two-charts", element("div"), element("div")));
  const series = (name, key, color) => ({
    name,
    color,
    data: curve.map((each) => [each.epoch, each[key]]),
  });
  const charts = [
    ["Accuracy", [series("Held-out rows", "held_out_accuracy", SERIES[0])]],
    [
      "Loss",
      [
        series("Held-out rows", "held_out_loss", SERIES[0]),
        series("Training rows", "loss", SERIES[1]),
      ],
    ],
  ];
  for (const [index, [title, series]] of charts.entries()) {
    draw(node.firstChild.children[index], (look) => ({
      chart: { type: "line", height: 290, marginTop: 36 },
      accessibility: { description: `${title} after each epoch.` },
      xAxis: {
        title: { text: "Epoch" },
        allowDecimals: false,
        plotLines: best ? [{ value: best, color: look.faint, dashStyle: "Dash" }] : [],
      },
      yAxis: {
        title: { text: title },
        tickPixelInterval: 35,
        floor: 0,
        ceiling: title === "Accuracy" ? 1 : undefined,
      },
      tooltip: { shared: true, headerFormat: "Epoch {point.x}<br>" },
      plotOptions: { series: { marker: { ...small, enabled: true } } },
      series,
    }));
  }
}

/** `series` are the two units as `{name, values}`, and `cuts` the places where a slice starts. */
export function drawActivations(node, series, cuts) {
  draw(node, (look) => ({
    chart: { type: "line", height: Math.min(400, node.clientWidth), marginTop: 36 },
    accessibility: { description: "The activations of two units on the same inputs." },
    xAxis: {
      tickPositions: [0, ...cuts],
      plotLines: cuts.map((value) => ({ value, color: look.grid })),
    },
    yAxis: { title: { text: "Activation" } },
    tooltip: { shared: true, valueDecimals: 2 },
    plotOptions: { series: { marker: { ...small, enabled: false } } },
    series: series.map(({ name, values }, second) => ({
      name: text(name),
      data: values,
      lineWidth: second ? 2.5 : 1,
    })),
  }));
}

export function drawRemoval(
  node,
  { removed, redundant, random, random_range: range, on_test: onTest, on_set_aside: onSetAside },
) {
  const rows = onSetAside ? "unseen rows" : "the corpus";
  const points = (values) => values.map((value, step) => [removed[step], value].flat());
  draw(node, (look) => ({
    chart: { type: "line", height: 360, marginTop: 36 },
    accessibility: { description: "Accuracy as kernels are removed, by redundancy and at random." },
    xAxis: { title: { text: "Kernels removed" }, allowDecimals: false },
    yAxis: {
      title: { text: onTest ? "Test accuracy" : `Accuracy on ${rows}` },
      tickPixelInterval: 45,
      ceiling: 1,
    },
    tooltip: { shared: true, headerFormat: "{point.x} removed<br>" },
    series: [
      { name: "Most redundant first", data: points(redundant), marker: small, zIndex: 2 },
      {
        name: "At random (mean)",
        data: points(random),
        color: look.faint,
        dashStyle: "Dash",
        marker: { enabled: false },
      },
      {
        name: "At random (80% of orders)",
        type: "arearange",
        data: points(range),
        color: look.faint,
        fillOpacity: 0.15,
        lineWidth: 0,
        marker: { enabled: false },
      },
    ],
  }));
}
