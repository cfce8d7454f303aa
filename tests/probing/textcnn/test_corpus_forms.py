import json

import pytest
import safetensors.numpy

from probing import train_textcnn
from probing.sources.io.files import File
from probing.sources.textcnn.storage import load
from probing.textcnn.layout import MARK
from probing.textcnn.network import Origin
from probing.textcnn.vocabulary import UNKNOWN
from probing.training.splitting import split_corpus, untrained_rows
from probing_data import InputError
from probing_data.corpus import Corpus

LETTERS = "กขคงจฉชซญดตถทนบปผพฟมยรลวสหอ"
THAI = [
    f"{LETTERS[n % 20 :][:7]}{'ดีมาก' if n % 2 else 'แย่มาก'}{LETTERS[n // 20]}" for n in range(60)
]
LABELS = [str(n % 2) for n in range(60)]


def train(sentences):
    return train_textcnn(Corpus("c", sentences, LABELS), epochs=1, kernels=2, dimensions=4)


def test_a_script_without_spaces_is_read_as_its_spaced_form(tmp_path):
    training, spaced = train(THAI), train([" ".join(each) for each in THAI])
    assert set(training.model.vocabulary.words) == set(spaced.model.vocabulary.words)
    training.save_model(tmp_path / "m")
    ids = load(File(tmp_path / "m")).vocabulary.ids(THAI[0])
    assert len(ids) == len(THAI[0]) and UNKNOWN not in ids


def test_a_model_of_the_first_format_splits_text_as_it_did(tmp_path):
    training = train(THAI)
    training.save_model(path := tmp_path / "m")
    about = json.dumps({"format": 1, "labels": training.model.labels})
    safetensors.numpy.save_file(safetensors.numpy.load_file(path), path, {MARK: about})
    assert len(load(File(path)).vocabulary.ids(THAI[0])) == 1


def test_a_corpus_keeps_its_own_splits():
    marks = ["train"] * 40 + ["dev"] * 10 + ["test"] * 10
    splits = split_corpus(Corpus("c", THAI, LABELS, marks), None, 0)
    parts = splits.train, splits.held_out, splits.test
    assert [part.sentences for part in parts] == [THAI[:40], THAI[40:50], THAI[50:]]
    assert untrained_rows(splits.whole, Origin("", 0, False)).sentences == THAI[40:]


def test_a_group_is_set_aside_whole():
    splits = split_corpus(
        Corpus("c", THAI, LABELS, groups=[str(n // 3) for n in range(60)]), None, 0
    )
    parts = [set(part.groups) for part in (splits.train, splits.held_out, splits.test)]
    assert all(parts) and sum(map(len, parts)) == 20
    with pytest.raises(InputError, match="too few"):
        split_corpus(Corpus("c", THAI, LABELS, groups=LABELS), None, 0)
