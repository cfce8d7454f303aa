"""The suite that ships in the package: lexicons, built into tasks on first use."""

import hashlib
import lzma
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from probing_data.building.analysis import Entries
from probing_data.building.conllu import read_conllu
from probing_data.building.frequencies import rank
from probing_data.building.sentence_tasks import build_sentence_task, deal_tokens
from probing_data.building.unimorph import parse_tags
from probing_data.bulk import in_bulk
from probing_data.catalogue import Language, in_task_order, read_catalogue
from probing_data.home import home
from probing_data.progress import Progress
from probing_data.suites.base import Suite
from probing_data.suites.cache import keep, kept
from probing_data.task import InputType, Task, word_input_type

if TYPE_CHECKING:
    from probing_data.building.lexicon import Lexicon

FOLDER = Path(__file__).parent.parent / "bundled"
SENTENCES = FOLDER / "en.conllu.xz"
IN_SENTENCE = "pos-in-sentence"
SEED = 0  # never the run's: everybody must get the same rows


def lexicon_file(language: str) -> Path:
    return FOLDER / f"{language}.tsv.xz"


@cache
def credits() -> dict[str, dict[str, Any]]:
    return tomllib.loads((FOLDER / "credits.toml").read_text(encoding="utf-8"))


def read_lexicon(language: str) -> "Lexicon":
    """The file is UniMorph, with the commonest forms first.

    A form with no lemma is in no task: it is a real word that must not be invented.
    """
    from probing_data.building.lexicon import make_lexicon  # imports NumPy

    rows = [line.split("\t") for line in _unpack(lexicon_file(language)).splitlines()]
    parse = cache(parse_tags)
    entries = Entries.of((lemma, form, parse(tags)) for lemma, form, tags in rows if lemma)
    return make_lexicon(entries, rank(form for _, form, _ in rows), SEED)


class BundledSuite(Suite):
    def offers(self) -> dict[str, list[str]]:
        offered: dict[str, list[str]] = {}
        for row in read_catalogue("bundled"):
            offered.setdefault(row["language"], []).append(row["task"])
        return {language: in_task_order(tasks) for language, tasks in offered.items()}

    @in_bulk()
    def load(self, language: Language, tasks: Sequence[str], progress: Progress) -> list[Task]:
        lexicon = cache(read_lexicon)
        folder = home() / "bundled" / _recipe(language.code)

        def build(number: int, task: str) -> Task:
            from probing_data.building.word_tasks import build_word_task

            progress(f"Building the bundled {language.name} tasks", number / len(tasks))
            if task == IN_SENTENCE:
                return keep(self._in_sentence(), folder)
            return keep(build_word_task(lexicon(language.code), task, self.id, SEED), folder)

        return [
            kept(task, self.id, folder, _input_type(task)) or build(number, task)
            for number, task in enumerate(tasks)
        ]

    def credit_for(self, language: str) -> str:
        sources = [entry for entry in credits().values() if language in entry["languages"]]
        return " ".join(f"{each['credit']} ({each['licence']})." for each in sources) or self.credit

    def _in_sentence(self) -> Task:
        tokens = deal_tokens(read_conllu(SENTENCES.name, _unpack(SENTENCES)), SEED)
        return replace(build_sentence_task(tokens, "pos", self.id, SEED), id=IN_SENTENCE)


def _input_type(task: str) -> InputType:
    return InputType.WORD_IN_SENTENCE if task == IN_SENTENCE else word_input_type(task)


def _recipe(language: str) -> str:
    """Changes with the data and with the code, so that an upgrade never meets stale tasks."""
    files = [lexicon_file(language), SENTENCES, *sorted(FOLDER.parent.rglob("*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


def _unpack(path: Path) -> str:
    return lzma.decompress(path.read_bytes()).decode()
