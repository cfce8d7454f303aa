"""The probe is handed over: as an object, as a file, and to `predict`."""

import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pandas
import pytest
from safetensors import safe_open
from scipy.stats import spearmanr
from sklearn.linear_model import LogisticRegression

import probing
from probing import InputError
from probing_data.tables import Columns
from probing_data.tables.unlabelled import read_unlabelled
from probing_data.task import InputType
from tests.probing.made_up import blobs, table_of, write_task, write_vectors
from tests.samples import probe_request

VECTORS, LABELS = blobs()
VECTORS = VECTORS * np.arange(1, 9, dtype="f4") + 300
TEST_WORDS = [f"w{row}" for row in range(400, 500)]


@pytest.fixture
def files(tmp_path):
    return write_vectors(tmp_path / "m.vec", table_of(VECTORS)), write_task(tmp_path / "t", LABELS)


def by_numpy_alone(path, vectors):
    with safe_open(path, "numpy") as saved:
        outputs = vectors @ saved.get_tensor("weights").T + saved.get_tensor("bias")
        labels = json.loads(saved.metadata()["labels"])
    return np.array(labels)[outputs.argmax(axis=1)] if labels else outputs[:, 0]


@pytest.mark.parametrize("protocol", ["converged", "paper"])
def test_a_saved_probe_gives_the_score_again(files, tmp_path, protocol):
    report = probing.probe(files[0], "de", task_dirs=[files[1]], protocol=protocol)
    report.probe("t").save(saved := tmp_path / "p.safetensors")
    predicted = by_numpy_alone(saved, VECTORS[400:])
    assert np.mean(predicted == LABELS[400:].astype(str)) == report.scores[0].accuracy
    assert probing.FittedProbe.load(saved).predict(VECTORS[400:]) == predicted.tolist()


def test_a_probe_for_numbers_too(tmp_path):
    numbers = (VECTORS[:, 0] + VECTORS[:, 3] + blobs(seed=1)[0][:, 0]).round(2)
    report = probing.probe(table_of(VECTORS), "de", task_dirs=[write_task(tmp_path / "t", numbers)])
    report.probe("t").save(saved := tmp_path / "p.safetensors")
    predicted = by_numpy_alone(saved, VECTORS[400:])
    assert spearmanr(predicted, numbers[400:]).statistic == pytest.approx(report.scores[0].value)
    said = probing.predict(saved, table_of(VECTORS), TEST_WORDS)
    assert [each.label for each in said] == pytest.approx(predicted)


def test_predict_takes_pairs_and_names_a_wrong_input(tmp_path):
    rows = [(f"w{row}", f"w{row + 250}", LABELS[row + 250]) for row in range(250)]
    frame = dict(zip(("word1", "word2", "label"), zip(*rows, strict=True), strict=True))
    probe = probing.probe(table_of(VECTORS), "de", tasks=frame).probe("task")
    (said,) = probing.predict(probe, table_of(VECTORS), [("w3", "w7")])
    assert list(said.probabilities.values()) == pytest.approx(
        probe.probabilities(VECTORS[[3, 7]].reshape(1, -1))[0]
    )
    with pytest.raises(InputError, match="Text 2 is not two words"):
        probing.predict(probe, table_of(VECTORS), [("w3", "w7"), "w3"])
    with pytest.raises(InputError, match="8 dimensions, and the probe takes 16"):
        probe.predict(VECTORS)


def test_the_eraser_leaves_nothing_to_learn(files):
    report = probing.probe(files[0], "de", task_dirs=[files[1]], analyses="erasure")
    vectors, labels = VECTORS[:300], LABELS[:300]
    before, after = (
        LogisticRegression(max_iter=999).fit(each - 300, labels).score(each - 300, labels)
        for each in (vectors, report.eraser("t")(vectors))
    )
    assert before > 0.8 > 0.4 > after
    assert list(report.probe_files()) == ["t.safetensors", "t.eraser.safetensors"]
    with pytest.raises(InputError, match="holds no probes"):
        probing.Report.from_dict(report.to_dict()).probe("t")


def test_a_tasks_name_cannot_leave_the_folder():
    rows = [(f"w{row}", label) for row, label in enumerate(LABELS)]
    report = probing.probe(table_of(VECTORS), "de", tasks={"../größe-1": rows})
    assert list(report.probe_files()) == ["..%2Fgröße-1.safetensors"]


