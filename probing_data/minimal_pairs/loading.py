"""The sets of pairs that a user asks for: from tables, treebanks and BLiMP, in any mix."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from probing_data.bulk import in_bulk
from probing_data.errors import InputError, suggestion
from probing_data.inputs import read_inputs
from probing_data.minimal_pairs.agreement import build_pairs
from probing_data.minimal_pairs.blimp import BLIMP, load_blimp
from probing_data.minimal_pairs.choice import PairChoice
from probing_data.minimal_pairs.pair import Feature, MinimalPair, PairSet
from probing_data.minimal_pairs.tables import read_pairs
from probing_data.progress import Progress, silent
from probing_data.tables import Table, as_table
from probing_data.tables.in_memory import DEFAULT_NAME, tables_of
from probing_data.task import OWN

MAX_PAIRS = 500_000  # of a run: four times all of MultiBLiMP


@in_bulk()
def load_pairs(choice: PairChoice, progress: Progress = silent) -> list[PairSet]:
    """It needs no model, so it also tells whether the choice is a good one."""
    if not (choice.pairs or choice.suite):
        raise InputError(
            "There are no pairs to score. Give a table with the columns sentence_good and "
            "sentence_bad, a CoNLL-U treebank, or the suite blimp."
        )
    progress("Reading the pairs", 0)
    sets = _own_sets(choice)
    own = {each.id.lower(): each for each in sets}
    others = [name for name in choice.tasks if name.lower() not in own]
    if others and not choice.suite:
        ids = [each.id for each in sets]
        raise InputError(
            f"There is no set '{others[0]}' among yours.{suggestion(others[0], ids)} "
            f"They are: {', '.join(ids)}. For one of BLiMP's, choose the suite blimp too."
        )
    named = {name.lower() for name in choice.tasks} & own.keys()
    sets = [each for each in sets if each.id.lower() in named or not named]
    if choice.suite == BLIMP:
        sets += load_blimp(others, progress)
    for name, times in Counter(each.id for each in sets).items():
        if times > 1:
            raise InputError(f"{times} sets of pairs are called {name}. Give each its own name.")
    if (count := sum(len(each.pairs) for each in sets)) > MAX_PAIRS:
        raise InputError(f"There are {count:,} pairs, over {MAX_PAIRS:,}. Score a part at a time.")
    return sets


def _own_sets(choice: PairChoice) -> list[PairSet]:
    paths = [Path(each) for each in choice.pairs if isinstance(each, str | os.PathLike)]
    inputs = read_inputs(paths, to_table=lambda file, _: as_table(file))
    sets = []
    for path, table in inputs.tables.items():
        sets += read_pairs(table, _name_of(path, inputs.tables), choice)
    if inputs.sentences or inputs.unimorph:
        sets += build_pairs(
            replace(inputs, tables={}), choice.features or get_args(Feature), seed=choice.seed
        )
    elif choice.features:
        raise InputError("A feature was chosen, but no CoNLL-U treebank to build its pairs from.")
    for given in choice.pairs:
        if not isinstance(given, str | os.PathLike):
            sets += _in_memory(given, choice)
    return sets


def _name_of(path: Path, paths: Collection[Path]) -> str:
    """MultiBLiMP has a data.tsv in the folder of each language."""
    is_shared = any(other.stem == path.stem and other.parent != path.parent for other in paths)
    return f"{path.parent.name}/{path.stem}" if is_shared else path.stem


def _in_memory(given: Any, choice: PairChoice) -> Iterator[PairSet]:
    if isinstance(given, PairSet):
        yield given
        return
    if isinstance(given, list | tuple) and all(isinstance(each, MinimalPair) for each in given):
        yield PairSet(DEFAULT_NAME, DEFAULT_NAME, OWN, tuple(given))
        return
    for table in [given] if isinstance(given, Table) else tables_of(given):
        if table.has_header is False and table.width == 2 and not choice.chosen:
            table = replace(table, rows=[(-1, ("good", "bad")), *table.rows], has_header=True)
        yield from read_pairs(table, table.name, choice)
