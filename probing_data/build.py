"""Building every task that UniMorph files or treebanks support."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from probing_data.building.analysis import SENTENCE_TASKS, WORD_TASKS, Entries
from probing_data.building.conllu import Sentence, count_words
from probing_data.building.dictionary_marks import without_marks
from probing_data.building.frequencies import rank, read_ranks
from probing_data.building.notes import Census, marks_note
from probing_data.building.own_splits import OwnSplits, has_own_splits, own_splits, pooling_notes
from probing_data.building.sampling import TooLittleDataError
from probing_data.building.sentence_tasks import build_sentence_task, deal_tokens, keep_tokens
from probing_data.building.syntax_tasks import SYNTAX_TASKS, build_syntax_task, syntax_notes
from probing_data.bulk import in_bulk
from probing_data.errors import InputError
from probing_data.inputs import Inputs, read_inputs
from probing_data.progress import Progress, portion, silent
from probing_data.remedies import Remedy
from probing_data.task import OWN, BuiltTasks, Task


@in_bulk()
def build_tasks(
    sources: Sequence[Path],
    *,
    seed: int = 0,
    contextual: bool = False,
    frequencies: Path | None = None,
    keep_marks: bool = False,
    keep_splits: bool | None = None,
    progress: Progress = silent,
) -> BuiltTasks:
    """The type-level tasks, or with `contextual` the in-sentence ones. All may be skipped.

    `seed` decides the splits and samples. Words high in the list `frequencies` are preferred.
    `keep_marks` keeps a dictionary's marks of stress, tone and length on the words.
    `keep_splits` keeps a treebank's train, dev and test files apart, going by their names.
    By default it does so for in-sentence tasks, if the names allow it.
    """
    progress("Reading the sources", 0)
    inputs = read_inputs(sources)
    for table in inputs.tables.values():
        raise InputError(
            f"{table.name} is neither a UniMorph file (lemma, form and tags such as N;GEN;SG) nor "
            "a CoNLL-U treebank. A table of words and labels is a task already: probe with it."
        )
    rest = portion(progress, 0.4, 1)
    return build_from(inputs, seed, contextual, frequencies, rest, keep_marks, keep_splits)


def build_from(
    inputs: Inputs,
    seed: int,
    contextual: bool,
    frequencies: Path | None = None,
    progress: Progress = silent,
    keep_marks: bool = False,
    keep_splits: bool | None = None,
) -> BuiltTasks:
    if not inputs.unimorph and not inputs.sentences:
        return BuiltTasks()
    if inputs.unimorph and contextual:
        raise InputError(
            f"{inputs.unimorph[0][0]} is a UniMorph file, which has no sentences. "
            "In-sentence tasks are built from CoNLL-U treebanks."
        )
    if inputs.unimorph and keep_splits:
        raise InputError(
            f"{inputs.unimorph[0][0]} is a UniMorph file, and only a treebank's splits can be "
            f"kept. Leave the file out, or have the words split for you, {Remedy.POOL_SPLITS}."
        )
    if frequencies and contextual:
        raise InputError("In-sentence tasks use no frequency list. Leave it out.")
    if keep_splits is None:
        # Not for single words: only the few that are new to the test file could be tested.
        keep_splits = contextual and has_own_splits(inputs.sentences)
    kept = own_splits(inputs.sentences, seed) if keep_splits else None
    if contextual:
        built = _sentence_tasks(inputs.sentences, kept, seed, progress)
    else:
        built = _word_tasks(inputs, kept, frequencies, keep_marks, seed, progress)
    splitting = [kept.note] if kept else pooling_notes(inputs.sentences)
    return replace(built, notes=splitting + built.notes)


def _sentence_tasks(
    sentences: Sequence[Sentence], kept: OwnSplits | None, seed: int, progress: Progress
) -> BuiltTasks:
    dealt = keep_tokens(kept.sentences, seed) if kept else deal_tokens(sentences, seed)

    def build(task: str, suite: str, seed: int) -> Task:
        builder = build_syntax_task if task in SYNTAX_TASKS else build_sentence_task
        return builder(dealt, task, suite, seed)

    usable = Counter(token.analyses for split in dealt.splits for token in split)
    given = Counter(analyses for each in sentences for _, _, analyses in each.words)
    census = Census(given.items(), usable.items(), dealt.left_out)
    built = _attempt((*SENTENCE_TASKS, *SYNTAX_TASKS), build, census, seed, progress)
    return replace(built, notes=built.notes + syntax_notes(dealt, built.tasks))


def _word_tasks(
    inputs: Inputs,
    kept: OwnSplits | None,
    frequencies: Path | None,
    keep_marks: bool,
    seed: int,
    progress: Progress,
) -> BuiltTasks:
    from probing_data.building.lexicon import make_lexicon  # imports NumPy
    from probing_data.building.word_tasks import build_word_task

    counted, left_out = count_words(inputs.sentences)
    if frequencies:
        ranks = read_ranks(frequencies)
    else:
        ranks = rank(form for (_, form, _), count in counted.most_common() if count > 1)
    entries = Entries.of(counted)
    # A treebank is running text, and what it calls a word is one, as Vietnamese `học sinh` is.
    single_words = set(entries.forms)
    respelled = []
    for name, more in inputs.unimorph:
        if not keep_marks:
            more, changed = without_marks(more)
            respelled += [marks_note(name, changed)] if changed else []
        entries.extend(more)
    by_split = [count_words(split)[0] for split in kept.sentences] if kept else []
    lexicon = make_lexicon(entries, ranks, seed, single_words, by_split)
    census = Census(lexicon.bundles, lexicon.count_readings().items(), left_out | lexicon.left_out)
    built = _attempt(WORD_TASKS, partial(build_word_task, lexicon), census, seed, progress)
    return replace(built, notes=respelled + built.notes)


def _attempt(
    tasks: Sequence[str],
    build: Callable[[str, str, int], Task],
    census: Census,
    seed: int,
    progress: Progress,
) -> BuiltTasks:
    built = BuiltTasks()
    for number, task in enumerate(tasks):
        progress(f"Building the tasks: {task}", number / len(tasks))
        if lack := census.lack(task):
            built.skipped[task] = lack
            continue
        try:
            built.tasks.append(build(task, OWN, seed))
        except TooLittleDataError as reason:
            built.skipped[task] = str(reason)
    return replace(built, notes=census.notes(built.tasks))


def require_tasks(built: BuiltTasks) -> list[Task]:
    """The tasks, where having none is the user's problem."""
    if not built.tasks:
        task = "word-length"  # the one that asks least of a source
        problem = (
            f"The source has too few usable words for any task ({task}: {built.skipped[task]})."
        )
        raise InputError(" ".join([problem, *built.notes, "Add more words or sentences."]))
    return built.tasks
