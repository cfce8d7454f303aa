// One side of a comparison: a result, and a layer and checkpoint of it.
import { call } from "../api.js";
import { byId } from "../dom.js";

const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;

export class Side {
  constructor(letter, yours, run) {
    this.letter = letter;
    this.node = byId("side").content.firstElementChild.cloneNode(true);
    this.node.querySelector("legend").textContent = letter;
    const { yours: choice, link } = (this.fields = this.node.elements);
    for (const { id, name, created } of yours) {
      choice.add(new Option(`${name} (${new Date(created).toLocaleString()})`, id));
    }
    const take = (id) => {
      link.value = id ? `${location.origin}/runs/${id}/` : "";
      this.#describe();
    };
    choice.addEventListener("change", () => take(choice.value));
    link.addEventListener("input", () => this.#describe());
    take(run);
  }

  get run() {
    return this.fields.link.value.match(ID)?.[0].toLowerCase();
  }

  async #describe() {
    const { run, fields } = this;
    const status = this.node.querySelector("[role=status]");
    fields.yours.value = run ?? "";
    status.textContent = "";
    offer(fields.layer, []);
    offer(fields.checkpoint, []);
    if (!run) return;
    const report = await call("GET", `/runs/${run}/report`).catch((error) => error);
    if (run !== this.run) return;
    if (!report.scores) {
      status.textContent = report.message ?? "This is not the result of a probe or of minimal pairs.";
      return;
    }
    offer(
      fields.layer,
      [...new Set(report.scores.map(({ layer }) => layer))],
      "Best for each task",
    );
    offer(
      fields.checkpoint,
      report.checkpoints.map(({ name }) => name),
      "The model itself",
    );
  }
}

function offer(select, names, usual = "") {
  select.replaceChildren(new Option(usual, ""), ...names.map((name) => new Option(name, name)));
  select.parentElement.hidden = names.length < 2;
}
