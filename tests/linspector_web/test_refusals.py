"""What a run would refuse is refused by a step before it, in the page's own terms."""

import pytest
import requests

from tests.probing.textcnn.planted import planted_corpus, planted_training, write_corpus
from tests.samples import probe_request
from tests.site import Site

PAGE = {"X-CSRFToken": "as the pages' scripts send"}


def error_of(owner, upload, **request):
    error = owner.wait(owner.start(**request))["error"]
    assert owner.call("HEAD", f"/uploads/{upload}").ok
    return error


@pytest.mark.parametrize(
    ("rows", "test_rows", "cause"),
    [
        ([f"a word{n}" for n in range(200)], None, "needs at least two"),
        ([f"{'ab'[n % 2]} word{n}" for n in range(12)], None, "only 12 different sentences"),
        ([f"{'ab'[n % 2]} word{n}" for n in range(200)], ["x one", "y two"], "none of the labels"),
    ],
)
def test_a_corpus_that_cannot_be_trained_on(owner, tmp_path, rows, test_rows, cause):
    def upload(name, lines):
        (tmp_path / name).write_text("".join(f"__label__{line}\n" for line in lines))
        return owner.upload(tmp_path / name, "data")

    corpus, test = upload("corpus.txt", rows), test_rows and upload("test.txt", test_rows)
    assert cause in error_of(owner, corpus, kind="corpus", corpus=corpus, test=test, use="training")


def test_vectors_are_no_classifier(owner, vectors):
    model = {"uploads": [upload := owner.upload(vectors)]}
    assert "no kernels" in error_of(owner, upload, kind="inspect", model=model, use="classifier")


def test_pairs_of_words_explain_no_unit(owner, tmp_path):
    rows = "".join(f"left{n}\tright{n}\t{'ab'[n % 2]}\n" for n in range(300))
    (table := tmp_path / "pairs.tsv").write_text(rows)
    upload = owner.upload(table, "data")
    columns = {"text_column": 1, "second_word_column": 2, "label_column": 3}
    request = {"kind": "tasks", "task_uploads": [upload], "use": "units", **columns}
    assert "labels pairs of words" in error_of(owner, upload, **request)


def test_nor_do_a_suites(owner):
    request = {"kind": "prepare", "language": "de", "suite": "bundled", "use": "units"}
    assert owner.report(owner.start(**request, tasks=["case"]))["tasks"] == ["case"]
    assert "pairs of words" in owner.wait(owner.start(**request, tasks=["odd-feature"]))["error"]


def test_a_cut_textcnn(owner, tmp_path):
    planted_training().save_model(model := tmp_path / "cnn.safetensors")
    model.write_bytes(model.read_bytes()[:-100])
    upload = owner.upload(model, "part")
    assert "cnn.safetensors" in error_of(owner, upload, kind="inspect", model={"uploads": [upload]})


@pytest.mark.parametrize(
    ("change", "field", "words"),
    [
        ({"language": "x" * 61}, "language", "1 to 60 characters"),
        ({"language": "a\tb"}, "language", "cannot hold a tab"),
        ({"model": {"hub": "https://huggingface.co/datasets/acme/text"}}, "model", "main page"),
    ],
)
def test_a_refusal_names_its_field(owner, task, change, field, words):
    own = {"language": "Toy", "task_uploads": [owner.upload(task, "data")]}
    request = {"kind": "probe", "model": {"example": True}, **own, **change}
    refusal = owner.call("POST", "/runs", PAGE, json=request).json()
    assert (refusal["field"], words in refusal["detail"]) == (field, True)


def test_a_program_reads_the_flag_and_a_page_its_own_words(owner, vectors, tmp_path):
    corpus = owner.upload(write_corpus(tmp_path / "corpus.txt", planted_corpus()), "data")
    (other := tmp_path / "other.vec").write_bytes(vectors.read_bytes())
    both = [owner.upload(each, "part") for each in (vectors, other)]
    run = owner.start(kind="textcnn", corpus=corpus, vectors=both)
    assert owner.wait(run)["error"].endswith("Choose one with --member NAME.")
    error = owner.call("GET", f"/runs/{run}", PAGE).json()["error"]
    assert error.endswith("Choose one of them under the upload.")

    link = owner.call("GET", f"/runs/{run}/artifact", {"Accept": "text/html,*/*;q=0.8"})
    assert (link.status_code, "<p>This run made no file" in link.text) == (404, True)


def test_a_failure_keeps_the_uploads_until_its_run_is_deleted(owner, vectors, task):
    request = probe_request(owner, vectors, task, layers=["absent"])
    [upload] = request["model"]["uploads"]
    owner.wait(first := owner.start(**request), "failed")
    owner.wait(second := owner.start(**request), "failed")
    assert (first != second, owner.call("HEAD", f"/uploads/{upload}").status_code) == (True, 200)
    owner.call("DELETE", f"/runs/{second}")
    assert owner.call("HEAD", f"/uploads/{upload}").status_code == 404


@pytest.mark.slow
def test_a_page_is_not_told_of_the_access_keys_header(tmp_path):
    with Site(tmp_path, LINSPECTOR_ACCESS_KEY="open sesame, please") as site:
        address = f"{site.url}/api/v1/catalogue"
        assert "X-Access-Key" in requests.get(address, timeout=30).text
        assert "Reload the page" in requests.get(address, headers=PAGE, timeout=30).text


@pytest.mark.slow
def test_a_model_without_its_tokenizer(owner, tmp_path):
    from tests.probing.sources.neural import tiny

    tiny.save(tmp_path, with_tokenizer=False)
    parts = [owner.upload(part, "part") for part in tmp_path.iterdir()]
    assert "has no tokenizer" in error_of(owner, parts[0], kind="inspect", model={"uploads": parts})
