import { complete } from "./api.js";
import { byId, embedded, onPress } from "./dom.js";
import { taskCard } from "./task-card.js";

byId("tasks").append(...embedded("task-data").map((task) => taskCard(task)));

onPress(byId("download"), byId("status"), async () => {
  byId("status").hidden = false;
  const show = (step) => (byId("status").textContent = step);
  await complete({ kind: "prepare", ...byId("download").dataset }, show);
  location.reload();
});
