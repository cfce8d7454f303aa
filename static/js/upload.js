// One file on its way to the server, by the tus protocol, and its row in the page.
import { callUpload, pause, WAITING } from "./api.js";
import { element } from "./dom.js";
import { bytes, duration } from "./format.js";
import { sift } from "./sift.js";
import { persistence } from "./transfers.js";

// The server checks the first chunk, so a wrong file is refused before the rest is sent.
const FIRST_CHUNK = 1 << 20;
const CHUNK = 64 << 20;
const SPEED_WINDOW = 5000; // after as long a silence, the last speed is no longer shown

export class Upload {
  /** "sending", "paused" (by a reload, which makes the page lose the file), "done" or "failed". */
  state = "paused";
  isVectors = false;
  #transfer;
  #sifting;
  #samples = [];
  #sent = 0;
  #isLost = false;
  #silence;
  #picked; // the share of the file, while its rows are being picked

  /** `siftedFor` is the choice of tasks, if only the rows that they need are sent. */
  constructor({ name, size, id, siftedFor }, { onChange, onRemove }) {
    Object.assign(this, { name, size, id, siftedFor, onChange });
    this.bar = element("progress", { max: size || 1, value: 0, ariaLabel: `Upload of ${name}` });
    this.text = element("div.small");
    this.row = element(
      "li",
      element("div", element("strong", name), this.bar, this.text),
      element(
        "button.btn.btn-sm.btn-quiet",
        { type: "button", ariaLabel: `Remove ${name}`, onclick: onRemove },
        "Remove",
      ),
    );
  }

  toJSON() {
    return { name: this.name, size: this.size, id: this.id, siftedFor: this.siftedFor };
  }

  /** After a reload: finds out how much has arrived. False if the server no longer has it. */
  async recover() {
    if (!this.id) return false;
    const response = await callUpload("HEAD", this.id).catch(() => null);
    if ([401, 403, 404].includes(response?.status)) return false;
    if (!response?.ok) {
      this.#say(WAITING);
      return pause(2000).then(() => this.recover());
    }
    const [length, offset] = ["Length", "Offset"].map((name) =>
      Number(response.headers.get(`Upload-${name}`)),
    );
    Object.assign(this.bar, { max: length || this.size, value: offset });
    const place = length ? `at ${this.#percent()}` : `after ${bytes(offset)}`;
    if (length && offset === length) this.#finish(response.headers.get("Upload-Content"));
    else this.#say(`Paused ${place}. Choose this file again to continue from there.`);
    return true;
  }

