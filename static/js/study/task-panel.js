// One task's panel, which is drawn when it is first open.
import { whenOpened } from "../charts/draw.js";
import { byId } from "../dom.js";
import { drawScores, drawTransfer } from "./heatmaps.js";
import { drawProfiles } from "./profiles.js";

/** @type {Map<string, string>} What each menu shows. It outlasts the page's filling in. */
const chosen = new Map();

/** @type {(panel: HTMLDetailsElement, study: import("./data.js").Study) => void} */
export function showTask(panel, study) {
  if (!panel.open) return whenOpened(panel, () => showTask(panel, study));
  const task = Number(panel.dataset.task);
  const [scores, profiles, transfer] = ["scores", "profiles", "transfer"].map((part) =>
    byId(`${part}-${task}`),
  );
  if (scores) drawScores(scores, study, task);
  if (profiles) {
    const scored = places(study.languages).filter((each) => study.benchmarksAt(each, task).length);
    const choices = new Map(scored.length > 1 ? [["Mean of the shared ones", undefined]] : []);
    for (const each of scored) choices.set(study.languages[each].name, each);
    offer(`profile-language-${task}`, choices, (each) => drawProfiles(profiles, study, task, each));
  }
  if (transfer) {
    const models = places(study.models).filter((each) => study.transferAt(each, task).length);
    const choices = new Map(models.map((each) => [study.models[each], each]));
    offer(`transfer-model-${task}`, choices, (each) => drawTransfer(transfer, study, task, each));
  }
}

/** @param {unknown[]} list */
const places = (list) => [...list.keys()];

/** @type {(id: string, choices: Map<string, number>, show: (choice: number) => void) => void} */
function offer(id, choices, show) {
  const menu = /** @type {HTMLSelectElement} */ (byId(id));
  menu.append(
    ...[...choices.keys()].map((name) => new Option(name, name, false, name === chosen.get(id))),
  );
  menu.addEventListener("change", () => {
    chosen.set(id, menu.value);
    show(choices.get(menu.value));
  });
  show(choices.get(menu.value));
}
