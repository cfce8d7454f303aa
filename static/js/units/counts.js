// The count table, whose cells open their units.
import { byId } from "../dom.js";
import { unitCard } from "./card.js";
import { loadSet, page, view } from "./data.js";
import { openPair } from "./pairs.js";

const AT_FIRST = 3;
const MORE = 48;
const cells = [...byId("counts").querySelectorAll("button:enabled")];
const labelOf = (cell) => cell.closest("tr").dataset.label;

const showCell = view(
  (cell) => loadSet(Number(cell.dataset.set)),
  (set, cell) => {
    const waiting = set.units.filter((unit) => unit.label === labelOf(cell));
    const noun = waiting.length > 1 ? `${page.noun}s` : page.noun;
    byId("chosen-title").textContent = `${labelOf(cell)} in ${set.name}: ${waiting.length} ${noun}`;
    for (const other of cells) other.ariaPressed = other === cell;
    const add = (most) => {
      byId("chosen-units").append(
        ...waiting.splice(0, most).map((unit) => unitCard(set, unit.index, openPair)),
      );
      byId("more-units").hidden = !waiting.length;
      byId("more-units").textContent = `Show ${Math.min(MORE, waiting.length)} more`;
    };
    byId("chosen-units").replaceChildren();
    byId("more-units").onclick = () => add(MORE);
    add(AT_FIRST);
  },
);

export function startCounts() {
  for (const cell of cells) {
    cell.addEventListener("click", async () => {
      await showCell(cell);
      byId("chosen-title").scrollIntoView({ block: "nearest" });
    });
  }
  const telling = (cell) => page.labels.includes(labelOf(cell)) * cell.dataset.count;
  showCell(cells.reduce((best, cell) => (telling(cell) > telling(best) ? cell : best)));
}
