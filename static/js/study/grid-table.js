// The table around a grid's cells: its rows' names, and its columns' under their families.
import { shortNames } from "../charts/labels.js";
import { element } from "../dom.js";

/** @typedef {import("./grid.js").Grid} Grid */

const LETTERS_ACROSS = 96; // that fit above all columns together

/** @type {(grid: Grid, columns: Grid["columns"], controls: HTMLElement[][]) => HTMLElement} */
export function table({ title, corner, rows }, columns, controls) {
  const letters = Math.min(14, LETTERS_ACROSS / columns.length);
  const families = [...Map.groupBy(columns, ({ family }) => family)];
  const hasFamilies = columns.some(({ family }) => family);
  const firsts = new Set(hasFamilies ? families.map(([, [first]]) => first) : []);
  /** @type {(tag: string, column: number) => string} */
  const at = (tag, column) => (firsts.has(columns[column]) ? `${tag}.first` : tag);

  const across = shortNames(
    columns.map(({ name }) => name),
    32,
  );
  const isTight = across.some((name) => !fits(name, letters));
  const names = columns.map(({ name }, x) =>
    element(at("th", x), { scope: "col", title: name }, heading(across[x], isTight)),
  );
  const groups = families.map(([family, { length }]) => {
    const name = family || "Other";
    const properties = { scope: "colgroup", colSpan: length };
    return element("th.first", properties, heading(name, !fits(name, letters * length)));
  });
  const down = shortNames(rows, columns.length > 9 ? 22 : 40);
  const body = controls.map((row, y) =>
    element(
      "tr",
      element("th", { scope: "row", title: rows[y] }, down[y]),
      row.map((control, x) => element(at("td", x), control)),
    ),
  );
  const head = [
    hasFamilies && element("tr.families", element("td"), groups),
    element("tr", element("td", corner), names),
  ];
  return element(
    "table.grid",
    { ariaLabel: title },
    element("thead", head),
    element("tbody", body),
  );
}

/** @type {(name: string, letters: number) => boolean} */
const fits = (name, letters) => name.split(/(?<=[ -])/).every((word) => word.length <= letters);

/** @type {(name: string, isTurned: boolean) => HTMLElement} */
const heading = (name, isTurned) => element(isTurned ? "span.turned" : "span", name);
