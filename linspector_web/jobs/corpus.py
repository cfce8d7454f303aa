"""Read a corpus and its test rows, and describe them."""

from collections import Counter
from typing import Any

from linspector_web.jobs.job import Job
from probing_data.corpus import Corpus, read_corpus
from probing_data.tables import Columns

SHOWN_LABELS, SHOWN_ROWS, SHOWN_CHARACTERS = 12, 3, 200


def run(job: Job) -> dict[str, Any]:
    corpus, test = corpora_of(job)
    return {"corpora": [_describe(each) for each in (corpus, test) if each]}


def corpora_of(job: Job) -> tuple[Corpus, Corpus | None]:
    given = job.parameters
    job.progress("Reading the corpus", 0)
    columns = Columns(
        text_column=given["text_column"],
        label_column=given["label_column"],
        fine_labels=given["fine_labels"],
    )
    corpus = read_corpus(job.file(given["corpus"]), columns)
    if not given["test"]:
        return corpus, None
    return corpus, read_corpus(job.file(given["test"]), columns, set(corpus.labels))


def _describe(corpus: Corpus) -> dict[str, Any]:
    counts = Counter(corpus.labels)
    first = zip(corpus.labels, corpus.sentences[:SHOWN_ROWS], strict=False)
    return {
        "name": corpus.name,
        "rows": len(corpus.labels),
        "labels": len(counts),
        "commonest": counts.most_common(SHOWN_LABELS),
        "first": [(label, sentence[:SHOWN_CHARACTERS]) for label, sentence in first],
    }
