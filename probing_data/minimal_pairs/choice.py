"""Which pairs a user asks for. Light to import."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, get_args

from probing_data.errors import InputError
from probing_data.minimal_pairs.columns import PairColumns
from probing_data.minimal_pairs.pair import Feature, PairSet
from probing_data.options import as_seed, check_choice, names_in, option
from probing_data.tables import Table


def _features(typed: str | Iterable[str] | None) -> tuple[str, ...]:
    names = [name.lower() for name in names_in(typed)]
    for name in names:
        check_choice("feature", name, Feature)
    return tuple(name for name in get_args(Feature) if name in names)


def _suite(typed: str | None) -> str | None:
    if typed and str(typed).strip().lower() != "blimp":
        raise InputError(f"Unknown suite of pairs '{typed}'. The only one is blimp.")
    return "blimp" if typed else None


def _sources(given: Any) -> tuple[Any, ...]:
    """A list holds several sources, unless it holds rows and so is one itself."""
    given = list(given) if isinstance(given, Iterator) else given
    if given is None or not isinstance(given, list | tuple):
        return () if given is None else (given,)
    return tuple(given) if all(map(_is_source, given)) else (given,)


def _is_source(each: Any) -> bool:
    if isinstance(each, Mapping):
        return not any(isinstance(cell, str) for cell in each.values())
    if isinstance(each, list | tuple):
        return not any(isinstance(cell, str) for cell in each)
    return isinstance(each, str | os.PathLike | PairSet | Table) or hasattr(each, "columns")


@dataclass(frozen=True, kw_only=True)
class PairChoice(PairColumns):
    pairs: Any = ()  # files, folders, tables in memory and `PairSet`s
    suite: str | None = option(None, "A published suite of pairs.", metavar="blimp", parse=_suite)
    tasks: tuple[str, ...] = option(
        (), "The sets, or BLiMP's phenomena. Default: all.", metavar="ID,…"
    )
    features: tuple[Feature, ...] = option(
        (),
        "For a treebank: number, person or gender. Default: all in which its verbs agree.",
        metavar="NAME,…",
        flag="--feature",
        parse=_features,
    )
    seed: int = option(0, "For a treebank's choice of pairs, and for bootstraps.", parse=as_seed)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "pairs", _sources(self.pairs))
