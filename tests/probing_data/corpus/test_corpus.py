import csv
import io
import json
from collections import Counter
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing_data import ColumnQuestion, InputError
from probing_data.corpus import EXAMPLE_CORPUS, EXAMPLE_TEST, read_corpus
from probing_data.corpus.words import WORD, is_unspaced
from probing_data.tables import Columns

SENTENCES = ["What is a café, really?", 'Who said "no; never"?', "What now", "Who, what, and why"]
ROWS = [(f"{text} {n}", ["pos", "neg"][n % 2]) for n in range(3) for text in SENTENCES]


def table(rows, separator=",", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, **options).writerows(rows)
    return out.getvalue()


def lines(pattern):
    return "".join(pattern.format(text=text, label=label) + "\n" for text, label in ROWS)


def read(tmp_path, content, encoding="utf-8", **options):
    (path := tmp_path / "corpus").write_bytes(content.encode(encoding))
    corpus = read_corpus(path, **options)
    return list(zip(corpus.sentences, corpus.labels, strict=True))


FORMS = {
    "lines": lines("{label} {text}"),
    "lines, header and gaps": "label sentence\r\n" + lines("{label}  {text} \r\n\r"),
    "lines, title": "My questions, 2024\n\n" + lines("{label} {text}"),
    "fastText": lines("__label__{label} {text}"),
    "tabs": lines("{label}\t{text}"),
    "tabs, label last": lines("{text}\t{label}"),
    "csv": table([("Text", "Label"), *ROWS]),
    "csv, no header": table(ROWS),
    "csv, label first": table([row[::-1] for row in ROWS]),
    "csv, all quoted": table(ROWS, quoting=csv.QUOTE_ALL),
    "csv, other names": table([("Frage", "Klasse"), *ROWS], ";"),
    "csv, title and gaps": "Questions;\n;\n" + table([("sentence", "class"), *ROWS], ";") + ";\n",
    "csv, line breaks": table([("text", "label"), *((t.replace(" ", "\n"), y) for t, y in ROWS)]),
    "csv, more columns": table(
        [("", "source", "label", "text"), *((n, "web", y, t) for n, (t, y) in enumerate(ROWS))]
    ),
    "numbered": table([(n, y, t) for n, (t, y) in enumerate(ROWS)], "\t"),
    "tabs, line breaks": table(
        [("text", "label"), *((t.replace(" ", "\n"), y) for t, y in ROWS)], "\t"
    ),
    "split first": table(
        [(("tr", "va", "te")[n % 3], y, t) for n, (t, y) in enumerate(ROWS)], "\t"
    ),
    "jsonl": "".join(json.dumps({"id": [1], "label": y, "text": t}) + "\n\n" for t, y in ROWS),
    "json": json.dumps([{"text": t, "label": y} for t, y in ROWS]),
    "json, indented": json.dumps([{"text": t, "label": y} for t, y in ROWS], indent=1),
    "jsonl, tokens": "".join(json.dumps({"w": t.split(), "y": y}) + "\n" for t, y in ROWS),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_gives_the_same_rows(tmp_path, form, encoding):
    assert read(tmp_path, FORMS[form], encoding) == ROWS


def test_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("text", "label"), *((text, int(label == "pos")) for text, label in ROWS)]:
        book.active.append(row)
    book.save(tmp_path / "corpus.xlsx")
    assert set(read_corpus(tmp_path / "corpus.xlsx").labels) == {"0", "1"}


@pytest.mark.parametrize("text", ["a{0} b, c{0}", "很好{0},不错{0}", "a{0} b, she said at last"])
def test_sentences_of_one_length_are_no_table(tmp_path, text):
    rows = [(text.format(n), str(n % 2)) for n in range(20)]
    assert read(tmp_path, "".join(f"{label} {text}\n" for text, label in rows)) == rows


def test_a_label_may_be_named_like_a_column(tmp_path):
    rows = [(text, {"pos": "question", "neg": "answer"}[label]) for text, label in ROWS]
    assert read(tmp_path, table(rows)) == rows


def test_known_labels_are_never_taken_for_a_header(tmp_path):
    rows = read(tmp_path, "1.0 rare\nPOS a\npos b\n", known={"1", "pos"})
    assert rows == [("rare", "1"), ("a", "pos"), ("b", "pos")]


def test_a_thousand_is_not_one(tmp_path):
    rows = [(text, {"pos": "1", "neg": "1,000"}[label]) for text, label in ROWS]
    assert read(tmp_path, table([("text", "label"), *rows])) == rows


def test_a_rare_label_below_a_header_is_kept(tmp_path):
    rows = [("So-so", "neutral"), *ROWS]
    assert read(tmp_path, table([("text", "label"), *rows])) == rows


