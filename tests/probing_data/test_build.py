import re
from collections import defaultdict
from unicodedata import normalize

import pytest

from probing_data import InputError, build_tasks, read_own_tasks, require_tasks, write_tasks
from probing_data.building.analysis import TAGS
from probing_data.task import in_running_text
from tests.probing_data.samples import ROWS, STEMS, assert_disjoint, splits_of, unimorph_rows, write

FEATURE_OF = {
    **dict.fromkeys(("NOM", "ACC", "GEN", "DAT"), "Case"),
    **dict.fromkeys(("SG", "PL"), "Number"),
    **dict.fromkeys(("DEF", "INDF"), "Definiteness"),
    **dict.fromkeys(("MASC", "FEM", "NEUT"), "Gender"),
    **dict.fromkeys(("PRS", "PST"), "Tense"),
    **dict.fromkeys(("IND", "IMP"), "Mood"),
    **dict.fromkeys("123", "Person"),
}


def build(*sources, **options):
    return {task.id: task for task in build_tasks(sources, **options).tasks}


def checksums(tasks):
    return {name: task.checksum for name, task in tasks.items()}


def all_rows(task):
    return [row for rows in splits_of(task) for row in rows]


@pytest.fixture(scope="module", params=["invented", "fao", "dan"])
def language(request, tmp_path_factory):
    """The built tasks, and each form's lines in the source, read here on their own."""
    if request.param == "invented":
        path = write(tmp_path_factory.mktemp("source") / "xx", unimorph_rows())
    else:
        path = request.getfixturevalue("shared") / "corpora/unimorph" / request.param
    readings = defaultdict(set)
    for line in filter(None, path.read_text("utf-8").splitlines()):
        lemma, form, tags = line.split("\t")
        readings[form].add((lemma, frozenset(tags.replace("V.PTCP.", "V.PTCP;").split(";"))))
    return build(path), readings


def test_every_reading_of_a_word_has_its_label(language):
    tasks, readings = language
    for form, label in all_rows(tasks["case"]):
        assert all(label[:3].upper() in tags for _, tags in readings[form])
    for form, label in all_rows(tasks["feature-count"]):
        assert {len(tags) for _, tags in readings[form]} == {int(label)}
    for form, label in all_rows(tasks["word-length"]):
        bounds = [int(part) for part in label.split() if part.isdigit()]
        assert len(form) > 20 if label == "over 20" else bounds[-1] - 4 < len(form) <= bounds[-1]


def test_pairs_differ_or_agree_in_just_their_label(language):
    tasks, readings = language
    for one, two, label in all_rows(tasks["odd-feature"]):
        ((lemma, tags),), ((other_lemma, other_tags),) = readings[one], readings[two]
        odd = {FEATURE_OF[tag] for tag in tags ^ other_tags if tag in FEATURE_OF}
        assert odd | ({"Lemma"} if lemma != other_lemma else set()) <= {label}
        assert (lemma, tags) != (other_lemma, other_tags)
    for one, two, label in all_rows(tasks["shared-feature"]):
        ((lemma, tags),), ((other_lemma, other_tags),) = readings[one], readings[two]
        same = {FEATURE_OF[tag] for tag in tags & other_tags if tag in FEATURE_OF}
        same |= {"Lemma"} if lemma == other_lemma else set()
        assert same == {label} or (not same and label in ("Voice", "Comparison", "Gender"))


def test_no_form_or_lemma_is_in_two_splits(language):
    tasks, readings = language
    for task in tasks.values():
        forms = [{form for row in rows for form in row[:-1]} for rows in splits_of(task)]
        assert_disjoint({form.lower() for form in each} for each in forms)
        assert_disjoint(
            {lemma for form in each for lemma, _ in readings.get(form, ())} for each in forms
        )


def test_pseudowords_are_new_and_spelled_like_real_words(shared):
    path = shared / "corpora/unimorph/fao"
    real = {line.split("\t")[1] for line in path.read_text("utf-8").splitlines() if line}
    trigrams = {word[at : at + 3] for word in real for at in range(len(word))}
    lengths = defaultdict(list)
    for word, label in all_rows(build(path)["pseudoword"]):
        lengths[label].append(len(word))
        assert (word in real) == (label == "Real")
        assert all(word[at : at + 3] in trigrams for at in range(len(word)))
    assert sorted(lengths["Real"]) == sorted(lengths["Invented"])


def test_only_the_seed_changes_the_tasks(tmp_path):
    rows = list(unimorph_rows())
    source = write(tmp_path / "xx", rows)
    resaved = write(
        tmp_path / "xx.csv", [row[::-1] for row in rows[::-1]], ",", "Tags,Form,Lemma\n", "utf-16"
    )
    assert checksums(build(source)) == checksums(build(resaved))
    assert not checksums(build(source)).items() & checksums(build(source, seed=1)).items()


def test_frequent_words_are_preferred(tmp_path):
    rows = [
        (prefix + lemma, prefix + form, tags)
        for prefix in ("", "za", "zo", "zu")
        for lemma, form, tags in unimorph_rows()
    ]
    frequent = [(form,) for _, form, _ in rows if form.startswith("zu")]
    tasks = build(write(tmp_path / "xx", rows), frequencies=write(tmp_path / "list", frequent))
    assert {row[:1] for row in all_rows(tasks["pos"])} >= set(frequent)


