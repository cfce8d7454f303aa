// Sending less: the server says which rows of a vector file can matter, and a worker picks them.
import { call, callUpload, complete, patiently, WAITING } from "./api.js";
import { SiftedRows } from "./sifted-rows.js";
import { persistence } from "./transfers.js";

const WORTHWHILE_BYTES = 8 << 20;
const LOAD_ATTEMPTS = 3;

/** The worker's scripts did not arrive. */
class NotLoaded extends Error {}

/** Whether the rows that were picked for one choice of tasks are enough for another. */
export function covers({ tasks: picked, ...before }, { tasks, ...now }) {
  // As the server decides it: beside own tasks, the suite's must be the very same.
  const fewer = now.task_uploads.length > 0 && tasks.length < picked.length;
  const same = JSON.stringify(before) === JSON.stringify(now);
  return same && !fewer && tasks.every((task) => picked.includes(task));
}

/**
 * The rows of the file that `choice` can need, as they are picked; null if all of it must be sent.
 * An outage is waited out, since the whole file may be thirty times as much.
 */
export async function sift(file, choice, { onRead, say }, signal) {
  if (file.size < WORTHWHILE_BYTES) return null;
  for (let attempt = 0; attempt < LOAD_ATTEMPTS && !signal.aborted; attempt++) {
    const worker = new Worker(new URL("sift-worker.js", import.meta.url));
    const end = () => worker.terminate();
    signal.addEventListener("abort", end);
    try {
      const { content: head } = await answerOf(worker, { file }, signal);
      const sieve = await fetchSieve(head, choice, say, signal);
      if (!sieve) throw new Error("This is no text with a word on each line.");
      await answerOf(worker, { file, sieve }, signal);
      const rows = collect(worker, sieve, onRead);
      rows.succeeds.then(end);
      return rows;
    } catch (error) {
      end();
      // The whole file gives the same result, or the reason why it gives none.
      if (!(error instanceof NotLoaded)) return null;
      await patiently(() => call("GET", "/catalogue"), say, signal).catch(() => {});
    }
  }
  return null;
}

function answerOf(worker, message, signal) {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => {
      if (data.isNotLoaded) reject(new NotLoaded());
      else if (data.content === null) reject();
      else if (!data.read) resolve(data);
    };
    worker.onerror = () => reject(new NotLoaded());
    signal.addEventListener("abort", reject);
    if (signal.aborted) reject();
    worker.postMessage(message);
  });
}

function collect(worker, sieve, onRead) {
  // Another browser may pack the same rows into other bytes.
  const rows = new SiftedRows(`${JSON.stringify(sieve).length} ${navigator.userAgent}`);
  worker.onerror = () => rows.giveUp();
  worker.onmessage = ({ data }) => {
    if (data.read) onRead(data.read);
    else if (data.content) rows.add(data.content, data.isLast);
    else rows.giveUp();
  };
  return rows;
}

async function fetchSieve(head, choice, say, signal) {
  const sample = await new Promise((resolve, onError) => {
    const upload = new tus.Upload(head, {
      ...persistence(() => say(WAITING)),
      metadata: { filename: "sample", role: "part" },
      storeFingerprintForResuming: false,
      onError,
      onSuccess: () => resolve(upload.url.split("/").pop()),
    });
    signal.addEventListener("abort", () => onError(upload.abort()));
    upload.start();
  });
  try {
    const ask = () => complete({ kind: "sieve", sample, ...choice }, say, signal);
    return (await patiently(ask, say, signal)).sieve;
  } finally {
    callUpload("DELETE", sample).catch(() => {});
  }
}
