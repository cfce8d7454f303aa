"""A model has one identity, whatever the tasks."""

import gzip
import hashlib
import io
import lzma
import zlib
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

import probing
from linspector_cli.remote import sifting
from probing.pipeline.extract import extract
from probing.sources import open_source
from probing.sources.io.content import Content
from probing.sources.io.files import HEAD_BYTES, File
from probing.sources.static.sieve import crcs_before_sifting, make_sieve, trailer
from probing.spec import Options
from probing_data.progress import silent
from tests.probing.sources.tables import VECTORS, WORDS, binary, save, spacy, text, zipped
from tests.samples import write_task, write_vectors


def opened(model):
    return open_source(model, Options(language="de"), ExitStack())


def identity(model, words=WORDS):
    return extract(opened(model), words, ["vectors"], silent)[1]


def npy(vectors):
    np.save(stream := io.BytesIO(), vectors)
    return stream.getvalue()


def keyed(words, vectors):
    table = KeyedVectors(vectors.shape[1])
    table.add_vectors(words, vectors)
    return table


FORMS = {
    "text": lambda at, words, vectors: save(at, {"a": text(words, vectors)}),
    "binary": lambda at, words, vectors: save(at, {"a": binary(words, vectors)}),
    "npy": lambda at, words, vectors: save(
        at, {"a.npy": npy(vectors), "words.txt": "\n".join(words).encode()}
    ),
    "spacy": lambda at, words, vectors: save(at, spacy(words, vectors)),
    "dict": lambda at, words, vectors: dict(zip(words, vectors, strict=True)),
    "gensim": lambda at, words, vectors: keyed(words, vectors),
}


@pytest.mark.parametrize("form", FORMS)
def test_it_follows_the_whole_model_and_not_the_words_asked_for(tmp_path, form):
    model = FORMS[form](tmp_path / "a", WORDS, VECTORS)
    first = identity(model, WORDS[:2])
    assert first == identity(model, WORDS[3:]) == opened(model).session().identity
    changed = VECTORS.copy()
    changed[-1, -1] += 1
    assert first != identity(FORMS[form](tmp_path / "b", WORDS, changed), WORDS[:2])
    assert first != identity(FORMS[form](tmp_path / "c", [*WORDS[:-1], "x"], VECTORS), WORDS[:2])


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return write_vectors(tmp_path_factory.mktemp("large") / "large.vec", filler=150_000)


def test_it_is_the_documented_hash_in_any_packing(large, tmp_path):
    content = large.read_bytes()[: 5 << 19].rpartition(b"\n")[0] + b"\n"
    blocks = (content[at : at + 2**20] for at in range(0, len(content), 2**20))
    expected = hashlib.sha256(b"".join(zlib.crc32(b).to_bytes(4, "big") for b in blocks))
    packings = gzip.compress(content, 1), lzma.compress(content, preset=0), zipped({"a": content})
    for packed in (content, *packings):
        assert (
            identity(save(tmp_path, {"a": packed}), ["word1"]).fingerprint == expected.hexdigest()
        )


def test_hashing_reads_nothing_a_second_time(large, monkeypatch):
    with opened(large).session() as session:
        session.embed(["word1"], ["vectors"])
        monkeypatch.delattr(Content, "_read")
        assert session.identity.fingerprint_of == "files"


def test_rows_that_a_reader_skips_count_too(tmp_path):
    words = [f"word{number}" for number in range(3000)]
    vectors = np.ones((len(words), 1000), np.float32)
    model = FORMS["npy"](tmp_path, words, vectors)
    (first,) = {identity(model, asked) for asked in (words[:1], words[-1:], words[::100])}
    vectors[1500, 0] = 2
    assert identity(FORMS["npy"](tmp_path, words, vectors), words[-1:]) != first


def test_a_fasttext_model_has_one_identity(tmp_path):
    seen = []
    for seed in (0, 1):
        model = FastText([WORDS], vector_size=100, min_count=1, bucket=8000, seed=seed, workers=1)
        save_facebook_model(model, str(path := tmp_path / "model.bin"))
        seen += [identity(path, WORDS[:1]), identity(path), opened(path).session().identity]
    assert [len(set(each)) for each in (seen[:3], seen[3:], seen)] == [1, 1, 2]


def test_a_sifted_file_keeps_the_identity_of_the_whole(large, tmp_path, monkeypatch):
    sieve = make_sieve(["word1"], HEAD_BYTES)
    monkeypatch.setattr(sifting, "_ask_for_sieve", lambda *arguments: sieve)
    assert sifting.sift(large, sifted := tmp_path / "sifted", {}, None, silent)
    assert len(gzip.decompress(sifted.read_bytes())) < large.stat().st_size / 4
    assert identity(sifted, ["word1"]) == identity(large, ["word2"])


def test_the_checksums_of_100_gb_fit_after_the_sifted_rows(tmp_path):
    crcs = np.arange(100_000, dtype=">u4").tobytes()
    packed = gzip.compress(text()) + trailer(SimpleNamespace(crcs=lambda: crcs))
    file = File(save(tmp_path, {"sifted": packed}))
    assert (file.head, crcs_before_sifting(file)) == (text(), crcs)


def test_the_methods_name_a_fingerprint_only_if_it_is_the_models_own(tmp_path):
    path, tasks = write_vectors(tmp_path / "a.vec"), [write_task(tmp_path / "colour.tsv")]
    table = KeyedVectors.load_word2vec_format(path)
    report = probing.probe(path, "de", task_dirs=tasks, checkpoints=[table])
    assert f"a.vec (fingerprint {report.model.fingerprint[:12]})" in report.to_methods()
    assert report.checkpoints[0].fingerprint != report.model.fingerprint
    assert report.final_epoch == "KeyedVectors"
    of_function = probing.probe(table.get_vector, "de", task_dirs=tasks)
    assert of_function.model.fingerprint_of == "used-vectors"
    assert "fingerprint" not in of_function.to_methods()
