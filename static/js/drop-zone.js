// A place to drop or choose files, with their uploads below it. It outlasts a reload.
import { call } from "./api.js";
import { element, tell } from "./dom.js";
import { chosenFolder, droppedFiles, named } from "./folders.js";
import { draft } from "./form/draft.js";
import { Namesakes } from "./namesakes.js";
import { covers } from "./sift.js";
import { Upload } from "./upload.js";

// A file dropped beside a zone would replace the page, and end the uploads.
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());

export class DropZone {
  uploads = [];
  #gone = element("p.small.text-body-secondary.text-break.mt-2.mb-0", { hidden: true });
  #namesakes = new Namesakes(
    (upload, name) => this.#rename(upload, name),
    () => this.#changed(),
  );

  /**
   * `role(files)` tells the server what the files are for. With `replaces`, new files take the
   * place of the earlier ones. `onSettled` is called when the set of finished files changes.
   * `choice(files)` may give the tasks that the files are for, so that less of them is sent.
   * A file replaces one of its name, unless `recurs(name)` says that different files have that
   * name. `taken()` gives the names of other files that these must be told from.
   * `onAdd` is called when the user gives files.
   */
  constructor(root, { role, replaces = false, onSettled, choice = () => undefined, ...names }) {
    const { recurs = () => false, taken = () => [], onAdd = () => {} } = names;
    Object.assign(this, { root, role, replaces, onSettled, choice, recurs, taken, onAdd });
    root.append(this.#gone);
    root.after(this.#namesakes.root);
    root
      .querySelector(".choose-folder")
      ?.addEventListener("click", () => this.#addFolder(chosenFolder()));
    const zone = root.querySelector(".drop-zone");
    const input = zone.querySelector("input");
    const take = () => {
      this.#add([...input.files]);
      input.value = "";
    };
    input.addEventListener("change", (event) => {
      event.stopPropagation();
      take();
    });
    // Files that were chosen while the page loaded, once the form's other steps exist too.
    if (input.files.length) queueMicrotask(take);
    zone.addEventListener("dragover", () => zone.classList.add("over"));
    zone.addEventListener("dragleave", () => zone.classList.remove("over"));
    zone.addEventListener("drop", ({ dataTransfer }) => {
      zone.classList.remove("over");
      const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry());
      if (!entries.some((entry) => entry?.isDirectory)) return this.#add([...dataTransfer.files]);
      this.#addFolder(droppedFiles(entries.filter(Boolean)));
    });
  }

  get ids() {
    return this.uploads.map((upload) => upload.id);
  }

  /** Whether every file has arrived; true for none. */
  get done() {
    return this.uploads.every((upload) => upload.state === "done");
  }

  /** What the user must do, or wait for, until every file has arrived. */
  get missing() {
    const first = (state) => this.uploads.find((upload) => upload.state === state)?.name;
    const stopped = first("failed") ?? first("paused");
    if (stopped) return `Choose ${stopped} again, or remove it.`;
    return this.done ? "" : `Waiting for the upload of ${first("sending")}.`;
  }

  /** Lists the draft's uploads again, but for those that a run has `spent`. */
  async recover(spent) {
    const stored = this.uploads.length ? [] : (draft.get(this.root.id) ?? []); // or the user was quicker
    const gone = stored.filter(({ id }) => spent.includes(id));
    const recovering = stored
      .filter((each) => !gone.includes(each))
      .map((each) => this.#list(each));
    for (const upload of recovering) {
      if (await upload.recover()) continue;
      gone.push(upload);
      this.#remove(upload);
    }
    draft.set(this.root.id, this.uploads);
    const more = gone.length > 3 ? ` and ${gone.length - 3} more` : "";
    const names =
      gone
        .slice(0, 3)
        .map(({ name }) => name)
        .join(", ") + more;
    this.#gone.dataset.choice = `${names}, to be chosen again`;
    tell(
      this.#gone,
      names && `To use ${names} once more, choose ${gone.length > 1 ? "them" : "it"} again.`,
    );
    this.#seen = this.#signature();
    this.compareNames();
  }

  get names() {
    return this.uploads.map((upload) => upload.name);
  }

  compareNames() {
    this.#namesakes.show(this.uploads, this.taken());
  }

  /** Sends again each file that was sifted for other tasks than those now chosen. */
  followChoice() {
    const choice = this.choice(this.uploads);
    const stale = ({ siftedFor, state }) =>
      siftedFor && state !== "failed" && !covers(siftedFor, choice);
    for (const upload of choice ? this.uploads.filter(stale) : []) {
      if (upload.file) this.#send(upload, upload.file);
      else upload.fail("These tasks need other rows of the file than were sent. Choose it again.");
      this.#changed();
    }
  }

  #seen = "";

  #signature() {
    return this.uploads.map(({ state, id, name }) => (state === "done" ? id + name : state)).join();
  }

  async #addFolder(finding) {
    try {
      const files = await finding;
      if (!files.length) throw new Error("It holds no files.");
      this.#add(files.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true })));
    } catch (error) {
      this.#list({ name: "The folder", size: 0 }).fail(error.message);
    }
  }

  #add(files) {
    if (!files.length) return;
    tell(this.#gone);
    this.onAdd();
    const stopped = (file) =>
      this.uploads.find(
        ({ name, size, state }) =>
          name === file.name && size === file.size && ["paused", "failed"].includes(state),
      );
    const continuing = files
      .map(stopped)
      .map((upload, index, all) => (all.indexOf(upload) === index ? upload : undefined));
    for (const upload of this.uploads.filter((each) => !continuing.includes(each))) {
      const isUnique = upload.name.includes("/") || !this.recurs(upload.name);
      const superseded = isUnique && files.some((file) => file.name === upload.name);
      const replaced = this.replaces && !continuing.every(Boolean);
      if (superseded || replaced || upload.state === "failed") this.#remove(upload);
    }
    const uploads = files.map((file, index) => continuing[index] ?? this.#list(file));
    for (const [index, upload] of uploads.entries()) this.#send(upload, files[index]);
    this.#changed();
  }

  #send(upload, file) {
    upload.send(file, this.role(this.uploads), this.choice(this.uploads));
  }

  #list({ name, size, id, siftedFor }) {
    const upload = new Upload(
      { name, size, id, siftedFor },
      {
        onChange: () => this.#changed(),
        onRemove: () => {
          this.#remove(upload);
          this.root.querySelector("input").focus();
          this.#changed(true);
        },
      },
    );
    upload.row.dataset.choice = name;
    this.uploads = [...this.uploads, upload];
    this.root.querySelector(".uploads").append(upload.row);
    return upload;
  }

  async #rename(upload, name) {
    await call("PUT", `/uploads/${upload.id}/filename`, { filename: name });
    upload.row.remove();
    this.uploads = this.uploads.filter((each) => each !== upload);
    const renamed = this.#list({ ...upload.toJSON(), name });
    renamed.file = upload.file && named(upload.file, name);
    await renamed.recover();
  }

  #remove(upload) {
    upload.remove();
    this.uploads = this.uploads.filter((each) => each !== upload);
  }

  #changed(byRemoval = false) {
    draft.set(this.root.id, this.uploads);
    if (this.#seen !== (this.#seen = this.#signature())) {
      this.compareNames();
      this.onSettled(byRemoval);
    }
  }
}