def test_columns_can_be_named(tmp_path):
    content = table([("q", "mood", "size"), *((t, y, len(t) % 2) for t, y in ROWS)])
    with pytest.raises(InputError, match="not clear what 'mood' is for"):
        read(tmp_path, content)
    assert read(tmp_path, content, columns=Columns(label_column="Mood")) == ROWS
    with pytest.raises(InputError, match="no column 'tone'"):
        read(tmp_path, content, columns=Columns(text_column="q", label_column="tone"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no rows"),
        (FORMS["lines"] + "pos\n", "line 13: the text is missing"),
        (FORMS["lines"] + "POS loud\n", "line 13: .* only in letter case"),
        ("Pos. loud\n" + FORMS["lines"], "'pos' differs from 'Pos.'"),
        (FORMS["lines"] + "pos " + "long " * 10_001, "line 13: .* over 50,000"),
        (FORMS["csv"] + "no label,\n", "line 14: the label is missing"),
        (FORMS["csv"] + "a, bare comma,pos\n", "line 14: found 3 columns"),
        (FORMS["jsonl"] + '{"text": "cut', "line 25: this is not a JSON object"),
        (FORMS["fastText"] + "__label__pos __label__neg both\n", "several labels"),
        (FORMS["csv"] + "looked up,#N/A\n", "line 14: the label is the spreadsheet error"),
        (FORMS["csv"] + "Total,12\n", "line 14: this looks like a total"),
        (FORMS["lines"] + "Summe 12\n", "line 13: this looks like a total"),
        ("NUM:date When ?\n" * 3 + "When ?\n", "line 4: expected a label"),
        ("".join(f"word{n} has no label\n" for n in range(30)), "different labels"),
    ],
    ids=range(14),
)
def test_faults_are_named(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


@given(st.lists(st.sampled_from([*'ab1 ,;\t\n"{}[:', "text", "label", '{"a":', "A:b ", "\\ud800"])))
def test_any_text_gives_rows_or_a_message(tmp_path_factory, pieces):
    with suppress(InputError):
        assert all(map(all, read(tmp_path_factory.getbasetemp(), "".join(pieces))))


def test_commas_without_spaces_make_a_table(tmp_path):
    rows = [(f"{['Why', 'How'][n % 2]} it rained on day {n}", "ab"[n % 3 > 0]) for n in range(30)]
    content = table(
        [("head line", "desk", "link"), *((*row, f"x.org/{row[0][-2:].strip()}") for row in rows)]
    )
    assert read(tmp_path, content) == rows
    assert read(tmp_path, content, columns=Columns(text_column="head line", label_column=2)) == rows


@pytest.mark.parametrize(
    "header", [("sentence1", "sentence2"), ("question", "sentence"), ("A", "B")]
)
def test_two_texts_are_a_question(tmp_path, header):
    content = table([(*header, "label"), *((f"So {t}", f"And {t}", y) for t, y in ROWS)])
    with pytest.raises(ColumnQuestion, match=r"--text-column [12]"):
        read(tmp_path, content)
    assert read(tmp_path, content, columns=Columns(text_column=2)) == [
        (f"And {t}", y) for t, y in ROWS
    ]


def test_odd_rows_are_kept_and_named(tmp_path):
    rows = [("Frage", "Klasse"), *ROWS, ("#NAME?", "pos"), ("Well", "nge")]
    assert read(tmp_path, table(rows)) == rows[1:]
    line = read_corpus(tmp_path / "corpus").how_read
    assert "only one row has 'nge' (line 15)" in line
    assert "'#NAME?' (line 14)" in line
    line = read_corpus(tmp_path / "corpus", known={"pos", "neg"}).how_read
    assert "no training row has 'nge' (line 15)" in line


def test_thai_that_was_cut_into_words_is_not_cut_again():
    assert is_unspaced(["วันนี้อากาศดีมาก"])
    assert not is_unspaced(["วันนี้ อากาศ ดี มาก"])
    assert not is_unspaced(["今天天气很好我们去公园散步"])


def test_words():
    found = WORD.findall("(U.S. isn't) \"1,000\"… do n't, हिन्दी 中文...")
    assert " ".join(found) == "( U.S . isn't ) \" 1,000 \" … do n't , हिन्दी 中 文 ..."


def test_the_example_tests_on_other_sentences():
    train, test = read_corpus(EXAMPLE_CORPUS), read_corpus(EXAMPLE_TEST)
    assert Counter(train.labels) == dict.fromkeys(["animal", "food", "person", "place"], 750)
    assert set(train.sentences).isdisjoint(test.sentences)


def test_real_corpora(shared):
    trec = shared / "corpora/trec/train.label"
    coarse = read_corpus(trec)
    assert (len(coarse.labels), len(set(coarse.labels))) == (5452, 6)
    assert coarse.sentences[65].startswith("Which city has the oldest relationship as a sister")
    assert len(set(read_corpus(trec, Columns(fine_labels=True)).labels)) == 50
    sst = shared / "corpora/sst2/train.txt"
    expected = [line.split() for line in sst.read_text("utf-8").strip().split("\n")]
    corpus = read_corpus(sst)
    assert corpus.labels == [words[0] for words in expected]
    assert corpus.sentences == [" ".join(words[1:]) for words in expected]
