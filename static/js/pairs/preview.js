// The pairs that were read or built, one set at a time. Its template is `pairs/preview.html`.
import { API } from "../api.js";
import { byId, element } from "../dom.js";
import { count } from "../format.js";

/** @typedef {{name: string, pairs: number, first: string[][], skipped: [string, number][]}} PairSet */
/** @typedef {{id: string, sets: PairSet[], set_count: number, pair_count: number, notes: string[]}} Report */

/** @type {(number: number, noun: string) => string} */
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

/** @param {Report} [report] Of a `pairsets` run. */
export function showPreview(report) {
  byId("pairs-preview").hidden = !report;
  if (!report) return;
  const { id, sets, set_count, pair_count, notes } = report;
  const inSets = set_count > 1 ? ` in ${counted(set_count, "set")}` : "";
  byId("pairs-count").textContent = `${counted(pair_count, "pair")}${inSets}`;
  byId("pairs-notes").replaceChildren(...notes.map((note) => element("p.mb-1", note)));
  byId("pairs-download").setAttribute("href", `${API}/runs/${id}/artifact`);
  const menu = /** @type {HTMLSelectElement} */ (byId("shown-set"));
  menu.replaceChildren(...sets.map(({ name }) => new Option(name)));
  byId("set-choice").hidden = sets.length < 2;
  menu.onchange = () => showSet(sets[menu.selectedIndex]);
  showSet(sets[0]);
}

/** @param {PairSet} set */
function showSet({ name, pairs, first, skipped }) {
  const table = /** @type {HTMLTableElement} */ (byId("shown-pairs"));
  table.caption.textContent = `${name}: ${first.length} of ${counted(pairs, "pair")}`;
  table.tBodies[0].replaceChildren(
    ...first.map(([good, bad]) => element("tr", sentence(good, bad), sentence(bad, good))),
  );
  byId("pairs-skipped").hidden = !skipped.length;
  byId("pairs-skipped")
    .querySelector("ul")
    .replaceChildren(...skipped.map(([why, times]) => element("li", `${count(times)}: ${why}`)));
}

/**
 * A cell in which the words that `other` does not share stand out.
 * @param {string} text
 * @param {string} other
 */
function sentence(text, other) {
  const [own, theirs] = [text, other].map((each) => each.split(/(?=\s)/));
  const most = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < most && own[start] === theirs[start]) start++;
  while (start + end < most && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const [before, differing, after] = [
    own.slice(0, start),
    own.slice(start, own.length - end),
    own.slice(own.length - end),
  ].map((words) => words.join(""));
  return element("td", { dir: "auto" }, before, element("strong", differing), after);
}
