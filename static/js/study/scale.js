// The colours of a grid's cells, and their legend.
import { LEAST_SPAN, STOPS } from "../charts/heatmap.js";
import { element } from "../dom.js";

const BELOW_ZERO = "#b35806"; // told from the greens with any kind of colour blindness
const LEGEND_STEPS = 24;

/** @param {string} hex */
const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @param {number} share From -1 to 1. */
function colourAt(share) {
  const stops = /** @type {[number, string][]} */ ([[-1, BELOW_ZERO], ...STOPS]);
  const next = Math.max(
    1,
    stops.findIndex(([at]) => at >= share),
  );
  const [[start, from], [end, to]] = stops.slice(next - 1);
  const [part, last] = [(share - start) / (end - start), channels(to)];
  return channels(from).map((first, at) => Math.round(first + part * (last[at] - first)));
}

/** @param {number[]} colour Black or white, whichever contrasts more by WCAG's formula. */
function inkOn(colour) {
  const [red, green, blue] = colour.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff";
}

export class Scale {
  /**
   * @param {number[]} values The scale spans them.
   * @param {boolean} fromZero Whether 0 is the baseline, so that what is below has another colour.
   */
  constructor(values, fromZero) {
    this.max = fromZero ? Math.max(...values, LEAST_SPAN) : Math.max(...values);
    this.min = Math.min(...values, fromZero ? 0 : this.max - LEAST_SPAN);
    this.origin = fromZero ? 0 : this.min;
    this.span = Math.max(this.max - this.origin, this.origin - this.min);
  }

  /** @type {(node: HTMLElement, value: number) => HTMLElement} */
  paint(node, value) {
    const colour = colourAt(Math.min(1, (value - this.origin) / this.span));
    node.style.background = `rgb(${colour})`;
    node.style.color = inkOn(colour);
    return node;
  }

  /** @type {(title: string, print: (value: number) => string) => HTMLElement} */
  legend(title, print) {
    const steps = Array.from({ length: LEGEND_STEPS + 1 }, (_, step) =>
      this.paint(element("span"), this.min + ((this.max - this.min) * step) / LEGEND_STEPS),
    );
    const ramp = element("span.ramp", steps);
    return element(
      "span",
      `${title}: `,
      element("span.key", print(this.min), ramp, print(this.max)),
    );
  }
}
