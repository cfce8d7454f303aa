// Every call to Highcharts is in this module; those beside it only describe charts.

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
const drawn = new Map();

// Highcharts reads tags in its labels, so users' text must be escaped.
export const text = (value) =>
  String(value).replace(
    /[&<>"']/g,
    (c) => ({ "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" })[c],
  );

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
  const { series, exporting: _, ...onWhite } = inColours(LOOKS.light);
  const exporting = { chartOptions: onWhite };
  drawn.set(node, {
    options,
    chart: Highcharts.chart(node, Highcharts.merge(inColours(look), { exporting })),
  });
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
    },
    title: { text: null },
    credits: { style: { color: look.faint } }, // Highsoft's credit stays, in downloads too
    xAxis: axis,
    yAxis: axis,
    legend: {
      itemStyle: { color: look.text },
      itemHoverStyle: { color: look.text },
      itemHiddenStyle: { color: look.faint },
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
      sourceWidth: 900,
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
