"""Read a corpus and its test rows, and describe them."""

from collections import Counter
from dataclasses import dataclass

from linspector_web.jobs.job import Job
from linspector_web.runs.corpus import CorpusRequest
from linspector_web.runs.requests import OnCorpus
from probing.training.splitting import split_corpus
from probing_data.corpus import Corpus, how_read, read_corpus
from probing_data.task import Preview

SHOWN_LABELS, SHOWN_ROWS, SHOWN_CHARACTERS = 12, 3, 200


@dataclass(frozen=True)
class CorpusSummary:
    name: str
    rows: int
    labels: int
    commonest: list[tuple[str, int]]  # labels, with their rows
    first: list[tuple[str, str]]  # rows, as label and sentence


@dataclass(frozen=True)
class CorpusPreview:
    corpora: list[CorpusSummary]
    how_read: list[str]
    preview: Preview | None


def run(request: CorpusRequest, job: Job) -> CorpusPreview:
    corpus, test = corpora_of(request, job)
    if corpus and request.use == "training":
        split_corpus(corpus, test, seed=0)
    corpora = [each for each in (corpus, test) if each]
    return CorpusPreview(list(map(_summarise, corpora)), how_read(*corpora), corpora[0].preview)


def corpora_of(request: OnCorpus, job: Job) -> tuple[Corpus | None, Corpus | None]:
    """The corpus and its test rows, as far as the request has them."""
    if not request.corpus:
        return None, None
    job.progress("Reading the corpus", 0)
    corpus = read_corpus(job.file(request.corpus), request)
    if not request.test:
        return corpus, None
    return corpus, read_corpus(job.file(request.test), request, set(corpus.labels))


def _summarise(corpus: Corpus) -> CorpusSummary:
    counts = Counter(corpus.labels)
    first = zip(corpus.labels, corpus.sentences[:SHOWN_ROWS], strict=False)
    return CorpusSummary(
        corpus.name,
        len(corpus.labels),
        len(counts),
        counts.most_common(SHOWN_LABELS),
        [(label, sentence[:SHOWN_CHARACTERS]) for label, sentence in first],
    )
