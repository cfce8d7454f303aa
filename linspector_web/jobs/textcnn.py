"""Train a TextCNN, and explain its kernels."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from linspector_web.jobs.corpus import corpora_of
from linspector_web.jobs.job import Job
from linspector_web.jobs.model import uploaded_model
from linspector_web.jobs.units import publish, thresholds_of
from probing.textcnn.settings import Settings
from probing.training.train import train_textcnn
from probing.units.explain import explain_units
from probing_data.corpus import EXAMPLE_CORPUS, EXAMPLE_TEST, Corpus, read_corpus
from probing_data.progress import portion


def run(job: Job) -> dict[str, Any]:
    given = job.parameters
    corpus, test = _example() if given["example"] else corpora_of(job)
    training = train_textcnn(
        corpus,
        test,
        vectors=uploaded_model(job, given["vectors"]) if given["vectors"] else None,
        member=given["member"],
        progress=portion(job.progress, 0, 0.9),
        on_epoch=lambda epoch: job.partial(vars(epoch)),
        **{field.name: given[field.name] for field in fields(Settings)},
    )
    training.save_model(job.artifact)
    explanation = explain_units(
        training.model,
        training.splits.analysed,
        test=training.splits.test,
        thresholds=thresholds_of(job),
        seed=given["seed"],
        progress=portion(job.progress, 0.9, 1),
    )
    explanation = replace(explanation, notices=training.notices + explanation.notices)
    record = training.to_dict()
    del record["notices"]
    return {
        **publish(job, explanation, private=not given["example"]),
        "test_accuracy": training.test_accuracy,
        "training": record,
        "example": given["example"],
        "artifact": f"{Path(corpus.name).stem}-textcnn.safetensors",
    }


def _example() -> tuple[Corpus, Corpus | None]:
    return read_corpus(EXAMPLE_CORPUS), read_corpus(EXAMPLE_TEST)
