// A form that starts a run. It keeps its choices, says why it cannot start yet, and shows a
// refusal at its field. Its button is in the template `form/start.html`.
import { call, startRun } from "../api.js";
import { byId, tell } from "../dom.js";
import { draft } from "./draft.js";
import { labelOf, openChosenPanels, summarisePanels } from "./panels.js";
import { fieldNamed, goToField, markField, markInvalid } from "./problems.js";

/**
 * @typedef {object} Step A part of the form. It calls the form's `refresh` when it changes.
 * @property {string} missing What the user must do, or wait for; empty if it is ready.
 * @property {import("../drop-zone.js").DropZone[]} [zones]
 * @property {() => unknown} [resume] Acts on the choices and uploads that have come back.
 */

export class RunForm {
  root = /** @type {HTMLFormElement} */ (byId("flow"));
  /** @type {any} The controls, by name. */
  fields = this.root.elements;
  /** Until then, the steps do not yet show what was chosen before. */
  isOpen = false;
  #button = /** @type {HTMLButtonElement} */ (byId("start"));
  #isStarting = false;
  /** @type {Element | undefined} */
  #refused;

  /**
   * @param {object} parts
   * @param {() => Step[]} parts.steps Those that the run needs now, in the page's order.
   * @param {() => object} parts.request The run's, once no step misses anything.
   * @param {() => void} [parts.onRefresh] Shows and hides what depends on the choices.
   * @param {(request: object) => Promise<{id: string, url: string}>} [parts.send] Starts the run.
   */
  constructor({ steps, request, onRefresh = () => {}, send = startRun }) {
    this.send = send;
    this.steps = steps;
    this.request = request;
    this.onRefresh = onRefresh;
  }

  /** @param {Step[]} steps All of them. Call it as soon as they are made. */
  async open(steps = this.steps()) {
    draft.keep(this.root);
    this.root.addEventListener("change", () => this.#edited());
    // Menus and boxes send `input` before the `change` that tells their step.
    this.root.addEventListener("input", (event) => event instanceof InputEvent && this.#edited());
    this.root.addEventListener("submit", (event) => {
      event.preventDefault();
      this.start();
    });
    this.refresh();
    const spent = await this.#spentUploads();
    await Promise.all(steps.flatMap((step) => step.zones ?? []).map((zone) => zone.recover(spent)));
    draft.set("run", null);
    openChosenPanels(this.root);
    await Promise.all(steps.map((step) => step.resume?.()));
    this.isOpen = true;
    this.refresh();
    openChosenPanels(this.root);
  }

  refresh = () => {
    this.onRefresh();
    const [invalid] = markInvalid(this.root);
    const missing = this.steps().find((step) => step.missing)?.missing;
    const reason =
      (this.#isStarting && "Starting the run.") ||
      (invalid && `Correct “${labelOf(invalid)}”.`) ||
      missing ||
      (this.isOpen ? "" : "Bringing back your choices.");
    this.#button.disabled = Boolean(reason);
    if (byId("start-reason").textContent !== reason) byId("start-reason").textContent = reason;
    summarisePanels(this.root);
    draft.save(this.root);
  };

  /** Starts the run and goes to its page, if nothing is missing. */
  async start() {
    if (this.#button.disabled) return;
    this.#isStarting = true;
    this.#edited();
    try {
      const request = this.request();
      const { id, url } = await this.send(request);
      const ids = this.steps().flatMap((step) => step.zones?.flatMap((zone) => zone.ids) ?? []);
      draft.set("run", {
        id,
        uploads: ids.filter((each) => JSON.stringify(request).includes(each)),
      });
      draft.copyFor(id);
      location.assign(url);
    } catch (error) {
      this.#isStarting = false;
      this.refresh();
      this.#refuse(/** @type {Error} */ (error));
    }
  }

  /** @param {{message: string, field?: string}} error */
  #refuse({ message, field }) {
    this.#refused = fieldNamed(this.root, field);
    if (this.#refused) {
      markField(this.#refused, message);
      goToField(this.#refused);
    } else {
      tell(byId("problem"), message);
      this.#button.focus(); // it lost that while it was off
    }
  }

  #edited() {
    tell(byId("problem"));
    if (this.#refused) markField(this.#refused);
    this.#refused = undefined;
    this.refresh();
  }

  /** @returns {Promise<string[]>} The uploads that the draft's last run has not left to another. */
  async #spentUploads() {
    const last = draft.get("run");
    const run = last && (await call("GET", `/runs/${last.id}`).catch(() => {}));
    if (run?.status !== "failed") return run ? last.uploads : [];
    tell(byId("problem"), `The last run failed. ${run.error}`);
    return [];
  }
}
