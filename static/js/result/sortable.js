// A click on a column's heading sorts the table by it: numbers from the highest, text from A.
import { element } from "../dom.js";

const collator = new Intl.Collator("en", { numeric: true });

function number(text) {
  const value = parseFloat(text.replace("−", "-").replace("<", "-"));
  return isNaN(value) ? -1e9 : value;
}

export function makeSortable(table) {
  const headings = [...table.tHead.rows[0].cells];
  for (const heading of headings) {
    const isText = heading.classList.contains("text");
    const sort = () => {
      const before = heading.getAttribute("aria-sort");
      const ascending = before ? before === "descending" : isText;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const cell = (row) => row.cells[heading.cellIndex].textContent;
      const compare = (a, b) =>
        isText ? collator.compare(cell(a), cell(b)) : number(cell(a)) - number(cell(b));
      const [body] = table.tBodies;
      body.append(...[...body.rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
    };
    heading.append(element("button", { type: "button", onclick: sort }, ...heading.childNodes));
  }
}