@pytest.mark.parametrize(
    "name", ["wo_wtb-ud-dev", "de_gsd-ud-dev", "en_ewt-ud-dev", "zh_gsd-ud-test"]
)
def test_in_sentence_rows_give_the_treebanks_text_after_being_written(shared, tmp_path, name):
    source = shared / f"corpora/ud/{name}.conllu"
    words = defaultdict(set)
    for block in normalize("NFC", source.read_text("utf-8")).strip().split("\n\n"):
        rows = [row.split("\t") for row in block.split("\n") if row.split("\t")[0].isdigit()]
        words[re.search("# text = (.*)", block)[1]] |= {(row[1].lower(), row[3]) for row in rows}
    built = build(source, contextual=True)["pos"]
    assert_disjoint({row[0] for row in rows} for rows in splits_of(built))
    write_tasks([built], tmp_path)
    (task,) = read_own_tasks([tmp_path]).tasks
    assert task.checksum == built.checksum
    tags = {row["label"]: row["ud"] for row in TAGS if row["task"] == "pos" and row["ud"]}
    for split in task.splits:
        for target, label in zip(split.columns[0], split.labels, strict=True):
            text, start, end = in_running_text(target)
            assert (text[start:end].lower(), tags[label]) in words[text]


def test_sigmorphons_order_of_columns_gives_the_same_tasks(tmp_path):
    rows = list(unimorph_rows())
    swapped = [(lemma, tags, form) for lemma, form, tags in rows]
    expected = checksums(build(write(tmp_path / "xx", rows)))
    assert checksums(build(write(tmp_path / "xx.trn", swapped))) == expected
    assert checksums(build(write(tmp_path / "xx.csv", swapped, ","))) == expected


def test_what_is_left_out_is_counted_with_its_reason(tmp_path):
    rows = [
        *unimorph_rows(),
        *((stem, f"{stem}u hai", "V;PROG") for stem in STEMS[:40]),
        *((stem, f"{stem}ix", "N;ODD;SG") for stem in STEMS[:30]),
        *((stem, f"{stem}ah", "N;SG;PSS3S;FEM") for stem in STEMS[:20]),
        *((stem, f"{stem}oy", "N;VOC;SG") for stem in STEMS[:5]),
        *((stem, f"{stem}ey", "N;NOM/GEN;SG") for stem in STEMS[:7]),
        ("x", "--", "N;SG"),
    ]
    built = build_tasks([write(tmp_path / "xx", rows)])
    assert built.notes == [
        "Left out: forms of several words (40).",
        "Left out: forms that are no word: with digits or signs, or with no letter (1).",
        "Left out of a task, as their readings disagree on it: case (7).",
        "Left out of case, as too rare in a split: Vocative (5).",
        "Not used: genders that may be a possessor's (20).",
        "Tags that no task uses, or that we do not know: ODD (30).",
    ]
    assert "possessor's" in built.skipped["gender"]
    assert built.skipped["aspect"].startswith("no usable word")
    assert built.skipped["voice"].startswith("the source has no tag")


def test_a_source_of_phrases_is_not_called_small(tmp_path):
    rows = [(stem, f"{stem} hai", "V;PRS") for stem in STEMS[:900]]
    with pytest.raises(InputError, match=r"forms of several words \(900\)"):
        require_tasks(build_tasks([write(tmp_path / "xx", rows)]))


def test_a_treebanks_word_may_have_a_space(tmp_path):
    rows = [
        ("1", f"{stem} {ending}", stem, pos, *"______")
        for stem in STEMS
        for ending, pos in (("sinh", "NOUN"), ("tập", "VERB"))
    ]
    rows = all_rows(build(write(tmp_path / "vi.conllu", rows))["pos"])
    assert {(word.split(" ")[1], label) for word, label in rows} == {
        ("sinh", "Noun"),
        ("tập", "Verb"),
    }


def test_stress_marks_change_no_task_unless_they_are_kept(tmp_path):
    rows = list(unimorph_rows())
    stressed = [(lemma, f"{form[:2]}\u0301{form[2:]}", tags) for lemma, form, tags in rows]
    # A headword is one of its own forms.
    rows, stressed = ([(lemma + "a", *rest) for lemma, *rest in each] for each in (rows, stressed))
    source = write(tmp_path / "marked", stressed)
    assert checksums(build(source)) == checksums(build(write(tmp_path / "plain", rows)))
    assert f"from {len(rows):,} forms" in build_tasks([source]).notes[0]
    assert not any(word.isascii() for word, _ in all_rows(build(source, keep_marks=True)["case"]))


def test_a_small_treebank_says_what_it_cannot_give(shared):
    built = build_tasks(sorted((shared / "corpora/ud").glob("lt_*")))
    assert "case" in {task.id for task in built.tasks}
    assert all(len(task.test.labels) >= 100 for task in built.tasks)
    assert built.skipped["tense"].startswith("too little data")


def test_wrong_sources_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"words\.tsv is neither a UniMorph file"):
        build(write(tmp_path / "words.tsv", ROWS))
    rows = list(unimorph_rows())
    with pytest.raises(InputError, match="xx is a UniMorph file, which has no sentences"):
        build(write(tmp_path / "xx", rows), contextual=True)
    with pytest.raises(InputError, match="xx, line 3: expected a lemma"):
        build(write(tmp_path / "xx", [*rows[:2], ("a", "b"), *rows]))


@pytest.mark.parametrize("form", ["two words", "one"])
def test_a_source_with_next_to_no_words_builds_nothing(tmp_path, form):
    built = build_tasks([write(tmp_path / "xx", [("lemma", form, "N;SG")])])
    assert not built.tasks and "word-length" in built.skipped
