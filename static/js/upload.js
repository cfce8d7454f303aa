// One file on its way to the server, by the tus protocol.
import { callUpload, pause, WAITING } from "./api.js";
import { bytes } from "./format.js";
import { sift } from "./sift.js";
import { persistence } from "./transfers.js";
import { UploadRow } from "./upload-row.js";

// The server checks the first chunk, so a wrong file is refused before the rest is sent.
const FIRST_CHUNK = 1 << 20;
const CHUNK = 64 << 20;

export class Upload {
  /** "sending", "paused" (by a reload, which makes the page lose the file), "done" or "failed". */
  state = "paused";
  isVectors = false;
  #transfer;
  #sifting;
  #view;

  /** `siftedFor` is the choice of tasks, if only the rows that they need are sent. */
  constructor({ name, size, id, siftedFor }, { onChange, onRemove }) {
    Object.assign(this, { name, size, id, onChange });
    this.#view = new UploadRow(name, size, onRemove);
    this.row = this.#view.node;
    this.#setSiftedFor(siftedFor);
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
      this.#view.say(WAITING);
      return pause(2000).then(() => this.recover());
    }
    const [length, offset] = ["Length", "Offset"].map((name) =>
      Number(response.headers.get(`Upload-${name}`)),
    );
    if (length && offset === length) this.#finish(length, response.headers.get("Upload-Content"));
    else this.#view.pause(offset, length);
    return true;
  }

  /** With a `choice` of tasks, a text file of vectors is sent without the rows of other words. */
  async send(file, role, choice) {
    this.#stop();
    const { signal } = (this.#sifting = new AbortController());
    Object.assign(this, { file, state: "sending", siftedFor: choice });
    this.#view.start(file.size);
    const say = (text) => signal.aborted || this.#view.say(text || "Starting");
    const onRead = (read) => this.#view.pick(read);
    const sifted = choice && (await sift(file, choice, { onRead, say }, signal));
    if (signal.aborted) return;
    this.#setSiftedFor(sifted ? choice : undefined);
    if (sifted) onRead(0);
    sifted?.succeeds.then((succeeds) => {
      if (signal.aborted) return;
      if (succeeds) this.#view.picked(sifted.size);
      else this.send(file, role);
    });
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
      ...persistence(() => this.#view.lose()),
      ...(sifted && growing),
      metadata: { filename: file.name, role, ...tasks },
      chunkSize: FIRST_CHUNK,
      fingerprint: async () => identity.join("/"),
      removeFingerprintOnSuccess: true,
      onUploadUrlAvailable: () => this.#identify(transfer.url.split("/").pop()),
      onProgress: (sent) => this.#view.advance(sent),
      onChunkComplete: () => (transfer.options.chunkSize = CHUNK),
      onError: (error) => this.fail(causeOf(error.originalResponse)),
      onSuccess: ({ lastResponse }) => {
        this.#finish((sifted || file).size, lastResponse.getHeader("Upload-Content"));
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
    this.#view.fail(message);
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
  }

  #identify(id) {
    // The file has changed since the paused upload began, so that one is of no use.
    if (this.id && this.id !== id) callUpload("DELETE", this.id).catch(() => {});
    navigator.locks?.request(id, { ifAvailable: true }, () => new Promise(() => {}));
    this.id = id;
    this.onChange();
  }

  #setSiftedFor(choice) {
    this.siftedFor = choice;
    this.#view.saving = choice ? ` · all that the tasks need of its ${bytes(this.size)}` : "";
  }

  #finish(size, content) {
    this.state = "done";
    this.isVectors = content === "vectors";
    this.#view.finish(size);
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
