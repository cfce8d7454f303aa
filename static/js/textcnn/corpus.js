// The corpus and its test rows, with a preview of how they are read.
import { LatestRun } from "../api.js";
import { ColumnChooser } from "../column-chooser.js";
import { byId, element } from "../dom.js";
import { DropZone } from "../drop-zone.js";
import { showProblem } from "../form/problems.js";
import { count } from "../format.js";

export class CorpusStep {
  #isRead = false;
  #reading = new LatestRun(byId("corpus-status"));

  constructor(fields, onChange) {
    Object.assign(this, { fields, onChange });
    const settings = { role: () => "data", replaces: true, onSettled: () => this.refresh() };
    this.zones = ["corpus-file", "test-file"].map((id) => new DropZone(byId(id), settings));
    this.columns = new ColumnChooser(
      byId("corpus-columns"),
      "corpus",
      () => this.zones[0].ids,
      () => this.refresh(),
    );
    fields.fine_labels.addEventListener("change", () => this.refresh());
  }

  get missing() {
    if (!this.zones[0].uploads.length) return "Choose a corpus.";
    const unread = [...this.zones, this.columns].find((part) => part.missing)?.missing;
    if (unread) return unread;
    if (!byId("corpus-problem").hidden) return "The corpus cannot be used: see its message.";
    return this.#isRead ? "" : "Reading the corpus.";
  }

  get request() {
    const [corpus, test] = this.zones.map((zone) => zone.ids[0] ?? null);
    return { corpus, test, ...this.columns.request, fine_labels: this.fields.fine_labels.checked };
  }

  resume() {
    return this.refresh();
  }

  async refresh() {
    this.#reading.forget();
    this.columns.show();
    this.#show([]);
    if (this.zones.some((zone) => zone.uploads.length > 1)) {
      showProblem(
        byId("corpus-problem"),
        "Give one file as the corpus, and at most one of test rows.",
      );
      return this.onChange();
    }
    if (!this.request.corpus || !this.zones.every((zone) => zone.done)) return;
    const use = this.fields.mode.value === "train" ? "training" : null;
    const outcome = await this.#reading.ask(
      { kind: "corpus", ...this.request, use },
      "Reading the corpus",
    );
    if (!outcome) return;
    showProblem(byId("corpus-problem"), this.columns.show(outcome), () => this.refresh());
    if (outcome.report) this.#show(outcome.report.corpora);
    else this.onChange();
  }

  #show(corpora) {
    showProblem(byId("corpus-problem"));
    byId("corpus-preview").replaceChildren(...corpora.map(card));
    this.#isRead = corpora.length > 0;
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
      element("h2.h6", `${name}: ${count(rows)} rows, ${count(labels)} labels`),
      element("div.balance.small", balance),
      element("div.small.text-body-secondary.mt-2", samples),
    ),
  );
}
