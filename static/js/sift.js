// Sending less: the server says which rows of a vector file can matter, and a worker picks them.
import { API, callUpload, complete, csrfHeader } from "./api.js";

const WORTHWHILE_BYTES = 8 << 20;

/** Whether the rows that were picked for one choice of tasks are enough for another. */
export function covers({ tasks: picked, ...before }, { tasks, ...now }) {
  // As the server decides it: beside own tasks, the suite's must be the very same.
  const fewer = now.task_uploads.length > 0 && tasks.length < picked.length;
  const same = JSON.stringify(before) === JSON.stringify(now);
  return same && !fewer && tasks.every((task) => picked.includes(task));
}

/** The file with only the rows that `choice` can need, as gzip; null if all of it must be sent. */
export async function sift(file, choice, onRead, signal) {
  if (file.size < WORTHWHILE_BYTES) return null;
  const worker = new Worker(new URL("sift-worker.js", import.meta.url));
  const ask = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.read ? onRead(data.read) : resolve(data.content));
      worker.onerror = reject;
      signal.addEventListener("abort", reject);
      if (signal.aborted) reject();
      worker.postMessage(message);
    });
  try {
    const sieve = await fetchSieve(await ask({ file }), choice, signal);
    return sieve && (await ask({ file, sieve }));
  } catch {
    return null; // the whole file gives the same result, or the reason why it gives none
  } finally {
    worker.terminate();
  }
}

async function fetchSieve(head, choice, signal) {
  const sample = await new Promise((resolve, onError) => {
    const upload = new tus.Upload(head, {
      endpoint: `${API}/uploads`,
      headers: csrfHeader(),
      metadata: { filename: "sample", role: "part" },
      storeFingerprintForResuming: false,
      onError,
      onSuccess: () => resolve(upload.url.split("/").pop()),
    });
    upload.start();
  });
  try {
    return (await complete({ kind: "sieve", sample, ...choice }, () => {}, signal)).sieve;
  } finally {
    callUpload("DELETE", sample).catch(() => {});
  }
}
