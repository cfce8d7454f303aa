// The files of a folder that is dropped or chosen, each named by its path from that folder on.

const MAX_FILES = 200; // of one model, as the server counts them
// A trainer needs these only to resume, and an optimizer's state is twice the model's size.
const TRAINING_STATE =
  /^((optimizer|scheduler|scaler|rng_state|training_(state|args))[^.]*|.*optim_states)\.(pth?|th|bin)$|^events\.out\./;

/**
 * @param {FileSystemEntry[]} entries What was dropped: files and folders.
 * @returns {Promise<File[]>}
 */
export async function droppedFiles(entries) {
  /** @type {File[]} */
  const files = [];
  const waiting = [...entries];
  for (const entry of waiting) {
    const path = entry.fullPath.slice(1);
    if (isHidden(path)) continue;
    if (entry.isDirectory) {
      waiting.push(...(await entriesOf(/** @type {FileSystemDirectoryEntry} */ (entry))));
      continue;
    }
    const file = /** @type {FileSystemFileEntry} */ (entry);
    const content = await new Promise((resolve, reject) => file.file(resolve, reject));
    if (isNeeded(content, path)) files.push(named(content, path));
    checkCount(files);
  }
  return files;
}

/**
 * Opens the browser's dialog for a folder. If that is cancelled, the promise stays open.
 * @returns {Promise<File[]>}
 */
export async function chosenFolder() {
  const input = Object.assign(document.createElement("input"), {
    type: "file",
    webkitdirectory: true,
  });
  await new Promise((resolve) => {
    input.addEventListener("change", resolve);
    input.click();
  });
  const files = [...(input.files ?? [])]
    .filter((file) => isNeeded(file, file.webkitRelativePath))
    .map((file) => named(file, file.webkitRelativePath));
  checkCount(files);
  return files;
}

/**
 * @param {FileSystemDirectoryEntry} folder
 * @returns {Promise<FileSystemEntry[]>}
 */
async function entriesOf(folder) {
  const reader = folder.createReader();
  const entries = [];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return entries;
    entries.push(...some);
  }
}

/** @param {string} path */
const isHidden = (path) => /(^|\/)(\.|__MACOSX|__pycache__)/.test(path);

/** @type {(file: File, path: string) => boolean} */
const isNeeded = (file, path) =>
  file.size > 0 && !isHidden(path) && !TRAINING_STATE.test(file.name);

/** @type {(file: File, path: string) => File} */
export const named = (file, path) => new File([file], path, { lastModified: file.lastModified });

/** @param {File[]} files */
function checkCount(files) {
  if (files.length > MAX_FILES)
    throw new Error(`This holds more than ${MAX_FILES} files. Zip it, and drop that.`);
}
