// A study's page fills in while its runs end, and the reader keeps their place.
import { call, patiently, pause } from "../api.js";
import { dropRemovedCharts } from "../charts/draw.js";
import { byId, onPress, tell } from "../dom.js";

const PAUSE = 700;
const LAST_CHANGE = 120_000; // how long after its end a cancelled study may still get its last runs

/** @type {(id: string, show: () => void) => Promise<void>} `show` draws the page's new parts. */
export async function fillIn(id, show) {
  onPress(byId("cancel"), byId("problem"), async () => {
    if (confirm("Cancel all runs that have not ended? Those that have are kept."))
      await call("POST", `/runs/${id}/cancel`);
  });
  const say = (/** @type {string} */ message) => tell(byId("problem"), message);
  let lastOpen = Date.now();
  while ("changing" in byId("study").dataset && Date.now() - lastOpen < LAST_CHANGE) {
    const run = await patiently(() => call("GET", `/runs/${id}`), say);
    if (["queued", "running"].includes(run.status)) {
      lastOpen = Date.now();
      showProgress(run);
    }
    if (`${run.status} ${run.revision}` !== byId("study").dataset.state) await renew(show);
    await pause(PAUSE);
  }
}

/** @param {{step: string, done: number}} run */
function showProgress({ step, done }) {
  if (byId("step").textContent !== step) byId("step").textContent = step;
  /** @type {HTMLProgressElement} */ (byId("bar")).value = done;
}

/** @param {() => void} show */
async function renew(show) {
  const isInUse = () => document.querySelector("dialog[open], .menu[open]");
  if (isInUse()) return;
  const html = await fetch(location.pathname)
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (!html || isInUse()) return; // until the next time
  const page = new DOMParser().parseFromString(html, "text/html");

  const [focused, top] = [finderOf(document.activeElement), scrollY];
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    const panels = [...fresh.querySelectorAll("details")];
    for (const panel of part.querySelectorAll("details[id]"))
      panels.find(({ id }) => id === panel.id)?.toggleAttribute("open", panel.hasAttribute("open"));
    part.replaceWith(fresh);
  }
  byId("progress").hidden = page.getElementById("progress").hidden;
  dropRemovedCharts();
  show();
  focused()?.focus({ preventScroll: true });
  scrollTo({ top, behavior: "instant" });
}

/** @type {(node: Element) => () => HTMLElement | undefined} Finds what has taken its place. */
function finderOf(node) {
  const alike = () => [...document.getElementsByTagName(node.localName)];
  const place = alike().indexOf(node);
  return () => (node.id ? byId(node.id) : /** @type {HTMLElement} */ (alike()[place]));
}
