// The pairs, which the server reads, builds or downloads before any model is sent.
// Its templates are `drop_zone.html` and `pairs/preview.html`.
import { LatestRun } from "../api.js";
import { byId } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { showProblem } from "../form/problems.js";
import { showPreview } from "./preview.js";

const SETTLING = 400; // ms, since boxes are ticked several in a row

/**
 * @typedef {object} Settings
 * @property {() => string} lacks What the user must choose before the pairs can be read.
 * @property {() => object} asks The fields of the `pairsets` run.
 * @property {import("../column-chooser.js").ColumnChooser} [columns]
 */

export class PairsStep {
  #reading = new LatestRun(byId("pairs-status"));
  #asked = ""; // what the preview is, or will be, of
  #isRead = false;
  #timer = 0;

  /**
   * @param {import("../form/run-form.js").RunForm} form
   * @param {Settings} settings
   */
  constructor(form, settings) {
    this.form = form;
    this.settings = settings;
    this.files = new DropZone(byId("pair-files"), {
      role: () => "data",
      recurs: (/** @type {string} */ name) => name === "data.tsv", // as MultiBLiMP has them
      onSettled: form.refresh,
    });
    this.zones = [this.files];
  }

  get missing() {
    const open = this.settings.lacks() || this.settings.columns?.missing;
    if (open) return open;
    if (!byId("pairs-problem").hidden) return "The pairs cannot be used: see their message.";
    return this.#isRead ? "" : "Reading the pairs.";
  }

  /** Reads the pairs again if the choices have changed. Call it whenever the form is refreshed. */
  follow() {
    const asked = this.settings.lacks() ? "" : JSON.stringify(this.settings.asks());
    if (asked !== this.#asked) this.read(asked);
  }

  /** @param {string} asked */
  read(asked = this.#asked) {
    this.#asked = asked;
    this.#reading.forget();
    this.#show();
    clearTimeout(this.#timer);
    if (asked) this.#timer = window.setTimeout(() => this.#ask(), SETTLING);
  }

  async #ask() {
    const request = { kind: "pairsets", ...this.settings.asks() };
    const outcome = await this.#reading.ask(request, "Reading the pairs");
    if (!outcome) return;
    this.#show(outcome);
    this.form.refresh();
  }

  /** @param {{report?: any, error?: string}} outcome */
  #show(outcome = {}) {
    const error = this.settings.columns ? this.settings.columns.show(outcome) : outcome.error;
    showProblem(byId("pairs-problem"), error, () => this.read());
    showPreview(outcome.report);
    this.#isRead = Boolean(outcome.report);
  }
}
