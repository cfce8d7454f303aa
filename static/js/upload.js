// One file on its way to the server, by the tus protocol, and its row in the page.
import { API, csrfHeader } from "./api.js";
import { element } from "./dom.js";
import { bytes, duration } from "./format.js";

// The server checks the first chunk, so a wrong file is refused before the rest is sent.
const FIRST_CHUNK = 1 << 20;
const CHUNK = 64 << 20;
const RETRY_DELAYS = [0, 500, 1000, 2000, ...Array(2000).fill(4000)];
const SPEED_WINDOW = 5000;

const request = (method, id) =>
  fetch(`${API}/uploads/${id}`, { method, headers: { "Tus-Resumable": "1.0.0", ...csrfHeader() } });

export class Upload {
  /** "sending", "paused" (by a reload, which makes the page lose the file), "done" or "failed". */
  state = "paused";
  isVectors = false;
  #transfer;
  #samples = [];

  constructor({ name, size, id }, { onChange, onRemove }) {
    Object.assign(this, { name, size, id, onChange });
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
    return { name: this.name, size: this.size, id: this.id };
  }

  /** After a reload: finds out how much has arrived. False if the server no longer has it. */
  async recover() {
    const response = this.id && (await request("HEAD", this.id).catch(() => null));
    if (!response?.ok) return false;
    this.bar.value = Number(response.headers.get("Upload-Offset"));
    if (this.bar.value === this.size) this.#finish(response.headers.get("Upload-Content"));
    else this.#say(`Paused at ${this.#percent()}. Choose this file again to continue from there.`);
    return true;
  }

  async send(file, role) {
    this.state = "sending";
    this.#say("Starting");
    const transfer = (this.#transfer = new tus.Upload(file, {
      endpoint: `${API}/uploads`,
      headers: csrfHeader(),
      metadata: { filename: file.name, role },
      chunkSize: FIRST_CHUNK,
      retryDelays: RETRY_DELAYS,
      fingerprint: async () => ["upload", role, file.name, file.size, file.lastModified].join("/"),
      removeFingerprintOnSuccess: true,
      onUploadUrlAvailable: () => this.#identify(transfer.url.split("/").pop()),
      onProgress: (sent) => this.#advance(sent),
      onChunkComplete: () => (transfer.options.chunkSize = CHUNK),
      onShouldRetry: (error) => this.#shouldRetry(error.originalResponse),
      onError: (error) => this.fail(causeOf(error.originalResponse)),
      onSuccess: ({ lastResponse }) => {
        this.#finish(lastResponse.getHeader("Upload-Content"));
        this.onChange();
      },
    }));
    const [earlier] = await transfer.findPreviousUploads();
    if (earlier) transfer.resumeFromPreviousUpload(earlier);
    if (this.state === "sending") transfer.start();
  }

  fail(message) {
    this.state = "failed";
    this.bar.hidden = true;
    this.text.replaceChildren(element("div.alert.alert-danger.mt-1.mb-0", { role: "alert" }, message));
    this.onChange();
  }

  async remove() {
    this.state = "failed";
    this.row.remove();
    await this.#transfer?.abort();
    if (this.id) await request("DELETE", this.id).catch(() => {});
  }

  #identify(id) {
    // The file has changed since the paused upload began, so that one is of no use.
    if (this.id && this.id !== id) request("DELETE", this.id);
    this.id = id;
    this.onChange();
  }

  #shouldRetry(response) {
    const status = response?.getStatus() ?? 0;
    const passing = [0, 400, 408, 409, 500, 502, 503, 504].includes(status);
    if (!passing && !response.getHeader("Retry-After")) return false;
    this.#samples = [];
    this.#say(`The connection was lost at ${this.#percent()}. Trying again…`);
    return true;
  }

  #advance(sent) {
    this.bar.value = sent;
    const now = performance.now();
    this.#samples.push({ sent, now });
    while (this.#samples.length > 2 && now - this.#samples[1].now > SPEED_WINDOW) this.#samples.shift();
    const [first] = this.#samples;
    const speed = ((sent - first.sent) / (now - first.now)) * 1000;
    const pace = speed > 0 ? ` · ${bytes(speed)}/s · ${duration((this.size - sent) / speed)} left` : "";
    this.#say(`${bytes(sent)} of ${bytes(this.size)}${pace}`);
  }

  #finish(content) {
    this.state = "done";
    this.isVectors = content === "vectors";
    this.bar.hidden = true;
    this.#say(`Uploaded, ${bytes(this.size)}`);
  }

  #percent() {
    return `${Math.floor((100 * this.bar.value) / this.size)}%`;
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
