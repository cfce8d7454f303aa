"""The columns of a table of pairs, and the user's say in which is which."""

from dataclasses import dataclass

from probing_data.options import OptionSet
from probing_data.tables.columns import Column, column_option, ignore_option

# Each role's names: ours, then those of BLiMP, MultiBLiMP and people's own tables.
NAMES = {
    "good": ("sentence_good", "sen", "good", "good_sentence", "grammatical", "acceptable"),
    "bad": ("sentence_bad", "wrong_sen", "bad", "bad_sentence", "ungrammatical", "unacceptable"),
    "pair_set": ("pair_set",),
    "phenomenon": ("phenomenon", "linguistics_term"),
    "value": ("value", "grammatical_feature"),
    "other_value": ("other_value", "ungrammatical_feature"),
    "distance": ("distance",),
    "nouns_between": ("nouns_between",),
    "group": ("group",),
    "cue_start": ("cue_start",),
    "cue_end": ("cue_end",),
    "target_start": ("target_start",),
    "target_end": ("target_end",),
}


@dataclass(frozen=True, kw_only=True)
class PairColumns(OptionSet):
    """A role that is left out is found by its column's name."""

    good_column: Column | None = column_option("the good sentence")
    bad_column: Column | None = column_option("the bad sentence")
    group_column: Column | None = column_option("what pairs share if they are not independent")
    phenomenon_column: Column | None = column_option("what a pair tests, to split the accuracy by")
    ignore_columns: tuple[Column, ...] = ignore_option()

    @property
    def chosen(self) -> dict[str, Column]:
        columns = {role: getattr(self, f"{role}_column", None) for role in NAMES}
        return {role: each for role, each in columns.items() if each is not None and each != ""}
