import pytest

from probing_data import InputError, text
from probing_data.text import read_text

GERMAN = "Häuser\tPlural\nStraße\tSingular\nGrößen\tPlural\nMädchen\tSingular\nBücher\tPlural\n"
RUSSIAN = "домами\tмножественное\nкнига\tединственное\nулицы\tмножественное\nгород\tединственное\n"
TURKISH = "ağaçları\tçoğul\nışığın\ttekil\nöğrenciler\tçoğul\nİstanbul'da\ttekil\nşişeler\tçoğul\n"


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        *((GERMAN, each) for each in ("utf-8", "utf-8-sig", "utf-16", "cp1252", "mac-roman")),
        (RUSSIAN, "cp1251"),
        (RUSSIAN, "koi8-r"),
        (TURKISH, "cp1254"),
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_end(tmp_path, content, encoding, end):
    (tmp_path / "a").write_bytes(content.replace("\n", end).encode(encoding))
    assert read_text(tmp_path / "a") == content


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_umlaut_may_come_late(tmp_path, encoding):
    content = "Haus\tSingular\n" * 30_000 + GERMAN
    (tmp_path / "a").write_bytes(content.encode(encoding))
    assert read_text(tmp_path / "a") == content


def test_what_cannot_be_read_is_refused_by_name(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"^Could not read a: No such file"):
        read_text(tmp_path / "a")
    (tmp_path / "a").write_bytes(bytes(range(128)) * 20)
    with pytest.raises(InputError, match=r"^a is not a text file"):
        read_text(tmp_path / "a")
    monkeypatch.setattr(text, "MAX_MB", 0.001)
    with pytest.raises(InputError, match=r"^a is larger than"):
        read_text(tmp_path / "a")
