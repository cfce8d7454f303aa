// Every call to Highcharts is in this module; those beside it only describe charts.
import { shortNames, unsignedZero } from "./labels.js";

export const SERIES = [
  "#0b8a93",
  "#d9730d",
  "#7b5fd0",
  "#3d9a50",
  "#d1495b",
  "#3b7dd8",
  "#a8861a",
  "#c257b5",
  "#6b8e9b",
  "#8c5a3c",
];
const LOOKS = {
  light: { text: "#212529", faint: "#5c636a", grid: "#dee2e6", paper: "#ffffff" },
  dark: { text: "#dee2e6", faint: "#a7adb3", grid: "#495057", paper: "#212529" },
};
const DOWNLOAD_WIDTH = 900;
const drawn = new Map();

// Highcharts reads tags in its labels, so users' text must be escaped.
export const text = (value) =>
  String(value).replace(
    /[&<>"']/g,
    (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" })[c],
  );

/** Options for a line below a chart, such as its layer. It is in downloads too. */
export const captioned = (caption) => (caption ? { caption: { text: text(caption) } } : {});

/** The library may still be loading on a page that does not wait for it. */
export const chartsReady = () => "Highcharts" in window;

document.addEventListener("themechange", () =>
  drawn.forEach(({ options }, node) => draw(node, options)),
);

/** A chart needs its width, so one in a closed panel waits until that is first opened. */
export const whenOpened = (panel, show) => panel?.addEventListener("toggle", show, { once: true });

/** `options(look)` describes the chart in a set of colours. Downloads are always on white. */
export function draw(node, options) {
  const look = LOOKS[document.documentElement.dataset.bsTheme ?? "light"];
  const inColours = (colours) => Highcharts.merge(common(colours), options(colours));
  drawn.get(node)?.chart.destroy();
  const { series, exporting: _, ...onWhite } = fitted(inColours(LOOKS.light), DOWNLOAD_WIDTH);
  const exporting = {
    chartOptions: Highcharts.merge(onWhite, { chart: { events: { load: dropHiddenSeries } } }),
  };
  drawn.set(node, {
    options,
    chart: Highcharts.chart(
      node,
      Highcharts.merge(fitted(inColours(look), node.clientWidth || DOWNLOAD_WIDTH), { exporting }),
    ),
  });
}

/** Frees the charts that have been taken out of the page. */
export function dropRemovedCharts() {
  for (const [node, { chart }] of drawn)
    if (!node.isConnected && drawn.delete(node)) chart.destroy();
}

/** Makes room for the caption. Highcharts would cut the ends of long names, where they differ. */
function fitted(options, width) {
  const letters = Math.floor((width - 60) / 7.5);
  const { chart, caption, legend } = options;
  if (caption.text) {
    const longWord = new RegExp(`(?:&[^;]+;|[^\\s&]){${letters}}(?=\\S)`, "gu");
    caption.text = caption.text.replace(longWord, "$& ");
    chart.height += 30 + 16 * Math.floor(caption.text.length / letters);
  }
  legend.labelFormatter = function () {
    if (!(this.name?.length > letters - 4)) return this.name; // a colour scale has no name
    const names = this.chart.series.map(({ name }) => unescaped(name));
    return text(shortNames(names, letters - 4)[this.chart.series.indexOf(this)]);
  };
  return options;
}

const unescaped = (html) => new DOMParser().parseFromString(html, "text/html").body.textContent;

/** In a download, nothing can be switched on, so the legend lists only what is drawn. */
function dropHiddenSeries() {
  for (const series of this.series.filter(({ visible }) => !visible))
    series.update({ showInLegend: false }, false);
  this.redraw(false);
}

function common(look) {
  const axis = {
    gridLineColor: look.grid,
    lineColor: look.grid,
    tickColor: look.grid,
    labels: { style: { color: look.text, fontSize: "0.8rem" } },
    title: { text: null, style: { color: look.faint } },
  };
  return {
    palette: { injectCSS: false }, // the Content-Security-Policy allows no inline style
    colors: SERIES,
    chart: {
      backgroundColor: look.paper,
      animation: false,
      style: { fontFamily: "system-ui, sans-serif" },
      numberFormatter(...given) {
        return unsignedZero(Highcharts.numberFormat.apply(this, given));
      },
    },
    title: { text: null },
    caption: { style: { color: look.faint } },
    credits: { style: { color: look.faint } }, // Highsoft's credit stays, in downloads too
    xAxis: axis,
    yAxis: axis,
    legend: {
      itemStyle: { color: look.text },
      itemHoverStyle: { color: look.text },
      itemHiddenStyle: { color: look.faint, textDecoration: "none" },
      maxHeight: 110,
      navigation: { style: { color: look.text }, activeColor: look.text, inactiveColor: look.grid },
    },
    tooltip: { valueDecimals: 3, backgroundColor: look.paper, style: { color: look.text } },
    plotOptions: { series: { animation: false, turboThreshold: 0 } },
    exporting: {
      fallbackToExportServer: false, // no chart leaves this host
      local: true,
      libURL: "/static/vendor/",
      filename: "linspector",
      sourceWidth: DOWNLOAD_WIDTH,
      buttons: {
        contextButton: {
          menuItems: ["downloadSVG", "downloadPNG"],
          symbolStroke: look.faint,
          theme: { fill: look.paper },
        },
      },
    },
    navigation: {
      menuStyle: { background: look.paper, border: `1px solid ${look.grid}` },
      menuItemStyle: { color: look.text },
      menuItemHoverStyle: { background: look.grid },
    },
  };
}
