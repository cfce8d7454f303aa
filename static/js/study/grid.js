// A heatmap as a real table, whose cells can be read aloud, reached by keyboard and opened.
import { element } from "../dom.js";
import { openCell } from "./cell-dialog.js";
import { useArrowKeys } from "./grid-keys.js";
import { table } from "./grid-table.js";
import { Scale } from "./scale.js";

/**
 * @typedef {object} Cell
 * @property {string} title
 * @property {string} says Its numbers in a sentence, or why it has none.
 * @property {number} [value]
 * @property {number} [below] A second number, under the first.
 * @property {number} [shade] What decides the colour, if not the value.
 * @property {"best" | "tied"} [mark]
 * @property {keyof typeof GAPS} [gap] In place of a value.
 * @property {string} [address] Of its own page. Without one it opens in a dialog.
 * @property {() => Node[]} [more] For that dialog.
 */

/**
 * @typedef {object} Grid
 * @property {string} title
 * @property {string} [corner]
 * @property {string[]} rows
 * @property {{name: string, family?: string}[]} columns
 * @property {(row: number, column: number) => Cell} cellAt
 * @property {string} legend What the colours show.
 * @property {boolean} [fromZero] Whether a shade of 0 is the baseline.
 * @property {(value: number, isNarrow?: boolean) => string} print
 */

const GAPS = {
  pending: ["…", "not finished"],
  failed: ["✕", "failed"],
  skipped: ["–", "skipped"],
  none: ["·", "no score"],
};
const MOST_COLUMNS = 28; // that fit a window of 1280 px; the others go on in a table below
const MOST_WIDE_COLUMNS = 14;

/** @type {(node: HTMLElement, grid: Grid) => void} */
export function drawGrid(node, grid) {
  const cells = grid.rows.map((_, y) => grid.columns.map((_, x) => grid.cellAt(y, x)));
  const shades = cells
    .flat()
    .map(({ value, shade }) => shade ?? value)
    .filter(Number.isFinite);
  const scale = new Scale(shades, grid.fromZero);
  const opens = cells.flat().some(({ address }) => address) ? "its full result" : "it";
  const readout = element(
    "p.readout",
    `Point at a cell to read it, and choose it to open ${opens}. The arrow keys move between cells.`,
  );

  const size = Math.ceil(grid.columns.length / Math.ceil(grid.columns.length / MOST_COLUMNS));
  const isNarrow = size > MOST_WIDE_COLUMNS;
  /** @type {(cell: Cell, id: string) => HTMLElement} */
  function control(cell, id) {
    const { title, says, value, below, shade = value, gap, mark = "plain", address } = cell;
    const shown = gap ? GAPS[gap][0] : grid.print(value, isNarrow);
    const read = () => readout.replaceChildren(element("strong", `${title}: `), says);
    const made = element(
      `${address ? "a" : "button"}.cell.${gap ?? mark}`,
      { id, tabIndex: -1, onfocus: read, onmouseenter: read },
      shown,
      below !== undefined && element("small", ` ${grid.print(below, isNarrow)}`),
    );
    made.ariaLabel = `${made.textContent} ${title}: ${says}`;
    Object.assign(made, address ? { href: address } : { onclick: () => openCell(cell) });
    return gap ? made : scale.paint(made, shade);
  }

  const controls = cells.map((row, y) =>
    row.map((cell, x) => control(cell, `${node.id}-${y}-${x}`)),
  );
  const tables = [];
  for (let first = 0; first < grid.columns.length; first += size) {
    const part = controls.map((row) => row.slice(first, first + size));
    const made = table(grid, grid.columns.slice(first, first + size), part);
    made.classList.toggle("narrow", isNarrow);
    useArrowKeys(made, part);
    tables.push(element("div.table-responsive", made));
  }
  const gaps = Object.entries(GAPS)
    .filter(([kind]) => cells.flat().some(({ gap }) => gap === kind))
    .map(([kind, [sign, name]]) => element("span.key", element(`span.cell.${kind}`, sign), name));
  const colours = shades.length && scale.legend(grid.legend, grid.print);
  node.replaceChildren(...tables, element("p.grid-legend", colours, gaps), readout);
}
