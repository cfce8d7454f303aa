// The parts of an explanation, fetched when they are first needed.
import { call } from "../api.js";
import { byId, embedded, tell } from "../dom.js";

export const page = embedded("page-data");
export const unitName = (index) => `${page.noun[0].toUpperCase()}${page.noun.slice(1)} ${index}`;

const SLICES = 3;
const fetched = new Map();

function detail(name, unpack) {
  if (!fetched.has(name)) {
    const coming = call("GET", `/runs/${byId("actions").dataset.id}/details/${name}`).then(unpack);
    coming.catch(() => fetched.delete(name)); // so that the next click tries again
    fetched.set(name, coming);
  }
  return fetched.get(name);
}

async function inflate(packed, Numbers) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Numbers(await new Response(stream).arrayBuffer());
}

/** A set's `units`, `order`, `bridge_list` and `r(i, j)`, and its `quotes` if they may be read. */
export async function loadSet(number) {
  const [set, text] = await Promise.all([
    detail(`set-${number}`, async (set) => {
      const thousandths = await inflate(set.r, Int16Array);
      for (const unit of set.units) unit.label = page.all_labels[unit.label];
      return { ...set, r: (i, j) => thousandths[i * set.units.length + j] / 1000 };
    }),
    !byId("text-withheld") && detail(`text-${number}`),
  ]);
  return { ...set, ...page.sets[number], number, quotes: text.units };
}

/** The paper's activation graph: the two units' `values`, and the `cuts` between its slices. */
export async function loadGraph(set, ...pair) {
  const unpack = async ({ low, step, values, ranking }) => {
    const steps = await inflate(values, Uint8Array);
    return {
      at: (ngram) => low + step * steps[ngram],
      ranking: [...(await inflate(ranking, Uint32Array))],
    };
  };
  const [first, second] = await Promise.all(
    pair.map((unit) => detail(`unit-${set}-${unit}`, unpack)),
  );
  const order = [];
  const cuts = [];
  for (let left = SLICES; left > 0; left--) {
    const size = Math.ceil((first.ranking.length - order.length) / left);
    const slice = first.ranking.slice(order.length, order.length + size);
    order.push(...slice.sort((a, b) => second.at(b) - second.at(a)));
    if (left > 1) cuts.push(order.length);
  }
  return { values: [order.map(first.at), order.map(second.at)], cuts };
}

/** Makes a view of `load` and `show`, in which a slow answer cannot replace a later one. */
export function view(load, show) {
  let asked = 0;
  return async (...choice) => {
    const turn = ++asked;
    try {
      const loaded = await load(...choice);
      if (turn === asked) show(loaded, ...choice);
    } catch (error) {
      tell(byId("problem"), error.message);
      byId("problem").scrollIntoView({ block: "nearest" });
    }
  };
}
