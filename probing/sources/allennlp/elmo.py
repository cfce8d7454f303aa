"""ELMo. Its weights are among the model's own, so its HDF5 file is never needed."""

from collections.abc import Sequence

import torch
from torch import Tensor

from probing.schema import Notice
from probing.sources.allennlp.archive import last_name
from probing.sources.allennlp.config import Config
from probing.sources.allennlp.convolution import highway_cnn
from probing.sources.allennlp.embedders import Table, once_each
from probing.sources.allennlp.feedforward import linear, projection
from probing.sources.allennlp.parts import Batch, Embedder, Part, Site, scalar_mix
from probing.sources.allennlp.recurrent import next_memory, unroll

# A word is its UTF-8 bytes. The marks come after the bytes, and all ids are one higher.
MARKS = {"<S>": 256, "</S>": 257}
WORD_START, WORD_END, PADDING = 258, 259, 260
WORD_LENGTH = 50
WORDS_IN_A_BATCH = 256
PUBLISHED_OPTIONS = {"char_cnn": {"activation": "relu"}, "lstm": {"cell_clip": 3, "proj_clip": 3}}


def elmo(site: Site, indexer: Config) -> Embedder:
    options = _options(site)
    bilm = site.at("_elmo._elmo_lstm")
    characters = bilm.at("_token_embedder", options["char_cnn"])
    table = Table(characters, "_char_embedding_weights")
    cnn = highway_cnn(characters, table.width)
    tap_characters = characters.offer(cnn.width)
    stack = bilm.at("_elmo_lstm", options["lstm"])
    depth = range(stack.count("forward_layer_{}.input_linearity.weight"))
    layers = [_layer(stack, index, cnn.width) for index in depth]
    taps = [stack.at(f"l{index}").offer(2 * cnn.width) for index in depth]
    mix = scalar_mix(site.at("_elmo.scalar_mix_0"), 1 + len(layers))
    above = projection(site.at("_projection"), 2 * cnn.width, "projection_dim")
    normalise = site.config.get("do_layer_norm", False)
    added = indexer["tokens_to_add"]
    marks = {**MARKS, **{word: added.get(word, 0) % (PADDING + 1) for word in added.values}}

    def embed(words: Sequence[str]) -> Tensor:
        ids = [_ids(word, marks) for word in words]
        starts = range(0, len(ids), WORDS_IN_A_BATCH)
        return torch.cat([cnn.run(table(ids[at : at + WORDS_IN_A_BATCH]))[:, 0] for at in starts])

    def run(batch: Batch) -> Tensor:
        embedded = once_each([["<S>", *tokens, "</S>"] for tokens in batch], embed)
        tap_characters(embedded[:, 1:-1])
        outputs = [torch.cat([embedded, embedded], dim=2)]
        for layer, tap in zip(layers, taps, strict=True):
            outputs.append(layer.run(outputs[-1]))
            tap(outputs[-1][:, 1:-1])
        if normalise:  # over a whole sentence, marks included
            outputs = [torch.layer_norm(output, output.shape[1:], eps=1e-13) for output in outputs]
        return above.run(mix(outputs)[:, 1:-1])

    return Embedder(above.width, run, lambda word: True)


def _options(site: Site) -> Config:
    packed = f"fta/{site.config.key_of('options_file')}"  # by AllenNLP itself, before 1.0
    for name in (packed, last_name(site.config.get("options_file", ""))):
        if name in site.archive.folder.names:
            return site.archive.read_config(name)
    text = (
        f"{site.archive.name} does not hold ELMo's options file, so ELMo is run as the published "
        "ones are: with ReLU after its CNN, and its LSTMs clipped at 3. If yours differs, add the "
        "file to the archive, under the name that it has in config.json."
    )
    site.notices.append(Notice("assumption", text))
    return Config(PUBLISHED_OPTIONS, site.config.file)


def _ids(word: str, marks: dict[str, int]) -> list[int]:
    inner = [marks[word]] if word in marks else word.encode("utf-8", "ignore")[: WORD_LENGTH - 2]
    ids = [WORD_START, *inner, WORD_END]
    return [code + 1 for code in ids] + [PADDING + 1] * (WORD_LENGTH - len(ids))


def _layer(site: Site, index: int, width: int) -> Part:
    """Both directions, each reading its own half. Above the first, the input is added."""
    forward = _direction(site.at(f"forward_layer_{index}"), width, backward=False)
    backward = _direction(site.at(f"backward_layer_{index}"), width, backward=True)

    def run(inputs: Tensor) -> Tensor:
        left, right = inputs.chunk(2, dim=2)
        outputs = torch.cat([forward.run(left), backward.run(right)], dim=2)
        return outputs + inputs if index else outputs

    return Part(2 * width, run)


def _direction(site: Site, width: int, backward: bool) -> Part:
    cells = site.tensor("state_projection.weight", width, None).shape[1]
    from_input = linear(site.at("input_linearity"), width, 4 * cells, biased=False)
    from_state = linear(site.at("state_linearity"), width, 4 * cells)
    narrow = linear(site.at("state_projection"), cells, width, biased=False)
    memory_clip = site.config.get("cell_clip", 0.0) or torch.inf
    state_clip = site.config.get("proj_clip", 0.0) or torch.inf

    def step(inputs: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        memory, output_gate = next_memory(from_input.run(inputs) + from_state.run(state), memory)
        memory = memory.clamp(-memory_clip, memory_clip)
        return narrow.run(output_gate * memory.tanh()).clamp(-state_clip, state_clip), memory

    return Part(width, lambda inputs: unroll(inputs, step, (width, cells), backward))