def test_the_command_saves_and_predicts(files, tmp_path, linspector):
    model, task = files
    ran = linspector(
        "probe",
        model,
        "-l",
        "de",
        "--task-dir",
        task,
        "--save-probes",
        tmp_path / "out",
        "--json",
        "-",
    )
    probe, texts = tmp_path / "out/t.safetensors", task / "test.txt"
    said = json.loads(linspector("predict", probe, model, "--texts", texts, "--json", "-").stdout)
    assert [each["text"] for each in said["predictions"]] == TEST_WORDS
    hits = [each["label"] for each in said["predictions"]] == LABELS[400:].astype(str)
    assert hits.mean() == json.loads(ran.stdout)["scores"][0]["accuracy"]

    other = write_vectors(tmp_path / "other.vec", table_of(VECTORS + 1))
    refused = linspector("predict", probe, other, "--texts", texts)
    assert refused.returncode == 2
    assert "fitted on m.vec, and other.vec is another model" in refused.stderr
    assert "not a saved probe" in linspector("predict", model, model, "--texts", texts).stderr


def test_the_site_gives_the_probes_to_their_owner_alone(site, files, tmp_path, linspector):
    model, task = files
    owner = site.client()
    owner.report(run := owner.start(**probe_request(owner, model, task / "train.txt")))
    assert site.client().call("GET", f"/runs/{run}/artifact").status_code == 404
    download = owner.call("GET", f"/runs/{run}/artifact")
    assert "probes.zip" in download.headers["Content-Disposition"]
    zipfile.ZipFile(io.BytesIO(download.content)).extractall(tmp_path / "site")
    assert len(probing.predict(tmp_path / "site/train.safetensors", model, ["w1"])) == 1

    options = "-l", "de", "--task-dir", task, "--save-probes", tmp_path / "remote"
    linspector("probe", model, *options, "--server", site.url)
    local = probing.probe(model, "de", task_dirs=[task]).probe("t")
    remote = probing.FittedProbe.load(tmp_path / "remote/t.safetensors")
    assert (remote.origin, remote.weights.tolist()) == (local.origin, local.weights.tolist())


def test_predict_takes_a_frame_and_refuses_what_is_no_text():
    model = table_of(VECTORS)
    rows = list(zip(model, map(str, LABELS), strict=True))
    probe = probing.probe(model, "de", tasks=rows).probe("task")
    (found,) = probing.predict(probe, model, pandas.DataFrame({"word": ["w1"]}))
    assert (found.text, found.label) == ("w1", probe.predict(VECTORS[1:2])[0])
    for wrong in ("w1", None, ["w1", ""]):
        with pytest.raises(InputError, match=r"must be a list|Text 2 is not"):
            probing.predict(probe, model, wrong)
    in_context = replace(probe, origin=replace(probe.origin, input_type="word-in-sentence"))
    assert probing.predict(in_context, model, [("w1  w2", "1.0")])[0].text == "w1 [w2]"
    for index in (-1, 0.7):
        with pytest.raises(InputError, match=r"no token -1|Text 1 is not"):
            probing.predict(in_context, model, [("w1 w2", index)])


def test_a_probe_with_damaged_contents_is_refused(tmp_path):
    probe = probing.probe_arrays(VECTORS, LABELS).probe("task")
    unknown = replace(probe.origin, input_type="sound")
    for damaged in (replace(probe, bias=probe.bias * np.nan), replace(probe, origin=unknown)):
        damaged.save(tmp_path / "p")
        with pytest.raises(InputError, match=r"damaged|not a saved probe"):
            probing.FittedProbe.load(tmp_path / "p")


def test_the_labels_before_sentences_are_not_shown_to_the_model(tmp_path):
    (path := tmp_path / "s.txt").write_text("1 a fine film\n0 a dull film\n" * 3)
    rows, how_read = read_unlabelled(path, InputType.SENTENCE, Columns())
    assert rows[:2] == [("a fine film",), ("a dull film",)]
    assert "ignored the label" in how_read
    path.write_text("1 is odd\n2 is even\n" * 3)
    assert read_unlabelled(path, InputType.SENTENCE, Columns())[0][0] == ("1 is odd",)
