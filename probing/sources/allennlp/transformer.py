"""`pretrained_transformer`, whose tokens are pieces, and its mismatched form, for whole words."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, chain, pairwise
from typing import Any

import torch
from torch import Tensor

from probing.sources.allennlp.config import Config
from probing.sources.allennlp.parts import Batch, CannotBuild, Embedder, Site, choose, scalar_mix
from probing.sources.allennlp.pieces import Pretrained
from probing.sources.neural.batching import equal_length_batches
from probing.sources.neural.failures import translate_errors
from probing.sources.neural.pieces import Tokenization
from probing.sources.neural.states import pool_states
from probing.sources.pooling import Pool
from probing.sources.transformer.encoding import max_length_of
from probing.sources.transformer.placement import place
from probing.sources.transformer.quiet import quiet_transformers
from probing.sources.transformer.weights import build_encoder
from probing.spec import Pooling

PIECES_IN_A_BATCH = 1024
PIECE_TABLE = re.compile(r"(^|\.)(word_embeddings?|wte|embed_tokens)\.weight$")
SUB_TOKEN_MODES: dict[str, Pooling] = {"avg": "mean", "first": "first"}


def transformer(site: Site, indexer: Config) -> Embedder:
    pretrained = Pretrained(site.archive, indexer)
    build = _of_words if site.config.type().endswith("mismatched") else _of_pieces
    return build(site, pretrained)


def _of_pieces(site: Site, pretrained: Pretrained) -> Embedder:
    model = _Transformer(site, pretrained)

    def run(batch: Batch) -> Tensor:
        inputs = [pretrained.tokenizer.convert_tokens_to_ids(list(tokens)) for tokens in batch]
        spans = [range(place, place + 1) for place in range(sum(map(len, inputs)))]
        return model.run(inputs, spans, "mean")

    def knows(piece: str) -> bool:
        return bool(pretrained.tokenizer.convert_tokens_to_ids(piece) != model.frame.unknown)

    return Embedder(model.width, run, knows, site.hardware.precision)


def _of_words(site: Site, pretrained: Pretrained) -> Embedder:
    model = _Transformer(site.at("_matched_embedder"), pretrained)
    pooling = choose(SUB_TOKEN_MODES, site.config["sub_token_mode"], "sub_token_mode", "avg")

    @cache
    def pieces(word: str) -> list[int]:
        """AllenNLP splits each word by itself, so none has the leading space of running text."""
        text = pretrained.prefix + word
        return list(pretrained.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def run(batch: Batch) -> Tensor:
        before, after = model.frame.before, model.frame.after
        inputs, spans, offset = [], [], 0
        for words in batch:
            split = list(map(pieces, words))
            starts = accumulate(map(len, split), initial=offset + len(before))
            spans += [range(*ends) for ends in pairwise(starts)]
            inputs.append([*before, *chain.from_iterable(split), *after])
            offset += len(inputs[-1])
        return model.run(inputs, spans, pooling)

    def knows(word: str) -> bool:
        return bool(pieces(word)) and model.frame.unknown not in pieces(word)

    return Embedder(model.width, run, knows, site.hardware.precision)


class _Transformer:
    """Loaded when it is first run, so that listing its layers needs only its config."""

    def __init__(self, site: Site, pretrained: Pretrained) -> None:
        self._site = site.at("transformer_model")
        self._pretrained = pretrained
        config, settings = site.config, pretrained.settings
        self._part = "encoder" if settings.is_encoder_decoder else ""
        if config.get("sub_module", "") != self._part:
            raise CannotBuild("Linspector runs a whole encoder or decoder, and no other sub_module")
        for key in config["transformer_kwargs"].values:
            if "drop" not in key:
                raise CannotBuild(f"Linspector cannot change its transformer's {key}")
        self.width: int = settings.hidden_size
        depth = settings.num_hidden_layers
        hidden = [self._site.at(f"hidden.{number}") for number in range(depth + 1)]
        self._taps = {layer.path: layer.offer(self.width) for layer in hidden}
        mixed = not config.get("last_layer_only", True)
        self._mix = scalar_mix(site.at("_scalar_mix"), depth) if mixed else None

    @property
    def frame(self) -> Tokenization:
        return self._pretrained.tokenization

    def run(self, inputs: list[list[int]], spans: Sequence[range], pooling: Pooling) -> Tensor:
        """A vector for each span. Spans count the pieces of all inputs, one input after another."""
        requested = [name for name in self._taps if name in self._site.taps.requested]
        longest = max_length_of(self._pretrained.tokenizer, self._encoder)
        folded = self._site.config.get("max_length", 0)
        parts, places = segments(inputs, self.frame, min(folded or longest, longest), bool(folded))
        starts = torch.tensor([0, *accumulate(map(len, parts))])
        device = self._site.hardware.device
        states = torch.zeros(1 + len(requested), int(starts[-1]), self.width, device=device)
        for rows in equal_length_batches(list(map(len, parts)), PIECES_IN_A_BATCH):
            if length := len(parts[rows[0]]):
                where = (starts[rows][:, None] + torch.arange(length)).to(device)
                ids = torch.tensor([parts[row] for row in rows], device=device)
                states[:, where] = self._states(ids, requested)
        pool = Pool(spans, pooling)
        pooled = (torch.from_numpy(pool_states(pool, layer[None, places])) for layer in states)
        output, *hidden = (each.to(device).view(len(inputs), -1, self.width) for each in pooled)
        for name, vectors in zip(requested, hidden, strict=True):
            self._taps[name](vectors)
        return output

    def _states(self, ids: Tensor, requested: Sequence[str]) -> Tensor:
        """The embedder's output, and then the requested hidden states."""
        inputs = {"input_ids": ids}
        if any(types := self.frame.token_types(ids.shape[1])):
            inputs["token_type_ids"] = ids.new_tensor(types).expand_as(ids)
        remedy = "Check that model_name in its config.json is the one that it was trained with."
        name = self._site.archive.name
        with (
            quiet_transformers(),
            translate_errors(f"Could not run the transformer of {name}", remedy),
        ):
            outputs = self._encoder(**inputs, output_hidden_states=True, return_dict=True)
            hidden = dict(zip(self._taps, outputs.hidden_states, strict=True))
            top = self._mix(outputs.hidden_states[1:]) if self._mix else outputs.last_hidden_state
            return torch.stack(
                [state.float() for state in (top, *map(hidden.__getitem__, requested))]
            )

    @cached_property
    def _encoder(self) -> Any:
        site, settings = self._site, self._pretrained.settings
        prefix, own_prefix = f"{site.path}.", f"{self._part}." if self._part else ""
        weights = {
            own_prefix + key.removeprefix(prefix): tensor
            for key, tensor in site.weights.items()
            if key.startswith(prefix)
        }
        for key in filter(PIECE_TABLE.search, list(weights)):
            settings.vocab_size = len(weights[key])  # AllenNLP resizes it to fit the tokenizer
            if self._part:
                weights["shared.weight"] = weights[key]
        encoder = build_encoder(site.archive.name, settings, weights, site.hardware.dtype)
        return place(site.archive.name, encoder, site.hardware.device)


def segments(
    inputs: Sequence[Sequence[int]], frame: Tokenization, longest: int, folded: bool
) -> tuple[list[Sequence[int]], list[int]]:
    """The segments to run, and the position of each of the inputs' pieces among theirs.

    `folded` segments follow one another, as AllenNLP's `max_length` has them. Without that setting
    AllenNLP fails, and here they overlap by half, so that each piece is near the middle of one.
    """
    before, after = len(frame.before), len(frame.after)
    size = max(1, longest - before - after)
    margin = 0 if folded else size // 4
    step = size - 2 * margin
    parts: list[Sequence[int]] = []
    places: list[int] = []
    total = 0
    for ids in inputs:
        if len(ids) <= before + size + after:
            parts.append(ids)
            places += range(total, total + len(ids))
            total += len(ids)
            continue
        inner = ids[before : len(ids) - after]
        places += range(total, total + before)
        for first in range(0, len(inner), step):
            start = max(0, first - margin)
            parts.append([*ids[:before], *inner[start : start + size], *ids[len(ids) - after :]])
            kept = total + before + first - start
            places += range(kept, kept + min(step, len(inner) - first))
            total += len(parts[-1])
        places += range(total - after, total)
    return parts, places
