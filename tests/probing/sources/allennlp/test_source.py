import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

import probing
from probing.sources.allennlp import open_folder
from probing.sources.allennlp.convolution import Cnn
from probing.spec import Options
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.allennlp.samples import (
    ARCHIVES,
    CLASSIFIER,
    TAGGER,
    archive,
    assert_same,
    embed_all,
    reference,
    text_of,
    unpack,
)


def test_another_folder_is_passed_over_without_torch(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    code = (
        "import sys, pathlib; from probing.sources.allennlp import open_folder; "
        "print(open_folder(pathlib.Path(sys.argv[1]), 'x', None), 'torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path]).split() == [
        b"None",
        b"False",
    ]


def test_layers_form_a_tree_of_two_levels():
    layers = probing.layers(archive("byte_parser_0.8.3"))
    assert [(layer.name, layer.width, layer.parent) for layer in layers[:5]] == [
        ("text_field_embedder.token_embedder_bytes", 5, None),
        ("text_field_embedder", 5, None),
        ("encoder", 6, None),
        ("encoder._module.forward_layer_0", 3, "encoder"),
        ("encoder._module.backward_layer_0", 3, "encoder"),
    ]


def test_a_training_runs_folder_opens(tmp_path):
    folder = unpack(TAGGER, tmp_path)
    (folder / "weights.th").rename(folder / "best.th")
    assert_same(embed_all(folder)[0], reference(TAGGER))


def test_a_word_is_found_if_one_embedder_knows_all_of_it():
    words = ["Hund", "HUND", "Hundes", "naïve", "слово"]
    assert embed_all(archive(CLASSIFIER), words)[1].tolist() == [True, False, False, False, False]
    both, table = archive("lstm_esim_2.10.1"), "_text_field_embedder.token_embedder_tokens"
    assert embed_all(both, words)[1].tolist() == [True, True, True, False, False]
    assert probing.embed(both, words, layers=table)["found"].sum() == 2


@pytest.mark.parametrize("name", sorted(path.name for path in ARCHIVES.iterdir()))
def test_an_empty_word_is_not_found_and_harms_nothing(name):
    targets = ["", InSentence("Der  Hund", 1), InSentence("Der  Hund", 2)]
    assert embed_all(archive(name), targets)[1].tolist() == [False, False, True]


def test_an_epoch_of_another_model_is_refused_by_name():
    (epoch,) = (ARCHIVES / "elmo_crf_tagger_0.8.3").glob("*.th")
    with pytest.raises(InputError, match=f"{epoch.name} belongs to another model"):
        probing.embed(archive(TAGGER), ["Hund"], checkpoint=epoch)


def test_an_optimizers_state_is_no_epoch(tmp_path):
    torch.save({"epoch": 1, "optimizer": {}}, state := tmp_path / "training_state_epoch_1.th")
    with pytest.raises(InputError, match=state.name):
        probing.embed(archive(TAGGER), ["Hund"], checkpoint=state)


def test_a_zipped_archive_is_a_checkpoint_and_no_weights_file(tmp_path):
    zipped = shutil.make_archive(tmp_path / "earlier", "zip", unpack(TAGGER, tmp_path))
    assert_same(embed_all(archive(TAGGER), checkpoint=zipped)[0], reference(TAGGER))


@pytest.mark.parametrize("name", [CLASSIFIER, "cnn_classifier_0.8.3"])
def test_the_sentence_cnns_convolutions_can_be_reached(tmp_path, name):
    network = open_folder(unpack(name, tmp_path), name, Options()).network()
    cnn = network.steps[-1].part.run
    assert isinstance(cnn, Cnn)
    assert cnn.convolutions[1].feature_map(torch.ones(1, 5, 4)).shape == (1, 3, 3)


def test_the_sentence_cnn_is_reported_as_constant_for_single_words(shared):
    model = shared / "allennlp/de_basic_classifier_cnn_2.10.1/model.tar.gz"
    report = probing.probe(model, "de", tasks="case")
    assert "_seq2vec_encoder is constant" in text_of(report.notices, "constant-layer")
    assert {score.layer for score in report.scores} == {
        "_text_field_embedder",
        "_text_field_embedder.token_embedder_tokens",
    }


def test_a_tagger_is_probed_across_its_epochs(shared):
    folder = shared / "allennlp/de_simple_tagger_2.10.1"
    epochs = sorted(folder.glob("*.th"), reverse=True)
    table = "text_field_embedder.token_embedder_tokens"
    report = probing.probe(
        folder / "model.tar.gz", "de", tasks="case", layers=["encoder", table], checkpoints=epochs
    )
    first, _, last, final = report.checkpoints
    assert first.name == "model_state_e1_b0.th"
    assert first.fingerprint != last.fingerprint == final.fingerprint
    assert report.score("case", "encoder").accuracy > 0.94
    assert np.isclose(report.score("case", table).accuracy, 0.3, atol=0.06)
