// A pair of units: its cell in the heatmap, its activation graph, and their top n-grams.
import { fixed } from "../charts/labels.js";
import { drawActivations } from "../charts/units.js";
import { byId } from "../dom.js";
import { unitCard } from "./card.js";
import { loadGraph, loadSet, page, unitName, view } from "./data.js";
import { Heatmap } from "./heatmap.js";

const PAUSE = 120; // before a graph is fetched, so that a held arrow key does not fetch them all
const form = byId("pair");
const fields = form.elements;
const heatmap = new Heatmap(byId("heatmap"), (...pair) =>
  choose(Number(fields.set.value), ...pair),
);
let pending;

const showGraph = view(loadGraph, ({ values, cuts }, set, ...pair) => {
  drawActivations(
    byId("graph"),
    pair.map((unit, side) => ({ name: unitName(unit), values: values[side] })),
    cuts,
  );
  byId("graph").dataset.pair = pair;
});

function closestPair(units) {
  const closest = units.reduce((best, unit) =>
    (unit.twin?.r ?? -2) > (best.twin?.r ?? -2) ? unit : best,
  );
  return [closest.index, closest.twin?.index ?? closest.index];
}

/** Without a pair, the set's most correlated one. */
const showPair = view(loadSet, (set, number, ...wanted) => {
  const pair =
    wanted.length && wanted.every((unit) => set.units[unit]) ? wanted : closestPair(set.units);
  const [first, second] = pair;
  fields.set.value = number;
  Object.assign(fields.first, { value: first, max: set.units.length - 1 });
  Object.assign(fields.second, { value: second, max: set.units.length - 1 });
  heatmap.show(set, first, second);
  const r = pair.every((unit) => set.units[unit].twin)
    ? `r = ${fixed(set.r(first, second))}`
    : "r is undefined";
  byId("pair-title").textContent =
    `${unitName(first)} and ${page.noun} ${second} of ${set.name}: ${r}`;
  byId("pair-units").replaceChildren(...pair.map((unit) => unitCard(set, unit)));
  clearTimeout(pending);
  pending = setTimeout(showGraph, pending ? PAUSE : 0, number, first, second);
});

/** The address names the pair, so that a link to it opens it. */
function choose(...choice) {
  history.replaceState(null, "", `#pair-${choice.join("-")}`);
  return showPair(...choice);
}

export async function openPair(...choice) {
  await choose(...choice);
  form.scrollIntoView();
  byId("heatmap").focus({ preventScroll: true });
}

export function startPairs() {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", ({ target }) => {
    const [set, ...pair] = [fields.set, fields.first, fields.second].map((field) =>
      Number(field.value),
    );
    if (target === fields.set) choose(set);
    else if (form.reportValidity()) choose(set, ...pair);
  });
  const linked = /^#pair-(\d+(-\d+-\d+)?)$/.exec(location.hash)?.[1].split("-").map(Number);
  return page.sets[linked?.[0]] ? openPair(...linked) : showPair(0);
}
