// What every tus upload does on a bad line: it tries again after an outage, and after a silence.
import { API, csrfHeader } from "./api.js";

const RETRY_DELAYS = [0, 500, 1000, 2000, ...Array(2000).fill(4000)];
const PASSING = [0, 400, 408, 409, 500, 502, 503, 504];
const FIRST_PATIENCE = 15_000;
const MOST_PATIENCE = 120_000;

/** @typedef {{getStatus(): number, getHeader(name: string): string | undefined}} TusResponse */

/**
 * Options for `tus.Upload`.
 * @param {() => void} onLost Called before each new attempt.
 */
export function persistence(onLost) {
  // A slow line looks silent while the system's buffer drains, so each silence is given longer.
  let patience = FIRST_PATIENCE;

  /** @param {XMLHttpRequest} request */
  function watch(request) {
    /** @type {ReturnType<typeof setTimeout>} */
    let timer;
    const giveUp = () => {
      patience = Math.min(2 * patience, MOST_PATIENCE);
      request.abort();
      request.dispatchEvent(new ProgressEvent("error")); // which tus answers with a new attempt
    };
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(giveUp, patience);
    };
    request.addEventListener("loadstart", wait);
    request.upload.addEventListener("progress", wait);
    request.addEventListener("loadend", () => clearTimeout(timer));
  }

  return {
    endpoint: `${API}/uploads`,
    headers: csrfHeader(),
    retryDelays: RETRY_DELAYS,
    onBeforeRequest: (/** @type {{getUnderlyingObject(): XMLHttpRequest}} */ request) =>
      watch(request.getUnderlyingObject()),
    /** @type {(request: {getMethod(): string}, response: TusResponse) => void} */
    onAfterResponse(request, response) {
      // tus would take it for a lost upload, and start from the first byte.
      if (request.getMethod() === "HEAD" && mayPass(response)) throw new Error("Ask again.");
    },
    /** @param {{originalResponse: TusResponse | null}} error */
    onShouldRetry({ originalResponse: response }) {
      if (response && !mayPass(response)) return false;
      onLost();
      return true;
    },
  };
}

/** @param {TusResponse} response */
const mayPass = (response) =>
  PASSING.includes(response.getStatus()) || Boolean(response.getHeader("Retry-After"));
