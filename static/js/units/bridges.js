// One bridge at a time: its three units, and the correlations between them.
import { fixed } from "../charts/labels.js";
import { byId, element } from "../dom.js";
import { count } from "../format.js";
import { unitCard } from "./card.js";
import { loadSet, view } from "./data.js";
import { openPair } from "./pairs.js";

const form = byId("bridge");

const showBridge = view(loadSet, (set, _, wanted) => {
  const listed = set.bridge_list.length;
  const number = Math.max(1, Math.min(listed, Math.round(wanted) || 1));
  const [i, j, k] = set.bridge_list[number - 1];
  Object.assign(form.elements.number, { value: number, max: listed });
  byId("bridge-count").textContent =
    `of ${listed < set.bridges ? "the first " : ""}${count(listed)}`;
  const link = (a, b) => {
    const properties = {
      type: "button",
      title: "Open this pair's graph",
      onclick: () => openPair(set.number, a, b),
    };
    return element("button", properties, `r(${a}, ${b}) = ${fixed(set.r(a, b))}`);
  };
  byId("bridge-links").replaceChildren(link(i, j), link(i, k), link(k, j));
  byId("bridge-units").replaceChildren(...[i, k, j].map((unit) => unitCard(set, unit)));
});

export function startBridges() {
  if (!form) return;
  const { set, number, previous, next } = form.elements;
  const go = (to) => showBridge(Number(set.value), to);
  form.addEventListener("submit", (event) => event.preventDefault());
  set.addEventListener("change", () => go(1));
  number.addEventListener("change", () => go(number.valueAsNumber));
  previous.addEventListener("click", () => go(number.valueAsNumber - 1));
  next.addEventListener("click", () => go(number.valueAsNumber + 1));
  go(1);
}
