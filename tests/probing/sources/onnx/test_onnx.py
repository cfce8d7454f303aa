import shutil

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import probing
from probing.sources import SeveralModelsError
from probing_data.errors import InputError
from probing_data.task import InSentence
from tests.probing.sources.neural import tiny
from tests.probing.sources.neural.tiny import IN_SENTENCES, WORDS, assert_layers_equal

TARGETS = [*WORDS, *IN_SENTENCES]


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    tiny.export_onnx(folder := tmp_path_factory.mktemp("onnx"))
    return folder


@pytest.fixture
def folder(exported, tmp_path):
    return shutil.copytree(exported, tmp_path / "encoder")


@pytest.fixture(scope="module")
def states():
    return tiny.hidden_states(*tiny.build("bert"), TARGETS)


def change(folder, edit, **saving):
    model = onnx.load(folder / "model.onnx", load_external_data=False)
    edit(model)
    onnx.save(model, folder / "model.onnx", **saving)


def test_every_layer_equals_hidden_states(folder, states):
    assert_layers_equal(probing.embed(folder, TARGETS), states)
    assert_layers_equal(probing.embed(folder, TARGETS, layers="hidden.0,hidden.1"), states[:2])
    assert_layers_equal(probing.embed(folder, TARGETS, layers="hidden.0"), states[:1])
    assert_layers_equal(probing.embed(folder / "model.onnx", TARGETS), states)


@pytest.mark.filterwarnings("ignore:.*the same vector")
def test_pooling_and_coverage(folder):
    arrays = probing.embed(folder, [*WORDS, "☃", "\u200b"], pooling="last")
    expected = tiny.hidden_states(*tiny.build("bert"), WORDS, pooling="last")
    np.testing.assert_allclose(arrays["hidden.3"][:-2], expected[3], atol=1e-4)
    assert arrays["found"].tolist() == [True] * len(WORDS) + [False, False]


def test_a_long_sentence_keeps_a_window(folder):
    (folder / "config.json").write_text('{"max_position_embeddings": 64}')
    with pytest.warns(UserWarning, match="longer than the 62 pieces"):
        assert probing.embed(folder, [InSentence("der Hund " * 200, 201)])["hidden.3"].any()


def test_fixed_input_sizes(tmp_path, states):
    tiny.export_onnx(tmp_path, fixed=True)
    assert_layers_equal(probing.embed(tmp_path, TARGETS), states)


def test_without_module_names_the_outputs_are_the_layers(folder, states):
    change(folder, lambda model: [node.ClearField("name") for node in model.graph.node])
    arrays = probing.embed(folder, TARGETS)
    assert list(arrays) == ["last_hidden_state", "found"]
    np.testing.assert_allclose(arrays["last_hidden_state"], states[3], atol=1e-4)


def test_quantised_words_do_not_affect_each_other(folder):
    from onnxruntime.quantization import quantize_dynamic

    quantize_dynamic(folder / "model.onnx", folder / "small.onnx")
    together = probing.embed(folder, WORDS, member="small.onnx")["hidden.3"]
    alone = probing.embed(folder, WORDS[:1], member="small.onnx")["hidden.3"]
    assert np.array_equal(together[:1], alone)
    assert not np.allclose(together, probing.embed(folder, WORDS)["hidden.3"], atol=1e-4)


def test_torch_weights_come_first_unless_the_graph_is_named(folder, states):
    pair = tiny.save(folder, seed=1)
    assert_layers_equal(probing.embed(folder, TARGETS), tiny.hidden_states(*pair, TARGETS))
    assert_layers_equal(probing.embed(folder, TARGETS, member="model.onnx"), states)


def test_files_that_are_links_as_in_the_cache_of_the_hub(folder, states):
    change(folder, lambda model: None, save_as_external_data=True, location="weights")
    (blobs := folder.parent / "blobs").mkdir()
    for number, path in enumerate(sorted(folder.iterdir())):
        path.symlink_to(path.rename(blobs / str(number)))
    assert_layers_equal(probing.embed(folder, TARGETS), states)


@pytest.mark.parametrize("absolute", [True, False])
def test_external_data_is_read_only_from_the_folder(folder, states, absolute):
    change(folder, lambda model: None, save_as_external_data=True, location="weights")
    assert_layers_equal(probing.embed(folder, TARGETS), states)
    outside = (folder / "weights").rename(folder.parent / "weights")
    with pytest.raises(InputError, match="weights, which is not among its files"):
        probing.embed(folder, WORDS)

    def point_outside(model):
        for tensor in model.graph.initializer:
            for entry in tensor.external_data:
                if entry.key == "location":
                    entry.value = str(outside) if absolute else "../weights"

    change(folder, point_outside)
    with pytest.raises(InputError, match="weights outside its folder"):
        probing.layers(folder)


def test_a_subgraphs_data_is_not_read_from_the_working_directory(folder, states, monkeypatch):
    def move_into_a_branch(model):
        table = max(model.graph.initializer, key=lambda tensor: len(tensor.raw_data))
        model.graph.initializer.remove(table)
        name, table.name = table.name, "inner"
        result = helper.make_tensor_value_info("result", table.data_type, table.dims)
        node = helper.make_node("Identity", ["inner"], ["result"])
        branch = helper.make_graph([node], "branch", [], [result], [table])
        model.graph.initializer.append(numpy_helper.from_array(np.array(True), "always"))
        choice = helper.make_node("If", ["always"], [name], then_branch=branch, else_branch=branch)
        model.graph.node.insert(0, choice)

    change(folder, move_into_a_branch, save_as_external_data=True, location="weights")
    (folder.parent / "weights").write_bytes(bytes((folder / "weights").stat().st_size))
    monkeypatch.chdir(folder.parent)
    assert_layers_equal(probing.embed(folder, TARGETS), states)


def test_the_user_chooses_among_graphs_of_no_usual_name(folder, states):
    shutil.copy((folder / "model.onnx").rename(folder / "a.onnx"), folder / "b.onnx")
    with pytest.raises(SeveralModelsError) as caught:
        probing.layers(folder)
    assert caught.value.members == ["a.onnx", "b.onnx"]
    assert_layers_equal(probing.embed(folder, TARGETS, member="b.onnx"), states)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda model: model.graph.input.add(name="pixel_values"), "takes .*pixel_values"),
        (lambda model: model.graph.ClearField("output"), "none of its outputs"),
        (lambda model: setattr(model.graph.node[5], "op_type", "Odd"), "Could not load"),
    ],
)
def test_other_graphs_are_refused(folder, edit, message):
    change(folder, edit)
    with pytest.raises(InputError, match=message):
        probing.embed(folder, WORDS)


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json"])
def test_a_file_cut_short_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:999])
    with pytest.raises(InputError, match=name):
        probing.embed(folder, WORDS)


def test_a_missing_tokenizer_is_named(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(InputError, match=r"has no tokenizer\.json"):
        probing.layers(folder)
