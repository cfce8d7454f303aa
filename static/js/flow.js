// What the pages that start runs have in common.
import { call, patiently, startRun } from "./api.js";
import { byId, onPress, tell } from "./dom.js";

/** Sets up the example's button, and gives the catalogue. */
export async function openFlow(example) {
  const problem = byId("example-problem") ?? byId("problem");
  onPress(byId("example"), problem, async () => location.assign((await startRun(example)).url));
  // A page that comes back from the browser's history would show uploads that a run has used.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  const say = (message) => tell(problem, message);
  try {
    return await patiently(() => call("GET", "/catalogue"), say);
  } catch (error) {
    say(error.message);
    throw error;
  }
}
