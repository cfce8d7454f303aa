"""Which models and tasks have units to explain. Light to import, so that a form can ask early."""

from typing import TYPE_CHECKING, cast

from probing.sources.base import Source
from probing.sources.textcnn import SavedTextCnn
from probing_data.errors import InputError
from probing_data.task import LabelType, Task

if TYPE_CHECKING:
    from probing.sources.allennlp.source import AllenNlp


def check_classifier(model: Source) -> None:
    if isinstance(model, SavedTextCnn):
        return
    check_archive(model)
    from probing.units.activations.allennlp import sentence_cnn  # imports torch

    sentence_cnn(model.name, cast("AllenNlp", model).network())


def check_archive(model: Source) -> None:
    """For a classifier that is no TextCNN."""
    if model.format != "AllenNLP archive":
        raise InputError(
            f"{model.name} has no kernels that read a sentence: a corpus goes with a TextCNN or "
            "an AllenNLP CNN classifier. Give a language and a task instead."
        )


def check_task(task: Task) -> None:
    if task.input_type.spans > 1:
        raise InputError(
            f"The task {task.id} labels pairs of words, so no single word can stand for a "
            "label. Choose a task on single words, such as case or pos."
        )
    if task.label_type == LabelType.NUMBER:
        raise InputError(
            f"The labels of {task.id} are numbers, and a unit is explained by a class. "
            "Choose a task on classes, or sort the numbers into a few."
        )
