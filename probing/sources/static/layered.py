"""Several tables of the same words as one model, as `linspector embed` saves a model's layers."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from probing.sources.base import Extraction, Identity, Layer, UnloadedSource
from probing.sources.io.checksum import fingerprint_of
from probing.sources.neural.store import LayerStore
from probing.sources.static.source import LAYER, StaticSource
from probing_data.progress import Progress, portion
from probing_data.task import Target


class Layered(UnloadedSource):
    format = "word vectors (saved layers)"

    def __init__(self, name: str, tables: Mapping[str, StaticSource]) -> None:
        self.name = name
        self.tables = tables
        self.layers = tuple(Layer(layer, table.dimensions) for layer, table in tables.items())

    def embed(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        widths = {layer: self.tables[layer].dimensions for layer in layers}
        store, digest = LayerStore(self.name, widths, len(targets)), hashlib.sha256()
        extractions = {}
        for done, layer in enumerate(layers):
            part = portion(progress, done / len(layers), (done + 1) / len(layers))
            extraction = self.tables[layer].embed(targets, [LAYER], part)
            store.write(layer, range(len(targets)), extraction.vectors[LAYER])
            digest.update(str(extraction.vectors_checksum).encode())
            extractions[layer] = replace(extraction, vectors=store)
        notices = dict.fromkeys(notice for each in extractions.values() for notice in each.notices)
        return replace(
            extractions[layers[0]],
            vectors_checksum=digest.hexdigest(),
            notices=tuple(notices),
            # They differ only where a layer has damaged rows.
            found_by_layer={layer: each.found for layer, each in extractions.items()},
        )

    def identify(self) -> Identity:
        crcs = (each for layer in sorted(self.tables) for each in self.tables[layer].crcs())
        return Identity(fingerprint_of(crcs), "files")
