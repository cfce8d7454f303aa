"""What all tables of static word vectors share, whatever holds them."""

import hashlib
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from probing.arrays import Floats
from probing.lookup import Lookup
from probing.options import Options
from probing.report import Notice
from probing.sources.base import Extraction, Layer, Source
from probing_data.errors import InputError
from probing_data.progress import Progress
from probing_data.task import Target, word_of

LAYER = "vectors"
MAX_DIMENSIONS = 65_536
DAMAGED_EXAMPLES = 5


@dataclass(frozen=True)
class Rows:
    """The rows that a reader kept, in the file's order. A malformed row is all NaN."""

    keys: Sequence[str]
    vectors: Floats
    places: Sequence[str] | None = None  # such as "line 12", to name damaged rows by
    notices: list[Notice] = field(default_factory=list)


class StaticSource(Source):
    def __init__(self, name: str, dimensions: int, options: Options) -> None:
        if not 0 < dimensions <= MAX_DIMENSIONS:
            raise InputError(
                f"{name} has vectors of {dimensions:,} dimensions; the limit is 1 to "
                f"{MAX_DIMENSIONS:,}. Check that each row holds one word and its vector."
            )
        self.name = name
        self.dimensions = dimensions
        self.layers = (Layer(LAYER, dimensions),)
        self.options = options

    @abstractmethod
    def read(self, lookup: Lookup, progress: Progress) -> Rows:
        """The rows whose keys `lookup` selects."""

    def extract(
        self, targets: Sequence[Target], layers: Sequence[str], progress: Progress
    ) -> Extraction:
        lookup = Lookup([word_of(target) for target in targets], self.options.language)
        rows = self.read(lookup, progress)
        finite = np.all(np.isfinite(rows.vectors), axis=1)
        if len(finite) and not finite.any():
            raise InputError(
                f"{self.name} has no finite values for these words: every row is NaN, infinite "
                "or malformed. Training probably diverged; export the vectors of an earlier epoch."
            )
        usable = np.flatnonzero(finite)
        positions, summary = lookup.resolve([rows.keys[row] for row in usable.tolist()])
        found = positions >= 0
        used = usable[positions[found]]
        vectors = np.zeros((len(targets), self.dimensions), dtype=np.float32)
        for start in range(0, len(used), 1024):  # in pieces, so that no third copy is made
            piece = slice(start, start + 1024)
            vectors[np.flatnonzero(found)[piece]] = rows.vectors[used[piece]]
        return Extraction(
            vectors={LAYER: vectors},
            found=found,
            fingerprint=hashlib.sha256(vectors.data).hexdigest(),
            lookup=summary,
            notices=(*rows.notices, *self._damage(rows, np.flatnonzero(~finite).tolist())),
        )

    def _damage(self, rows: Rows, damaged: list[int]) -> list[Notice]:
        if not damaged:
            return []
        examples = tuple(
            f"{rows.keys[row]} ({rows.places[row]})" if rows.places else rows.keys[row]
            for row in damaged[:DAMAGED_EXAMPLES]
        )
        count = "1 needed row is" if len(damaged) == 1 else f"{len(damaged):,} needed rows are"
        text = f"In {self.name}, {count} malformed or not finite, and left out."
        return [Notice("damaged-rows", text, examples)]


def row_count_notice(name: str, promised: int | None, counted: int) -> list[Notice]:
    if promised in (None, counted):
        return []
    text = f"The header of {name} promises {promised:,} rows, but the file has {counted:,}."
    if promised is not None and counted < promised:
        text += (
            " If you did not shorten it on purpose, it is incomplete and the scores are too low."
        )
    return [Notice("row-count", text)]
