import shutil
from collections import defaultdict
from unicodedata import normalize

import conllu
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import InputType, LabelType, build_tasks, read_own_tasks, write_tasks
from probing_data.building.conllu import read_conllu
from probing_data.building.sentence_tasks import deal_tokens
from probing_data.building.trees import NoTreeError, tree_of
from probing_data.rows import format_rows
from probing_data.task import in_running_text, tokens_of
from tests.probing_data.samples import assert_disjoint, splits_of, write
from tests.probing_data.treebanks import line, treebank_rows, write_treebank

RELATION, DEPTH = BOTH = ("dependency-relation", "tree-depth")


def build(source):
    built = build_tasks([source], contextual=True)
    return built, {task.id: task for task in built.tasks}


def offset(target):
    """How many characters stand before the word, without spaces."""
    text, start, _ = in_running_text(target)
    return len("".join(text[:start].split()))


def parsed_by_conllu(source):
    """By a text without spaces: the labels at each offset, and at each pair of offsets."""
    labels = defaultdict(set)
    for words in conllu.parse(normalize("NFC", source.read_text("utf-8"))):
        text, offsets, last = "", {}, 0
        for word in words:
            match word["id"]:
                case (first, "-", last):
                    parts = [words.filter(id=n)[0]["form"] for n in range(first, last + 1)]
                    if "".join(parts).lower() == word["form"].lower():
                        offsets |= {
                            first + n: len(text + "".join(parts[:n])) for n in range(len(parts))
                        }
                    text += "".join(word["form"].split())
                case int(number) if number > last:
                    offsets[number] = len(text)
                    text += "".join(word["form"].split())
        nodes = [(words.to_tree(), 0)]
        for node, depth in nodes:
            nodes += [(child, depth + 1) for child in node.children]
            at, head = (offsets.get(node.token[field]) for field in ("id", "head"))
            if node.token["upos"] != "PUNCT":
                labels[text, at].add(str(depth))
                labels[text, at, head].add(node.token["deprel"].split(":")[0])
    return labels


@pytest.mark.parametrize(
    "name", ["wo_wtb-ud-dev", "de_gsd-ud-dev", "en_ewt-ud-dev", "zh_gsd-ud-test"]
)
def test_labels_agree_with_another_parser_after_being_written(shared, tmp_path, name):
    source = shared / f"corpora/ud/{name}.conllu"
    expected, built = parsed_by_conllu(source), [build(source)[1][task] for task in BOTH]
    write_tasks(built, tmp_path)
    assert read_own_tasks([tmp_path]).tasks == built
    for task in built:
        assert_disjoint({row[0] for row in rows} for rows in splits_of(task))
        for split in task.splits:
            for *targets, label in zip(*split.columns, split.labels, strict=True):
                text = "".join(in_running_text(targets[0]).text.split())
                assert label in expected[text, *map(offset, targets)]


def test_positions_skip_what_the_text_lacks():
    rows = [
        line(1, " ", 4, "dep"),
        line("2-3", "Zum"),
        line(2, "zu", 4, "case"),
        line(3, "dem", 4, "det"),
        line(4, "Bad Ems", 6, "obl:arg"),
        line("4.1", "geht"),
        line("5-6", "gehts"),
        line(5, "geht", 6, "aux"),
        line(6, "s", 0, "root"),
        line(7, "ganz", 3, "advmod"),
        line(8, "gut", 1, "advmod"),
    ]
    splits = deal_tokens(read_conllu("t", format_rows(rows)), 0).splits
    found = {}
    for token in (token for split in splits for token in split):
        words = tokens_of(token.sentence)
        head = token.head and words[int(token.head)]
        found[words[int(token.position)]] = (head, token.node.relation, token.node.depth)
    assert found == {
        "Bad Ems": ("s", "obl", 1),
        "geht": ("s", "aux", 1),
        "s": (None, "root", 0),
        "ganz": (None, "advmod", 3),
        "gut": (None, "advmod", 3),
    }


