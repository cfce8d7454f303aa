// A set's correlations, one pixel a pair. A chart of SVG cells would stall on a wide layer.
import { fixed } from "../charts/labels.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export class Heatmap {
  #set;
  #cell;

  /** `onPick` is given the units of a cell's row and column. */
  constructor(root, onPick) {
    this.root = root;
    const unitsAt = (cell) =>
      cell.map((place) => this.#set.order[Math.max(0, Math.min(this.#size - 1, place))]);
    const under = ({ clientX, clientY }) => {
      const { top, left, width } = root.firstElementChild.getBoundingClientRect();
      return unitsAt(
        [clientY - top, clientX - left].map((offset) => Math.floor((offset / width) * this.#size)),
      );
    };
    root.addEventListener("click", (event) => this.#set && onPick(...under(event)));
    root.addEventListener("mousemove", (event) => {
      if (this.#set)
        root.title = `${under(event).join(" and ")}: r = ${fixed(this.#set.r(...under(event)))}`;
    });
    root.addEventListener("keydown", (event) => {
      if (!this.#set || !(event.key in MOVES)) return;
      event.preventDefault();
      onPick(
        ...unitsAt(
          this.#cell.map(
            (place, axis) => place + MOVES[event.key][axis] * (event.shiftKey ? 10 : 1),
          ),
        ),
      );
    });
    document.addEventListener("themechange", () => this.#set && this.#paint());
  }

  get #size() {
    return this.#set.order.length;
  }

  show(set, ...pair) {
    const isNew = set.number !== this.#set?.number;
    this.#set = set;
    if (isNew) this.#paint();
    this.#cell = pair.map((unit) => set.order.indexOf(unit));
    const [top, left, size] = [...this.#cell, 1].map((cells) => `${(100 * cells) / this.#size}%`);
    Object.assign(this.root.lastElementChild.style, { top, left, width: size, height: size });
  }

  /** The colour gives the sign of r, and the opacity its size, up to the set's largest. */
  #paint() {
    const { order, r } = this.#set;
    const colour = (name) =>
      getComputedStyle(this.root).getPropertyValue(name).split(",").map(Number);
    const [positive, negative] = [colour("--accent"), colour("--negative")];
    let largest = 0.1;
    for (const i of order)
      for (const j of order) if (i < j) largest = Math.max(largest, Math.abs(r(i, j)));
    const [low, , high] = this.root.nextElementSibling.children;
    [low.textContent, high.textContent] = ["−", "+"].map((sign) => sign + fixed(largest, 2));
    const image = new ImageData(order.length, order.length);
    let at = 0;
    for (const i of order) {
      for (const j of order) {
        image.data.set(r(i, j) < 0 ? negative : positive, at);
        image.data[at + 3] = (255 * Math.abs(r(i, j))) / largest;
        at += 4;
      }
    }
    const canvas = Object.assign(this.root.firstElementChild, {
      width: order.length,
      height: order.length,
    });
    canvas.getContext("2d").putImageData(image, 0, 0);
  }
}
