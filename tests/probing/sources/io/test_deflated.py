"""Our reader of a deflated file in a zip, against zipfile."""

import io
import zipfile

import numpy as np
import pytest

from probing.sources.io.deflated import DeflatedMember

NOISE = np.random.default_rng(0).integers(0, 16, 5 << 19, dtype=np.uint8).tobytes()


def packed(path, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("before", b"other")
        # With zip64, the header before the data has an extra field that the list of files lacks.
        with archive.open("wörter", "w", force_zip64=True) as member:
            member.write(content)
        return archive.getinfo("wörter")


def read(path, entry):
    with io.BufferedReader(DeflatedMember(path, entry)) as stream:
        return b"".join(iter(lambda: stream.read(700_001), b""))


@pytest.mark.parametrize("content", [b"", b"a", bytes(3 << 20), NOISE], ids=len)
def test_it_reads_what_zipfile_wrote(tmp_path, content):
    assert read(tmp_path / "a.zip", packed(tmp_path / "a.zip", content)) == content


@pytest.mark.parametrize(
    ("field", "error"),
    [("CRC", zipfile.BadZipFile), ("file_size", zipfile.BadZipFile), ("compress_size", EOFError)],
)
def test_an_entry_that_does_not_match_its_data_is_refused(tmp_path, field, error):
    entry = packed(tmp_path / "a.zip", NOISE)
    setattr(entry, field, getattr(entry, field) // 2)
    with pytest.raises(error):
        read(tmp_path / "a.zip", entry)
