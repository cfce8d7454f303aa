// The page of a run that has not ended. It only watches, so reloading it starts nothing.
import { call, follow } from "./api.js";
import { chartsReady } from "./charts/draw.js";
import { byId, onPress } from "./dom.js";

const { id, kind } = byId("run").dataset;
let shown = 0;
let isLeaving = false;

async function show(step, run) {
  if (isLeaving) return;
  byId("step").textContent = step;
  if (run?.status !== "running") return;
  if ((isLeaving = run.revision > 0)) return location.reload(); // a study has its page before it has ended
  byId("bar").value = run.done;
  if (run.partial.length === shown || !run.partial.length || !chartsReady()) return;
  shown = run.partial.length;
  byId("partial").hidden = false;
  const { showPartial } = await import(`./partial/${kind}.js`);
  showPartial(byId("partial-chart"), run.partial);
}

onPress(byId("cancel"), byId("problem"), () => call("POST", `/runs/${id}/cancel`));
follow(id, show).finally(() => location.reload());