def test_the_root_has_a_depth_but_no_relation_and_punctuation_neither(tmp_path):
    _, tasks = build(write_treebank(tmp_path / "xx.conllu"))
    assert set(tasks[RELATION].train.labels) == {"det", "nsubj", "obj", "nmod"}
    depths = defaultdict(set)
    for sentence, position, depth in splits_of(tasks[DEPTH])[0]:
        depths[tokens_of(sentence)[int(position)]].add(depth)
    assert (depths["jagt"], depths["Hund"], depths["der"]) == ({"0"}, {"1", "2"}, {"2", "3"})
    assert "." not in depths


def test_both_keep_their_types_in_a_folder_and_a_zip(tmp_path):
    built, tasks = build(write_treebank(tmp_path / "xx.conllu"))
    assert [(tasks[task].input_type, tasks[task].label_type) for task in BOTH] == [
        (InputType.TWO_WORDS_IN_SENTENCE, LabelType.CLASS),
        (InputType.WORD_IN_SENTENCE, LabelType.NUMBER),
    ]
    write_tasks(built.tasks, tmp_path / "out")
    shutil.make_archive(tmp_path / "tasks", "zip", tmp_path / "out")
    for written in ("out", "tasks.zip"):
        assert read_own_tasks([tmp_path / written]).tasks == built.tasks
    assert read_own_tasks([tmp_path / "xx.conllu"], contextual=True).tasks == built.tasks


@pytest.mark.parametrize(
    ("head", "relation", "skipped", "reason"),
    [
        ("_", "_", BOTH, "the treebank has no trees"),
        ("0", "_", BOTH, "no sentence has a well-formed tree"),
        (None, "_", (RELATION,), "the treebank names no relations"),
    ],
)
def test_a_treebank_without_trees_says_so(tmp_path, head, relation, skipped, reason):
    rows = [row and (*row[:6], head or row[6], relation, "_", "_") for row in treebank_rows()]
    built, tasks = build(write(tmp_path / "xx.conllu", rows))
    assert "pos" in tasks
    assert tuple(task for task in BOTH if task not in tasks) == skipped
    assert all(built.skipped[task].startswith(reason) for task in skipped)
    assert any("sentences with" in note for note in built.notes) == (head == "0")


@pytest.mark.parametrize(
    ("heads", "fault"),
    [
        ("0 3 2", "a cycle of heads"),
        ("2 3 1", "a cycle of heads"),
        ("0 2 1", "a cycle of heads"),
        ("0 1 4", "a head that is missing or out of range"),
        ("0 -1 1", "a head that is missing or out of range"),
        ("0 _ 1", "a head that is missing or out of range"),
        ("0 0 1", "several roots"),
        ("_ _ _", "no tree"),
    ],
)
def test_a_broken_tree_is_named_and_costs_only_its_syntax(tmp_path, heads, fault):
    sound = treebank_rows()
    broken = [line(n, "kaputt", head, "det", "NOUN") for n, head in enumerate(heads.split(), 1)]
    built, tasks = build(write(tmp_path / "xx.conllu", sound + broken))
    assert (
        f"Left out of dependency-relation and tree-depth: sentences with {fault} "
        f"(1; the first is in xx.conllu, line {len(sound) + 1})."
    ) in built.notes
    has_it = {name for name, task in tasks.items() if "kaputt" in str(splits_of(task))}
    assert "word-length" in has_it and has_it.isdisjoint(BOTH)


@given(st.lists(st.sampled_from([*"012345_x", "", "²", "1.1"]), min_size=1, max_size=5))
def test_any_heads_are_a_tree_or_a_named_fault(heads):
    rows = [line(n, "a", head) for n, head in enumerate(heads, 1)]
    try:
        tree = tree_of(*read_conllu("t", format_rows(rows)))
    except NoTreeError:
        return
    assert [node.depth for node in tree].count(0) == 1
    assert all(node.depth == tree[node.head].depth + 1 for node in tree if node.depth)
