import pytest

from probing_data import InputError
from probing_data.building.frequencies import read_ranks


@pytest.mark.parametrize(
    "text",
    [
        "Der\nund\nHaus\nder\n",
        "haus 3\nder 50\nund 20\n",
        "word,count\nund,2e1\nder,50\nhaus,3.5\n",
        "1\tder\t50\n2\tund\t20\n3\thaus\t3\n",
        "haus;950\nder;1.200.000\nund;1.234\n",
        'word,count\nhaus,950\nder,"12,000"\nund,"1,234"\n',
        "haus\t950\nder\t12 000\nund\t1 234\n",
        "haus\t1.234\nder\t950\nund\t2.5\n",
        "haus\t0,5\nder\t950\nund\t2,25\n",
        "1 der\n2 und\n3 haus\n",
        "     50 der\n      3 haus\n     20 und\n",
    ],
)
def test_usual_layouts(tmp_path, text):
    (tmp_path / "list").write_text(text)
    assert read_ranks(tmp_path / "list") == {"der": 0, "und": 1, "haus": 2}


def test_a_missing_count_is_refused(tmp_path):
    (tmp_path / "list").write_text("der\t5\nund\nhaus\t2\n")
    with pytest.raises(InputError, match="list, line 2"):
        read_ranks(tmp_path / "list")
