// Choosing what to compare. A refusal is shown here, where the choice can be changed.
import { call, follow, startRun } from "../api.js";
import { byId, onPress } from "../dom.js";
import { Side } from "./side.js";

const LETTERS = "ABCDEFGHIJ";
const runs = await call("GET", "/runs").catch(() => []);
const yours = runs.filter(
  ({ kind, status }) => ["probe", "pairs"].includes(kind) && status === "done",
);
const sides = [];

function add(run) {
  sides.push(new Side(LETTERS[sides.length], yours, run));
  byId("sides").append(sides.at(-1).node);
  byId("add").hidden = sides.length === LETTERS.length;
}

async function compare() {
  const chosen = sides.filter((side, place) => place < 2 || side.fields.link.value.trim());
  const missing = chosen.find((side) => !side.run);
  if (missing)
    throw new Error(`Choose a run for ${missing.letter}, or paste a result's whole link.`);
  const { id } = await startRun({
    kind: "compare",
    runs: chosen.map((side) => side.run),
    layers: chosen.map((side) => side.fields.layer.value),
    checkpoints: chosen.map((side) => side.fields.checkpoint.value),
  });
  const run = await follow(id, () => {});
  if (run.status === "done") return location.assign(run.url);
  await call("DELETE", `/runs/${id}`);
  throw new Error(run.error);
}

const given = new URLSearchParams(location.search).getAll("run").slice(0, LETTERS.length);
for (let place = 0; place < Math.max(2, given.length); place++) add(given[place]);
byId("add").addEventListener("click", () => add());
byId("comparison").addEventListener("submit", (event) => event.preventDefault());
onPress(byId("compare"), byId("problem"), compare);
