"""Train a TextCNN, and explain its kernels."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from linspector_web.jobs.job import Job, Json
from linspector_web.runs.corpus.job import corpora_of
from linspector_web.runs.model_files import uploaded_model
from linspector_web.runs.textcnn import TextCnnRequest
from linspector_web.runs.units.job import ExplainedUnits, store_details
from probing.textcnn.settings import Settings
from probing.training.train import train_textcnn
from probing.units.explain import explain_units
from probing_data.corpus import EXAMPLE_CORPUS, EXAMPLE_TEST, read_corpus
from probing_data.progress import portion


@dataclass(frozen=True)
class TrainedTextCnn(ExplainedUnits):
    test_accuracy: float
    training: Json
    example: bool
    artifact: str


def run(request: TextCnnRequest, job: Job) -> TrainedTextCnn:
    corpus, test = corpora_of(request, job)
    if not corpus:
        corpus, test = read_corpus(EXAMPLE_CORPUS), read_corpus(EXAMPLE_TEST)
    training = train_textcnn(
        corpus,
        test,
        vectors=uploaded_model(job, request.vectors, request.member) if request.vectors else None,
        member=request.member,
        progress=portion(job.progress, 0, 0.9),
        on_epoch=lambda epoch: job.partial(vars(epoch)),
        **{field.name: getattr(request, field.name) for field in fields(Settings)},
    )
    training.save_model(job.artifact)
    explanation = explain_units(
        training.model,
        training.splits.analysed,
        test=training.splits.test,
        thresholds=request.thresholds,
        seed=request.seed,
        progress=portion(job.progress, 0.9, 1),
    )
    explanation = replace(explanation, notices=training.notices + explanation.notices)
    record = training.to_dict()
    del record["notices"]
    return TrainedTextCnn(
        explanation=store_details(job, explanation, private=not request.example),
        has_private_text=not request.example,
        test_accuracy=training.test_accuracy,
        training=record,
        example=request.example,
        artifact=f"{Path(corpus.name).stem}-textcnn.safetensors",
    )