  /** With a `choice` of tasks, a text file of vectors is sent without the rows of other words. */
  async send(file, role, choice) {
    this.#stop();
    const { signal } = (this.#sifting = new AbortController());
    Object.assign(this, { file, state: "sending", siftedFor: choice });
    Object.assign(this.bar, { hidden: false, max: file.size || 1, value: 0 });
    this.#say("Starting");
    const say = (text) => signal.aborted || this.#say(text || "Starting");
    const onRead = (read) => {
      this.bar.value = read;
      this.#picked = this.#percent();
      if (!this.#isLost) this.#sayPicked();
    };
    const sifted = choice && (await sift(file, choice, { onRead, say }, signal));
    if (signal.aborted) return;
    this.siftedFor = sifted ? choice : undefined;
    sifted?.succeeds.then((succeeds) => {
      this.#picked = undefined;
      if (signal.aborted) return;
      if (succeeds) Object.assign(this.bar, { max: sifted.size, value: this.#sent });
      else this.send(file, role);
    });
    this.#picked = sifted ? "0%" : undefined;
    const tasks = sifted ? { sifted_for: JSON.stringify(choice) } : {};
    const identity = [
      role,
      file.name,
      file.size,
      file.lastModified,
      sifted?.identity,
      tasks.sifted_for,
    ];
    const growing = { uploadLengthDeferred: true, fileReader: { openFile: async () => sifted } };
    const transfer = (this.#transfer = new tus.Upload(file, {
      ...persistence(() => this.#lose()),
      ...(sifted && growing),
      metadata: { filename: file.name, role, ...tasks },
      chunkSize: FIRST_CHUNK,
      fingerprint: async () => identity.join("/"),
      removeFingerprintOnSuccess: true,
      onUploadUrlAvailable: () => this.#identify(transfer.url.split("/").pop()),
      onProgress: (sent) => this.#advance(sent),
      onChunkComplete: () => (transfer.options.chunkSize = CHUNK),
      onError: (error) => this.fail(causeOf(error.originalResponse)),
      onSuccess: ({ lastResponse }) => {
        this.#finish(lastResponse.getHeader("Upload-Content"));
        this.onChange();
      },
    }));
    // An earlier upload of this file may be another tab's, whose run would delete it.
    const taken = (await navigator.locks?.query())?.held.map((lock) => lock.name);
    const isFree = (id) => id === this.id || (taken && !taken.includes(id));
    const previous = await transfer.findPreviousUploads();
    const earlier = previous.find(({ uploadUrl }) => isFree(uploadUrl.split("/").pop()));
    if (earlier) transfer.resumeFromPreviousUpload(earlier);
    if (!signal.aborted) transfer.start();
  }

  fail(message) {
    this.#stop();
    this.state = "failed";
    this.bar.hidden = true;
    this.text.replaceChildren(
      element("div.alert.alert-danger.mt-1.mb-0", { role: "alert" }, message),
    );
    this.onChange();
  }

  async remove() {
    this.state = "failed";
    this.row.remove();
    this.#stop();
    if (this.id) await callUpload("DELETE", this.id).catch(() => {});
  }

  #stop() {
    this.#sifting?.abort();
    this.#transfer?.abort();
    clearTimeout(this.#silence);
    this.#samples = [];
    this.#sent = 0;
    this.#isLost = false;
  }

  #identify(id) {
    // The file has changed since the paused upload began, so that one is of no use.
    if (this.id && this.id !== id) callUpload("DELETE", this.id).catch(() => {});
    navigator.locks?.request(id, { ifAvailable: true }, () => new Promise(() => {}));
    this.id = id;
    this.onChange();
  }

  #lose() {
    clearTimeout(this.#silence);
    this.#samples = [];
    this.#isLost = true;
    this.#say(`The connection was lost after ${bytes(this.#sent)}. Trying again…`);
  }

  #sayPicked() {
    const sent = this.#sent ? ` · ${bytes(this.#sent)} sent` : "";
    this.#say(`Picking the rows that the tasks need: ${this.#picked}${sent}`);
  }

  #advance(sent) {
    this.#sent = sent;
    this.#isLost = false;
    clearTimeout(this.#silence);
    if (this.#picked) return this.#sayPicked();
    this.bar.value = sent;
    const waiting = `${bytes(sent)} of ${bytes(this.bar.max)} · waiting for the server`;
    this.#silence = setTimeout(() => this.#say(waiting), SPEED_WINDOW);
    const now = performance.now();
    this.#samples.push({ sent, now });
    while (this.#samples.length > 2 && now - this.#samples[1].now > SPEED_WINDOW)
      this.#samples.shift();
    const [first] = this.#samples;
    const speed = ((sent - first.sent) / (now - first.now)) * 1000;
    const pace =
      speed > 0 ? ` · ${bytes(speed)}/s · ${duration((this.bar.max - sent) / speed)} left` : "";
    this.#say(`${bytes(sent)} of ${bytes(this.bar.max)}${pace}${this.#saving()}`);
  }

  #finish(content) {
    clearTimeout(this.#silence);
    this.state = "done";
    this.isVectors = content === "vectors";
    this.bar.hidden = true;
    this.#say(`Uploaded, ${bytes(this.bar.max)}${this.#saving()}`);
  }

  #saving() {
    return this.siftedFor ? ` · all that the tasks need of its ${bytes(this.size)}` : "";
  }

  #percent() {
    return `${Math.floor((100 * this.bar.value) / this.bar.max)}%`;
  }

  #say(text) {
    this.text.replaceChildren(element("span.text-body-secondary", text));
  }
}

function causeOf(response) {
  try {
    return JSON.parse(response.getBody()).detail;
  } catch {
    const status = response ? ` (status ${response.getStatus()})` : "";
    return `The upload failed${status}. Choose the file again to continue where it stopped.`;
  }
}
