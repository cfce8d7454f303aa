// A study's page fills in while its runs end, and the reader keeps their place.
import { call, follow, pause } from "../api.js";
import { dropRemovedCharts } from "../charts/draw.js";
import { byId, onPress } from "../dom.js";

const LEAST_PAUSE = 1000;

/** @type {(id: string, show: () => void) => Promise<void>} `show` draws the page's new parts. */
export async function fillIn(id, show) {
  onPress(byId("cancel"), byId("problem"), async () => {
    if (confirm("Cancel all runs that have not ended? Those that have are kept."))
      await call("POST", `/runs/${id}/cancel`);
  });
  const revision = Number(byId("progress").dataset.revision);
  let [shown, latest, hasEnded] = [revision, revision, false];
  follow(id, (/** @type {string} */ step, /** @type {{done: number, revision: number}} */ run) => {
    if (byId("step").textContent !== step) byId("step").textContent = step;
    if (!run) return;
    /** @type {HTMLProgressElement} */ (byId("bar")).value = run.done;
    latest = run.revision;
  }).then(
    () => (hasEnded = true),
    () => location.reload(), // it was deleted
  );
  while (byId("study").hasAttribute("data-open")) {
    const [started, wanted] = [Date.now(), latest];
    if ((hasEnded || wanted !== shown) && (await renew(show))) shown = wanted;
    // A large study takes a while to render, and must not keep the server busy.
    if (byId("study").hasAttribute("data-open"))
      await pause(Math.max(LEAST_PAUSE, 4 * (Date.now() - started)));
  }
  byId("progress").remove();
}

/** @param {() => void} show */
async function renew(show) {
  const html = await fetch(location.pathname)
    .then((response) => (response.ok ? response.text() : ""))
    .catch(() => "");
  if (!html || document.querySelector("dialog[open], .menu[open]")) return false; // in use
  const page = new DOMParser().parseFromString(html, "text/html");
  if (!page.getElementById("study")) return location.reload();

  const [focused, top] = [document.activeElement.id, scrollY];
  for (const part of document.querySelectorAll("[data-live]")) {
    const fresh = page.getElementById(part.id);
    const panels = [...fresh.querySelectorAll("details")];
    for (const panel of part.querySelectorAll("details"))
      panels.find(({ id }) => id === panel.id)?.toggleAttribute("open", panel.open);
    part.replaceWith(fresh);
  }
  dropRemovedCharts();
  show();
  byId(focused)?.focus({ preventScroll: true });
  scrollTo({ top, behavior: "instant" });
  return true;
}
