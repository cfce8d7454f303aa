"""Tables of sentences, and what they are held against."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import probing
from probing.baselines.surface import bag_of_words
from probing_data import read_own_tasks
from probing_data.corpus.words import words_in
from probing_data.task import InputType

WORDS = [f"w{number}" for number in range(60)]


def sentences(lengths):
    rng = np.random.default_rng(0)
    return [" ".join(rng.choice(WORDS, length)) for length in lengths]


def test_the_bag_of_words_agrees_with_scikit_learn():
    texts = sentences([5] * 40)
    marked = [f"start {text}" for text in texts]
    oracle = CountVectorizer(ngram_range=(1, 2), binary=True).fit(marked[:30])
    expected = np.delete(oracle.transform(marked).toarray(), oracle.vocabulary_["start"], axis=1)
    ours = bag_of_words(texts, trained=30).toarray()
    assert sorted(ours.T.tolist()) == sorted(expected.T.tolist())


@pytest.mark.parametrize(
    ("label", "baseline"),
    [
        (lambda text: "w1 " in f"{text} ", "bag-of-words"),
        (lambda text: text.count(" ") > 20, "length"),
    ],
)
def test_what_the_surface_gives_away_is_not_called_encoded(label, baseline):
    texts = sentences(np.arange(1500) % 30 + 6)
    report = probing.probe(lambda text: [label(text)], "en", tasks=[(t, label(t)) for t in texts])
    assert (report.tasks[0].input_type, report.scores[0].auroc) == (InputType.SENTENCE, 1)
    assert report.summary()[0].endswith(f"the {baseline} baseline: task.")
    assert "a bag of words with bigrams" in report.methods()


def test_lines_that_start_with_their_label_equal_a_table(tmp_path):
    rows = [(text, "AB"[at % 2] * 3) for at, text in enumerate(sentences([6] * 60))]
    forms = {
        "table.csv": ["text,label", *(f"{text},{label}" for text, label in rows)],
        "lines.txt": [f"{label} {text}" for text, label in rows],
        "trec.label": [f"{label}:fine {text}" for text, label in rows],
    }
    for name, lines in forms.items():
        (tmp_path / name).write_text("\n".join(lines))
    tasks = read_own_tasks([tmp_path]).tasks
    assert len(tasks) == 3
    assert {(task.checksum, task.input_type) for task in tasks} == {(tasks[0].checksum, "sentence")}


def test_chinese_that_was_cut_into_words_stays_so():
    assert words_in("我们 喜欢 这个 电影 。") == ["我们", "喜欢", "这个", "电影", "。"]
    assert words_in("我们喜欢 GPT") == [*"我们喜欢", "GPT"]
