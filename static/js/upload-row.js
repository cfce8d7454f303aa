// An upload's row in the page: its name, its bar, and a line on how it is going.
import { element } from "./dom.js";
import { bytes, duration } from "./format.js";

const SPEED_WINDOW = 5000; // after as long a silence, the last speed is no longer shown

export class UploadRow {
  /** Follows each line on bytes sent, if the file was sifted. */
  saving = "";
  #text = element("div.small");
  #sent = 0;
  #isLost = false;
  #picked = ""; // the share of the file, while its rows are being picked
  /** @type {{sent: number, now: number}[]} */
  #samples = [];
  /** @type {ReturnType<typeof setTimeout>} */
  #silence;

  /**
   * @param {string} name
   * @param {number} size
   * @param {() => void} onRemove
   */
  constructor(name, size, onRemove) {
    this.bar = element("progress", { max: size || 1, value: 0, ariaLabel: `Upload of ${name}` });
    const remove = { type: "button", ariaLabel: `Remove ${name}`, onclick: onRemove };
    this.node = element(
      "li",
      element("div", element("strong", name), this.bar, this.#text),
      element("button.btn.btn-sm.btn-quiet", remove, "Remove"),
    );
  }

  /** @param {string} text */
  say(text) {
    clearTimeout(this.#silence);
    this.#text.replaceChildren(element("span.text-body-secondary", text));
  }

  /** @param {number} size */
  start(size) {
    [this.#sent, this.#isLost, this.#picked, this.#samples] = [0, false, "", []];
    Object.assign(this.bar, { hidden: false, max: size || 1, value: 0 });
    this.say("Starting");
  }

  /** @param {number} read The bytes of the file whose rows have been picked. */
  pick(read) {
    this.bar.value = read;
    this.#picked = this.#percent();
    if (!this.#isLost) this.advance(this.#sent);
  }

  /** @param {number} size Of all the rows that were picked. */
  picked(size) {
    this.#picked = "";
    this.bar.max = size;
    if (!this.#isLost) this.advance(this.#sent);
  }

  /** @param {number} sent */
  advance(sent) {
    [this.#sent, this.#isLost] = [sent, false];
    if (this.#picked) {
      const some = sent ? ` · ${bytes(sent)} sent` : "";
      return this.say(`Picking the rows that the tasks need: ${this.#picked}${some}`);
    }
    this.bar.value = sent;
    const share = `${bytes(sent)} of ${bytes(this.bar.max)}`;
    this.say(`${share}${this.#pace(sent)}${this.saving}`);
    this.#silence = setTimeout(() => this.say(`${share} · waiting for the server`), SPEED_WINDOW);
  }

  lose() {
    [this.#isLost, this.#samples] = [true, []];
    this.say(`The connection was lost after ${bytes(this.#sent)}. Trying again…`);
  }

  /** @type {(offset: number, length: number) => void} The length is 0 if it is still unknown. */
  pause(offset, length) {
    Object.assign(this.bar, { max: length || this.bar.max, value: offset });
    const place = length ? `at ${this.#percent()}` : `after ${bytes(offset)}`;
    this.say(`Paused ${place}. Choose this file again to continue from there.`);
  }

  /** @param {number} size */
  finish(size) {
    this.bar.hidden = true;
    this.say(`Uploaded, ${bytes(size)}${this.saving}`);
  }

  /** @param {string} message */
  fail(message) {
    this.say("");
    this.bar.hidden = true;
    const alert = element("div.alert.alert-danger.mt-1.mb-0", { role: "alert" }, message);
    this.#text.replaceChildren(alert);
  }

  /** @param {number} sent */
  #pace(sent) {
    const now = performance.now();
    this.#samples.push({ sent, now });
    while (this.#samples.length > 2 && now - this.#samples[1].now > SPEED_WINDOW)
      this.#samples.shift();
    const [first] = this.#samples;
    const speed = ((sent - first.sent) / (now - first.now)) * 1000;
    return speed > 0
      ? ` · ${bytes(speed)}/s · ${duration((this.bar.max - sent) / speed)} left`
      : "";
  }

  #percent() {
    return `${Math.floor((100 * this.bar.value) / this.bar.max)}%`;
  }
}
