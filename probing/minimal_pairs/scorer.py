"""Running one checkpoint on those sets of pairs that the store lacks."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from probing.minimal_pairs.outcomes import Outcomes
from probing.pipeline.stored_vectors import source_key
from probing.schema import Objective
from probing.sources.base import Identity, Source
from probing.store import Store, key_of
from probing_data.minimal_pairs.pair import PairSet
from probing_data.progress import Progress, portion


@dataclass(frozen=True)
class Scored:
    """One checkpoint's work."""

    name: str
    format: str
    objective: Objective
    identity: Identity
    outcomes: Mapping[str, Outcomes]  # by set


class Scorer:
    """Making one refuses a model without a head. One with all its work stored is never opened."""

    def __init__(
        self, source: Source, sets: Sequence[PairSet], precision: str, store: Store
    ) -> None:
        self._source, self._sets, self._precision, self._store = source, sets, precision, store
        self._objective: Objective = store.remember(self._key("objective"), source.check_head)

    def run(self, progress: Progress) -> Scored:
        source, store = self._source, self._store
        identity: Identity | None = store.get(self._key("identity"))
        outcomes = {each.id: store.get(self._key(_texts(each))) for each in self._sets}
        lacking = [each for each in self._sets if outcomes[each.id] is None]
        if lacking or identity is None:
            done, total = 0, sum(len(each.pairs) for each in lacking)
            with source.session_with_head(portion(progress, 0, 0)) as session:
                store.put(self._key("identity"), identity := session.identity)
                for each in lacking:
                    start, done = done, done + len(each.pairs)
                    part = portion(progress, start / total, done / total)
                    outcomes[each.id] = Outcomes.of(session, each, part)
                    store.put(self._key(_texts(each)), outcomes[each.id])
        assert identity
        return Scored(source.name, source.format, self._objective, identity, outcomes)

    def _key(self, what: object) -> str | None:
        """Made anew each time, because there is none once a file of the model has changed."""
        return key_of("pairs", source_key(self._source), self._precision, what)


def _texts(pair_set: PairSet) -> list[tuple[str, str]]:
    return [(pair.good, pair.bad) for pair in pair_set.pairs]
