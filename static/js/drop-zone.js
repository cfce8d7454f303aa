// A place to drop or choose files, with their uploads below it. It outlasts a reload.
import { Upload } from "./upload.js";

// A file dropped beside a zone would replace the page, and end the uploads.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

export class DropZone {
  uploads = [];

  /**
   * `role(files)` tells the server what the files are for. With `replaces`, new files take the
   * place of the earlier ones. `onSettled` is called when the set of finished files changes.
   */
  constructor(root, { role, replaces = false, onSettled }) {
    Object.assign(this, { root, role, replaces, onSettled });
    const zone = root.querySelector(".drop-zone");
    const input = zone.querySelector("input");
    input.addEventListener("change", (event) => {
      event.stopPropagation();
      this.#add([...input.files]);
      input.value = "";
    });
    zone.addEventListener("dragover", () => zone.classList.add("over"));
    zone.addEventListener("dragleave", () => zone.classList.remove("over"));
    zone.addEventListener("drop", ({ dataTransfer }) => {
      zone.classList.remove("over");
      const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry());
      const folder = entries.find((entry) => entry?.isDirectory);
      if (!folder) return this.#add([...dataTransfer.files]);
      this.#list({ name: folder.name, size: 0 }).fail("This is a folder. Zip it, and drop that.");
    });
  }

  get ids() {
    return this.uploads.map((upload) => upload.id);
  }

  /** Whether every file has arrived; true for none. */
  get done() {
    return this.uploads.every((upload) => upload.state === "done");
  }

  async recover() {
    const stored = JSON.parse(sessionStorage.getItem(this.root.id)) ?? [];
    const recovering = stored.map((each) => this.#list(each));
    for (const upload of recovering) if (!(await upload.recover())) this.#remove(upload);
    this.#seen = this.#signature();
  }

  clear() {
    for (const upload of this.uploads) this.#remove(upload);
  }

  /** The uploads now belong to a run. */
  handOver() {
    sessionStorage.removeItem(this.root.id);
  }

  #seen = "";

  #signature() {
    return this.uploads.map((upload) => (upload.state === "done" ? upload.id : "…")).join();
  }

  #add(files) {
    if (!files.length) return;
    const stopped = (file) =>
      this.uploads.find(
        ({ name, size, state }) =>
          name === file.name && size === file.size && ["paused", "failed"].includes(state),
      );
    const continuing = files.map(stopped);
    for (const upload of this.uploads.filter((each) => !continuing.includes(each))) {
      const superseded = files.some((file) => file.name === upload.name);
      const replaced = this.replaces && !continuing.every(Boolean);
      if (superseded || replaced || upload.state === "failed") this.#remove(upload);
    }
    const uploads = files.map((file, index) => continuing[index] ?? this.#list(file));
    for (const [index, upload] of uploads.entries()) {
      upload.bar.hidden = false;
      upload.send(files[index], this.role(this.uploads));
    }
    this.#changed();
  }

  #list({ name, size, id }) {
    const upload = new Upload(
      { name, size, id },
      {
        onChange: () => this.#changed(),
        onRemove: () => {
          this.#remove(upload);
          this.root.querySelector("input").focus();
          this.#changed(true);
        },
      },
    );
    this.uploads = [...this.uploads, upload];
    this.root.querySelector(".uploads").append(upload.row);
    return upload;
  }

  #remove(upload) {
    upload.remove();
    this.uploads = this.uploads.filter((each) => each !== upload);
  }

  #changed(byRemoval = false) {
    sessionStorage.setItem(this.root.id, JSON.stringify(this.uploads));
    if (this.#seen !== (this.#seen = this.#signature())) this.onSettled(byRemoval);
  }
}
