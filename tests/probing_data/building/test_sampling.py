from collections import Counter

import pytest

from probing_data.building.sampling import TooLittleDataError, sample
from probing_data.chance import Chance


def sampled(**counts):
    rows = [(str(number), label) for label, count in counts.items() for number in range(count)]
    return sample([rows] * 3, Chance("test", 0))


def classes(rows):
    return Counter(label for _, label in rows)


def test_plenty_gives_the_published_sizes_from_the_preferred_rows():
    train, dev, test = sampled(a=9000, b=9000, c=9000)
    assert (len(train), len(dev), len(test)) == (7000, 2000, 1000)
    assert max(int(number) for number, _ in test) == 333


def test_a_large_class_is_capped_and_a_tiny_one_dropped():
    assert classes(sampled(a=9000, b=100, c=19)[0]) == {"a": 300, "b": 100}


def test_a_hundred_rows_are_the_least():
    assert len(sampled(a=50, b=50)[2]) == 100
    with pytest.raises(TooLittleDataError, match="99 test rows"):
        sampled(a=50, b=49)
    with pytest.raises(TooLittleDataError, match=r"only one class \(a\)"):
        sampled(a=500)
