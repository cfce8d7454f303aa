// The corpus and its test rows, with a preview of how they are read.
import { LatestRun } from "../api.js";
import { byId, element, tell } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { count } from "../format.js";

export class CorpusStep {
  ready = false;
  #reading = new LatestRun(byId("corpus-status"));

  constructor(fields, onChange) {
    Object.assign(this, { fields, onChange });
    const settings = { role: () => "data", replaces: true, onSettled: () => this.refresh() };
    this.zones = ["corpus-file", "test-file"].map((id) => new DropZone(byId(id), settings));
    byId("columns").addEventListener("change", () => this.refresh());
  }

  get request() {
    const [corpus, test] = this.zones.map((zone) => zone.ids[0] ?? null);
    const { text_column: text, label_column: label, fine_labels: fine } = this.fields;
    return {
      corpus,
      test,
      text_column: text.value || null,
      label_column: label.value || null,
      fine_labels: fine.checked,
    };
  }

  async refresh() {
    this.#reading.forget();
    this.#show([]);
    if (this.zones.some((zone) => zone.uploads.length > 1)) {
      return tell(
        byId("corpus-problem"),
        "Give one file as the corpus, and at most one of test rows.",
      );
    }
    if (!this.request.corpus || !this.zones.every((zone) => zone.done)) return;
    const outcome = await this.#reading.ask(
      { kind: "corpus", ...this.request },
      "Reading the corpus",
    );
    if (outcome?.report) this.#show(outcome.report.corpora);
    else if (outcome) tell(byId("corpus-problem"), outcome.error);
  }

  #show(corpora) {
    tell(byId("corpus-problem"));
    byId("corpus-preview").replaceChildren(...corpora.map(card));
    this.ready = corpora.length > 0;
    this.onChange();
  }
}

function card({ name, rows, labels, commonest, first }, isTest) {
  const balance = commonest.flatMap(([label, value]) => [
    element("span.text-truncate", label),
    element("progress", { max: rows, value, ariaLabel: `Share of ${label}` }),
    element("span.text-end", count(value)),
  ]);
  const samples = first.map(([label, sentence]) =>
    element("div.text-truncate", element("strong", label), ` ${sentence}`),
  );
  return element(
    isTest ? "div.col-md-5" : "div.col-md-7",
    element(
      "article.task-card.h-100",
      element("h3.h6", `${name}: ${count(rows)} rows, ${count(labels)} labels`),
      element("div.balance.small", balance),
      element("div.small.text-body-secondary.mt-2", samples),
    ),
  );
}
