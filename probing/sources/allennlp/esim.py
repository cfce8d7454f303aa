"""ESIM, which compares two sentences. Here one sentence is both premise and hypothesis."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import normalize

from probing.sources.allennlp.config import Config
from probing.sources.allennlp.encoders import seq2seq
from probing.sources.allennlp.feedforward import feedforward
from probing.sources.allennlp.network import Network
from probing.sources.allennlp.parts import Part, Site, choose
from probing.sources.allennlp.text_field import add_text_field

ATTENTIONS: dict[str, Callable[[Tensor], Tensor]] = {  # what each takes the dot products of
    "dot_product": lambda vectors: vectors,
    "cosine": partial(normalize, dim=2),
}


def esim(network: Network, model: Config) -> None:
    step = add_text_field(network, "_text_field_embedder", model["text_field_embedder"])
    attention = model["matrix_attention" if "matrix_attention" in model else "similarity_function"]
    for name, build in (
        ("encoder", seq2seq),
        ("projection_feedforward", partial(_compared, attention)),
        ("inference_encoder", seq2seq),
        ("output_feedforward", _summarised),
    ):
        step = network.add(f"_{name}", model[name], build, step)


def _compared(attention: Config, site: Site, width: int) -> Part:
    keys = choose(ATTENTIONS, attention, "attention", "dot_product")
    # AllenNLP multiplies by the root of the width, where others divide by it.
    scale = width**0.5 if attention.get("scale_output", False) else 1.0
    above = feedforward(site, 4 * width)

    def run(own: Tensor) -> Tensor:
        other = (scale * keys(own) @ keys(own).mT).softmax(dim=2) @ own
        return above.run(torch.cat([own, other, own - other, own * other], dim=2))

    return Part(above.width, run)


def _summarised(site: Site, width: int) -> Part:
    above = feedforward(site, 4 * width)

    def run(inputs: Tensor) -> Tensor:
        return above.run(torch.cat([inputs.mean(dim=1), inputs.amax(dim=1)] * 2, dim=1)[:, None])

    return Part(above.width, run)
