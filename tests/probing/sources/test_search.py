import gzip
import os
import pickle
import tempfile
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from probing import InputError
from probing.sources import SeveralModelsError, open_source, search
from probing.spec import Options
from tests.probing.sources.tables import (
    VECTORS,
    WORDS,
    assert_same,
    extract,
    save,
    tarred,
    text,
    zipped,
)

OTHER = text(WORDS, VECTORS[:, :3])
TRAINED = SimpleNamespace(name="model", format="made up", saved_checkpoints={})
MODEL = {"config.json": b"{}", "weights/part.bin": b"weights"}


@pytest.fixture(params=["folder", "zip", "tar.gz", "zip in a folder", "zip in a zip", "zip.gz"])
def pack(request, tmp_path):
    def pack(files):
        if request.param == "folder":
            save(tmp_path / "packed", files)
        elif request.param == "zip in a folder":
            save(tmp_path, {"packed/inner.zip": zipped(files), "packed/log.txt": b"done"})
        else:
            content = {
                "zip": zipped(files),
                "tar.gz": gzip.compress(tarred(files)),
                "zip in a zip": zipped({"inner.zip": zipped(files)}),
                "zip.gz": gzip.compress(zipped(files)),
            }
            save(tmp_path, {"packed": content[request.param]})
        return tmp_path / "packed"

    return pack


@pytest.fixture
def opened(monkeypatch):
    """Stands in for the formats of trained models, and records what they are handed."""
    calls = []
    real = search.first_source

    def first_source(modules, opener, *arguments):
        if opener != "open_folder":
            return real(modules, opener, *arguments)
        folder, name, options = arguments
        if not any((folder / file).exists() for file in ("config.json", "tokenizer.json")):
            return None
        calls.append((folder, name, options.member))
        return TRAINED

    monkeypatch.setattr(search, "first_source", first_source)
    return calls


def test_the_only_vector_file_is_found_among_litter(pack):
    litter = {"__MACOSX/v/._de.vec": OTHER, "v/.old.vec": OTHER, "v/README": b"German vectors"}
    assert_same(extract(pack({**litter, "v/de.vec": text()})))


def test_the_user_chooses_among_several_vector_files(pack):
    path = pack({"glove.3d.txt": OTHER, "more/glove.5d.txt": text(), "README": b"GloVe"})
    with pytest.raises(SeveralModelsError, match="--member") as caught:
        extract(path)
    assert caught.value.members == ["glove.3d.txt", "more/glove.5d.txt"]
    assert pickle.loads(pickle.dumps(caught.value)).members == caught.value.members
    assert_same(extract(path, member="more/glove.5d.txt"))
    assert_same(extract(path, member="glove.5d.txt"))
    with pytest.raises(InputError, match=r"no model 'glove\.4d\.txt'.*glove\.3d\.txt"):
        extract(path, member="glove.4d.txt")


def test_the_choice_reaches_into_one_of_several_archives(tmp_path):
    save(tmp_path, {"a.zip": zipped({"x": OTHER}), "b.zip": zipped({"x": OTHER, "y": text()})})
    for member, offered in [(None, ["a.zip", "b.zip"]), ("b.zip", ["b.zip/x", "b.zip/y"])]:
        with pytest.raises(SeveralModelsError) as caught:
            extract(tmp_path, member=member)
        assert caught.value.members == offered
    assert_same(extract(tmp_path, member="b.zip/y"))


def test_a_damaged_file_is_not_silently_replaced_by_its_neighbour(tmp_path):
    save(tmp_path, {"big.vec.gz": gzip.compress(text())[:-20], "small.vec": OTHER})
    with pytest.raises(SeveralModelsError):
        extract(tmp_path)


@pytest.mark.parametrize("archive", [zipped, tarred])
def test_vectors_are_streamed(tmp_path, monkeypatch, archive):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "there is no such folder"))
    assert_same(extract(save(tmp_path, {"packed": archive({"de.vec": text()})})))


def test_an_archive_of_very_many_files_is_read_too(tmp_path):
    files = {f"notes/{number}": b"note" for number in range(150)} | {"de.vec": text()}
    assert_same(extract(save(tmp_path, {"packed": gzip.compress(tarred(files))})))


def test_a_trained_model_is_unpacked_until_cleanup(pack, opened):
    path = pack({f"wrapper/{name}": MODEL[name] for name in MODEL} | {"__MACOSX/x": b""})
    with ExitStack() as cleanup:
        assert open_source(path, Options(), cleanup) is TRAINED
        ((folder, name, _),) = opened
        assert (folder / "weights/part.bin").read_bytes() == b"weights"
    assert name.startswith("packed")
    assert folder.exists() == folder.is_relative_to(path)


def test_a_training_run_opens_as_its_archive(tmp_path, opened):
    save(tmp_path, {"model.tar.gz": gzip.compress(tarred(MODEL)), "pretrained.vec": text()})
    with ExitStack() as cleanup:
        assert open_source(tmp_path, Options(), cleanup) is TRAINED


@pytest.mark.parametrize("member", ["model.onnx", "onnx/model.onnx"])
def test_an_onnx_file_opens_with_the_tokenizer_near_it(tmp_path, opened, member):
    path = save(tmp_path, {member: b"\x08\x07\x12\x07pytorch", "tokenizer.json": b"{}"})
    open_source(path, Options(), ExitStack())
    assert opened == [(tmp_path, "model.onnx", member)]


def test_a_folder_may_hold_links_even_in_a_loop(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/de.vec").symlink_to(save(tmp_path, {"blob": text()}))
    (tmp_path / "folder/gone").symlink_to("nowhere")
    (tmp_path / "folder/again").symlink_to(".")
    assert_same(extract(tmp_path / "folder"))


def test_what_holds_no_model_says_so(pack):
    with pytest.raises(InputError, match=r"^packed\S* holds no model"):
        extract(pack({"README": b"Nothing here", "notes.txt": b"nor here"}))


def test_archives_nest_only_so_deep(tmp_path):
    content = text()
    for _ in range(3):
        content = zipped({"inner": content})
    with pytest.raises(InputError, match="within archives"):
        extract(save(tmp_path, {"packed": content}))


def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="is a pipe"):
        extract(tmp_path / "pipe")
