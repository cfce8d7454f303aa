import gzip
import io
import stat
import tarfile
import zipfile

import pytest

from probing import InputError
from probing.sources.io import archive
from tests.probing.sources.tables import assert_same, extract, save, tarred, text, zipped


def refusal(folder, content):
    with pytest.raises(InputError) as caught:
        extract(save(folder, {"packed": content}))
    return str(caught.value)


def entry(name, **fields):
    info = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(info, field, value)
    return info


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("name", ["../out", "a/../../out", "..\\out", "C:out", "{folder}/out"])
def test_a_path_that_leads_outside_is_refused(tmp_path, monkeypatch, pack, name):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    content = pack({"config.json": b"{}", name.format(folder=tmp_path): b"x"})
    assert "leads outside" in refusal(tmp_path, content)
    assert [path.name for path in tmp_path.iterdir()] == ["packed"]


@pytest.mark.parametrize(
    ("kind", "cause"),
    [(tarfile.SYMTYPE, "a link"), (tarfile.LNKTYPE, "a link"), (tarfile.FIFOTYPE, "a pipe")],
)
def test_a_tar_holds_only_files_and_folders(tmp_path, kind, cause):
    content = tarred({"de.vec": text()}, entry("other", type=kind, linkname="de.vec"))
    assert cause in refusal(tmp_path, content)


def test_a_link_in_a_zip_is_refused(tmp_path):
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as packed:
        packed.writestr(link, "de.vec")
    assert "'link' in it is a link" in refusal(tmp_path, buffer.getvalue())


def test_one_path_cannot_name_two_files(tmp_path):
    assert "twice" in refusal(tmp_path, tarred({"de.vec": text(), "./de.vec": text()}))


def test_a_path_cannot_be_a_file_and_a_folder(tmp_path):
    assert "packed" in refusal(tmp_path, tarred({"config.json": b"{}", "config.json/x": b""}))


def test_a_huge_size_is_refused_before_anything_is_unpacked(tmp_path):
    header = entry("weights", size=1 << 40).tobuf(tarfile.GNU_FORMAT)
    assert "too large when unpacked" in refusal(tmp_path, header + bytes(1024))


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_FILES", 3)
    assert "limit is 3 files" in refusal(tmp_path, zipped(dict.fromkeys("abcd", b"")))


def test_an_unbounded_zip_method_is_refused(tmp_path):
    assert "deflate" in refusal(tmp_path, zipped({"de.vec": text()}, zipfile.ZIP_BZIP2))


def test_a_tar_that_lost_its_end_is_cut_short(tmp_path):
    content = tarred({"a.vec": text(), "b.vec": text()})
    for size in (600, 1024, 1100, 1600):
        assert "cut short" in refusal(tmp_path, content[:size])


def test_a_wrong_checksum_is_noticed(tmp_path):
    stored = zipped({"de.vec": text()}, zipfile.ZIP_STORED)
    assert "damaged" in refusal(tmp_path, stored.replace(b"Haus 0", b"Haus 1"))
    packed = gzip.compress(tarred({"de.vec": text()}))
    assert "damaged" in refusal(tmp_path, packed[:-8] + bytes(4) + packed[-4:])


def test_folder_entries_and_windows_paths_are_fine(tmp_path):
    assert_same(extract(save(tmp_path, {"a": zipped({"v/": b"", "v\\de.vec": text()})})))
    folder = entry(".", type=tarfile.DIRTYPE)
    assert_same(extract(save(tmp_path, {"b": tarred({"./de.vec": text()}, folder)})))


def test_no_flipped_bit_in_a_deflated_file_changes_its_vectors(tmp_path):
    packed = zipped({"de.vec": text()})
    start, end = packed.index(b"de.vec") + len("de.vec"), packed.index(b"PK\x01\x02")
    refused = 0
    for position in range(start, end):
        flipped = bytearray(packed)
        flipped[position] ^= 4
        try:
            assert_same(extract(save(tmp_path, {"packed": bytes(flipped)})))
        except InputError:
            refused += 1
    assert refused >= end - start - 1  # the last byte may end in padding
