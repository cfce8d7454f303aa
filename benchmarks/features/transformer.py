"""Every layer of a transformer, on words alone and in their sentences."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.baselines import baseline, shared_baseline
from benchmarks.case import Case
from benchmarks.features.probe import ProbeWorkload
from benchmarks.lower_bounds import time_matrix_products
from benchmarks.measure import apart

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
XLMR = "FacebookAI/xlm-roberta-base"
MBERT = "google-bert/bert-base-multilingual-cased"
GPT2 = "openai-community/gpt2"


def cases(folder: Path) -> Iterator[Case]:
    yield _case("small", MINILM, "tr", "published", "case")
    yield _case("usual", MBERT, "de", "published", "case,pos")
    yield _case("usual", XLMR, "tr", "published", "case")
    yield _case("usual", GPT2, "fi", "published", "case")
    yield _case("tenfold", MINILM, "tr", "published", "")


def contextual_cases(folder: Path) -> Iterator[Case]:
    yield _case("small", MINILM, "tr", "contextual", "case")
    yield _case("usual", MINILM, "tr", "contextual", "case,pos")
    yield _case("usual", MINILM, "de", "contextual", "case")


def _case(size: str, model: str, language: str, suite: str, tasks: str) -> Case:
    work = model, language, suite, tasks
    baselines = {"padded": baseline("transformer", *work)}
    if model in (MBERT, XLMR):
        baselines |= shared_baseline("transformer", model, "--language", language, "--tasks", tasks)
    return ProbeWorkload(*work).case(
        f"{model.partition('/')[2]}, {language} {tasks or 'all tasks'}",
        size,
        partial(apart, download, *work),
        baselines=baselines,
        lower_bound=partial(apart, time_matrix_products, *work),
    )


def download(model: str, language: str, suite: str, tasks: str) -> None:
    import probing
    from probing_data import load_tasks

    load_tasks(language, tasks, suite=suite)
    probing.embed(model, ["a"], layers="hidden.0", cache=False)
