// The HTTP API, as the pages use it.

export const API = "/api/v1";
export const csrfHeader = () => ({
  "X-CSRFToken": document.querySelector("meta[name=csrf-token]").content,
});

/** A failure that may pass by itself: no connection, a restart, or too many requests. */
export class Unreachable extends Error {}

const UNREACHABLE = "The server cannot be reached. Check your connection and try again.";
export const WAITING = "The server cannot be reached. Trying again…";
const SILENCE = 30_000; // after which a connection that gives no answer counts as lost

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function send(path, options) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), SILENCE);
  return fetch(API + path, { ...options, signal: controller.signal })
    .catch(() => {
      throw new Unreachable(UNREACHABLE);
    })
    .finally(() => clearTimeout(timer));
}

export async function call(method, path, body, headers = {}) {
  const response = await send(path, {
    method,
    headers: { "Content-Type": "application/json", ...csrfHeader(), ...headers },
    body: body && JSON.stringify(body),
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer === undefined && response.status !== 204)
    throw new Unreachable(UNREACHABLE); // the answer broke off
  if (response.ok) return answer;
  const message = answer?.detail ?? `The server answered ${response.status}. Try again.`;
  throw (response.status >= 500 && response.status !== 507) || response.headers.has("Retry-After")
    ? new Unreachable(message)
    : Object.assign(new Error(message), { field: answer?.field });
}

export const callUpload = (method, id) =>
  send(`/uploads/${id}`, { method, headers: { "Tus-Resumable": "1.0.0", ...csrfHeader() } });

/** Repeats `action` through any outage, which `say` is told of, and then told "". */
export async function patiently(action, say, signal) {
  for (let attempt = 0; ; attempt++) {
    try {
      const answer = await action();
      if (attempt) say("");
      return answer;
    } catch (error) {
      if (!(error instanceof Unreachable) || signal?.aborted) throw error;
      say(WAITING);
      await pause(Math.min(500 * 2 ** attempt, 4000));
    }
  }
}

/** Queues a run. The key makes it safe to ask again when an answer is lost. */
export async function startRun(request) {
  const key = { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  for (let attempt = 1; ; attempt++) {
    try {
      return await call("POST", "/runs", request, key);
    } catch (error) {
      if (!(error instanceof Unreachable) || attempt === 4) throw error;
      await pause(1000 * attempt);
    }
  }
}

/** Calls `show(step, run)` until the run ends, through any outage, and returns its last state. */
export async function follow(id, show) {
  const started = Date.now();
  for (;;) {
    const run = await patiently(() => call("GET", `/runs/${id}`), show);
    if (run.status !== "queued" && run.status !== "running") return run;
    show(run.status === "queued" ? waiting(run, Date.now() - started) : run.step, run);
    await pause(untilNextLook(Date.now() - started, run.done));
  }
}

/** Looks become rarer as a run goes on, and frequent again when its end seems near. */
function untilNextLook(elapsed, done) {
  const left = done ? (elapsed * (1 - done)) / done : Infinity;
  return 80 + Math.min(elapsed / 50, left / 10, 420);
}

function waiting(run, milliseconds) {
  if (milliseconds < 1000) return "Starting";
  return run.worker_alive
    ? `Waiting: number ${run.place_in_line} in line`
    : "Waiting: no worker is running on the server. The run starts when one does.";
}

/** Does a run that is a step of a page, and returns its id and report. */
export async function complete(request, show, signal) {
  const { id } = await startRun(request);
  const cancel = () => call("POST", `/runs/${id}/cancel`).catch(() => {});
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  const run = await follow(id, (step) => signal?.aborted || show(step));
  signal?.removeEventListener("abort", cancel);
  if (run.status !== "done")
    throw Object.assign(new Error(run.error || "This was cancelled."), { question: run.question });
  return { id, ...(await patiently(() => call("GET", `/runs/${id}/report`), show, signal)) };
}

/** Like `complete`, for a question that may be asked again before it is answered. */
export class LatestRun {
  #controller;

  constructor(status) {
    this.status = status;
  }

  forget() {
    this.#controller?.abort();
    this.status.textContent = "";
  }

  /** Gives `{report}` or `{error, question}`, or null if a later question has replaced this one. */
  async ask(request, firstStep) {
    this.forget();
    const { signal } = (this.#controller = new AbortController());
    this.status.textContent = firstStep;
    const show = (step) => (this.status.textContent = step === "Starting" ? firstStep : step);
    const outcome = await complete(request, show, signal).then(
      (report) => ({ report }),
      (error) => ({ error: error.message, question: error.question }),
    );
    if (signal.aborted) return null;
    this.status.textContent = "";
    return outcome;
  }
}
