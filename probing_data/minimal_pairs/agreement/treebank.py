"""A treebank, read for agreement."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

from probing_data.building.analysis import Entry
from probing_data.building.dictionary_marks import without_marks
from probing_data.errors import InputError
from probing_data.inputs import Inputs
from probing_data.minimal_pairs.agreement.clauses import Clause, clauses_of, parse
from probing_data.minimal_pairs.agreement.evidence import has_free_order
from probing_data.minimal_pairs.agreement.paradigms import Paradigms, is_finite
from probing_data.minimal_pairs.agreement.words import Features, agreement_of, conflict
from probing_data.spelling import caseless


@dataclass(frozen=True)
class Verb:
    """A verb in its clause."""

    lemma: str
    form: str
    features: Features
    clause: Clause


class Treebank:
    def __init__(self, inputs: Inputs) -> None:
        if not inputs.sentences:
            raise InputError(
                "Agreement pairs are built from a CoNLL-U treebank, and no file is one. "
                "Give a file such as en_ewt-ud-test.conllu."
            )
        self.left_out = Counter[str]()
        sentences = list(parse(inputs.sentences, self.left_out))
        self.clauses = [clause for each in sentences for clause in clauses_of(each)]
        if not self.clauses:
            raise InputError(
                f"{inputs.sentences[0].file} marks no subjects. Agreement pairs need the HEAD and "
                "DEPREL columns of Universal Dependencies, with the relation nsubj."
            )
        self.free_order = has_free_order(self.clauses)
        self.words = Counter(
            word
            for each in sentences
            for at, word in enumerate(each.words)
            if at not in each.bound or word[2][0].pos not in {"Verb", "Auxiliary"}
        )
        self._paradigms = [Paradigms(self.words), Paradigms(self._dictionary(inputs))]

    @cached_property
    def frequencies(self) -> Counter[str]:
        counts = Counter[str]()
        for (_, form, _), count in self.words.items():
            counts[caseless(form)] += count
        return counts

    def other_forms(self, verb: Verb, subject: Features) -> list[str]:
        """What the verb would be with such a subject; the treebank's forms first."""
        return [
            form
            for paradigms in self._paradigms
            for form in paradigms.other_forms(verb.lemma, verb.form, verb.features, subject)
        ]

    def can_serve(self, form: str, verb: Verb, subject: Features) -> bool:
        """Whether the form could stand in the verb's place with such a subject, in any reading."""
        if form == verb.lemma and verb.clause.is_complement and self._has_bare_subjunctive:
            return True
        own_mood = verb.features.get("mood")
        for paradigms in self._paradigms:
            for cell in paradigms.cells_of(form, is_finite(verb.features)):
                mood = cell.get("mood", own_mood)
                is_possible = mood == own_mood or (
                    mood != "Imperative" and (not verb.clause.is_main or mood in self._main_moods)
                )
                if is_possible and not conflict(agreement_of(cell), subject):
                    return True
        return False

    @cached_property
    def _main_moods(self) -> set[str]:
        """English has `he go` only in a subordinate clause, but German has `er gehe` anywhere."""
        moods = Counter(
            clause.sentence.features(verb).get("mood", "")
            for clause in self.clauses
            if clause.is_main and (verb := clause.verb("number")) is not None
        )
        return {mood for mood, count in moods.items() if count > moods.total() / 200}

    @cached_property
    def _has_bare_subjunctive(self) -> bool:
        """As in `I insist that he go`, which any verb has and the treebank shows for few."""
        cell = {("mood", "Subjunctive"), ("number", "Singular"), ("person", "Third")}
        bare = [
            count
            for (lemma, form, analyses), count in self.words.items()
            if form == lemma and analyses[0].features >= cell
        ]
        return sum(bare) > 1

    def _dictionary(self, inputs: Inputs) -> dict[Entry, int]:
        """The UniMorph entries of the treebank's lemmas."""
        lemmas = {lemma for lemma, _, _ in self.words}
        listed = {}
        for _, marked in inputs.unimorph:
            entries, _ = without_marks(marked)
            for lemma, form, analyses in zip(
                entries.lemmas, entries.forms, entries.analyses, strict=True
            ):
                if (lemma := normalize("NFC", lemma)) in lemmas:
                    listed[lemma, normalize("NFC", form), analyses] = 1
        return listed
