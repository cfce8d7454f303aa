"""Whether a transformer has a trained language-model head, and what that head predicts."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import torch
from transformers import MODEL_FOR_CAUSAL_LM_MAPPING, MODEL_FOR_MASKED_LM_MAPPING

from probing.schema import Objective
from probing.sources.base import without_head
from probing.sources.transformer.adapter import Adapter
from probing.sources.transformer.config import Config
from probing.sources.transformer.layout import Layout

CLASSES = {"decoder": MODEL_FOR_CAUSAL_LM_MAPPING, "masked": MODEL_FOR_MASKED_LM_MAPPING}
# Among the names of classes. A model that also sees images is one "for conditional generation".
WITH_HEAD = re.compile(r"CausalLM|MaskedLM|LMHead|DoubleHeads|PreTraining|ConditionalGeneration")
OTHER_HEAD = re.compile(r"(^|\.)(classifier|score|qa_outputs)\.")
SENTENCE_TRANSFORMER = "modules.json"


def objective_of(name: str, config: Config) -> Objective:
    """By the config alone. A tied head is never missing, so only its class tells if it was used."""
    settings, classes = config.settings, config.saved_as
    if settings.is_encoder_decoder or "EncoderDecoderModel" in classes:
        raise without_head(name, "it is an encoder-decoder, which predicts one text from another")
    if "ElectraForPreTraining" in classes:
        reason = "it is ELECTRA's discriminator, which spots replaced words and predicts none"
        raise without_head(name, reason, "Its generator is a masked language model.")
    if classes and not any(map(WITH_HEAD.search, classes)):
        reason = f"its class is {classes[0]}, which has no language-model head"
        # A decoder would get its tied table as a head, whatever it was trained for since.
        remedy = "If its files do hold one, load it with AutoModelForMaskedLM and save it again."
        raise without_head(name, reason, remedy if type(settings) in CLASSES["masked"] else "")
    looks_back = getattr(settings, "is_decoder", False) or getattr(settings, "causal", False)
    if type(settings) in CLASSES["masked"] and not looks_back:
        return "masked"
    if type(settings) in CLASSES["decoder"]:
        return "decoder"
    raise without_head(name, f"Linspector can load no head for its type, {settings.model_type}")


def class_with_head(settings: Any, objective: Objective) -> Any:
    return CLASSES[objective][type(settings)]


def head_of(model: Any) -> dict[str, torch.nn.Module]:
    return {name: part for name, part in model.named_children() if part is not model.base_model}


def check_files(name: str, layout: Layout, adapter: Adapter | None) -> None:
    """These keep the config of the language model that they were made from."""
    if SENTENCE_TRANSFORMER in layout.folder.names:
        reason = "it is a sentence-transformers model, trained to embed and not to predict words"
        raise without_head(name, reason)
    if adapter and (task := adapter.settings.get("task_type")) not in (None, "CAUSAL_LM"):
        raise without_head(name, f"its adapter was trained for {task}, not to predict words")


def check_loaded(name: str, model: Any, missing: Collection[str], unused: Collection[str]) -> None:
    parts = head_of(model)
    if lacking := sorted(key for key in missing if key.partition(".")[0] in parts):
        reason = f"its weights lack {lacking[0]}, so its language-model head would be random"
        raise without_head(name, reason)
    if other := sorted(filter(OTHER_HEAD.search, unused)):
        raise without_head(name, f"its weights were trained with another head, {other[0]}")


def check_trained(name: str, model: Any) -> None:
    """transformers makes up a head that a file lacks, and saves it like any other."""
    head = [weight for part in head_of(model).values() for weight in part.parameters()]
    if _are_initial(head) and _are_initial(model.base_model.parameters()) is False:
        raise without_head(name, "its language-model head is untrained, though the rest is trained")


def _are_initial(weights: Iterable[torch.Tensor]) -> bool | None:
    """Biases and the scales of norms start as constants. None if there are none to tell by."""
    vectors = [weight for weight in weights if weight.ndim == 1]
    return all(bool((each == each[0]).all()) for each in vectors) if vectors else None
