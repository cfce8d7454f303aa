// What the two pages that start runs have in common.
import { call, startRun } from "./api.js";
import { byId, onPress, tell } from "./dom.js";

/** Sets up the example's button, and gives the catalogue. */
export function openFlow(example) {
  onPress(byId("example"), byId("example-problem"), async () =>
    location.assign((await startRun(example)).url),
  );
  // A page that comes back from the browser's history would show uploads that a run has used.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  return call("GET", "/catalogue").catch((error) => {
    tell(byId("example-problem"), error.message);
    throw error;
  });
}

/** Starts the run and goes to its page. False if it is refused, which the page then says. */
export async function goToRun(request, zones) {
  try {
    const run = await startRun(request);
    for (const zone of zones) zone.handOver();
    location.assign(run.url);
    return true;
  } catch (error) {
    tell(byId("problem"), error.message);
    return false;
  }
}

/** Whether the field holds a name that is not the chosen model's. If so, `status` says it. */
export function awaitsLookUp(field, lookedUp, status) {
  const awaits = field.value.trim() !== lookedUp;
  if (awaits) status.textContent = "Press Look up to use this name.";
  return awaits;
}

/** Shows the field for a Hub name, if the server allows those, and passes on what is typed. */
export function offerHub(catalogue, field, onName, onEdit) {
  field.addEventListener("input", onEdit);
  const lookUp = () => (field.value.trim() ? onName(field.value.trim()) : field.focus());
  byId("hub").hidden = !catalogue.hub_names;
  byId("look-up").addEventListener("click", lookUp);
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    lookUp();
  });
}
