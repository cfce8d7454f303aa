// A study's page.
import { byId, onPress, tell } from "../dom.js";
import { addTo } from "../study/additions.js";
import { Study } from "../study/data.js";
import { drawOverview } from "../study/heatmaps.js";
import { fillIn } from "../study/live.js";
import { showTask } from "../study/task-panel.js";
import "./actions.js";
import { makeSortable } from "./sortable.js";

const id = byId("actions")?.dataset.id;

function show() {
  const study = new Study();
  if (byId("overview")) drawOverview(byId("overview"), study);
  for (const panel of document.querySelectorAll("details"))
    if (panel.dataset.task) showTask(panel, study);
  document.querySelectorAll("table.sortable").forEach(makeSortable);
  onPress(byId("retry"), byId("retry-problem"), async () => {
    await addTo(id, {}, (step) => (byId("retry-status").textContent = step));
    location.reload();
  });
}

show();
if (id) fillIn(id, show).catch((error) => tell(byId("problem"), error.message));
