import numpy as np
import pytest

from probing.sources.pooling import Pool

STATES = np.random.default_rng(0).normal(size=(600, 4)).astype(np.float32)
SPANS = [[3], range(5, 9), [8, 2], range(1, 513)]  # the last is a sentence around the others


@pytest.mark.parametrize(
    ("pooling", "oracle"),
    [("mean", lambda x: x.mean(0)), ("first", lambda x: x[0]), ("last", lambda x: x[-1])],
)
def test_a_span_may_be_a_piece_a_word_or_a_sentence(pooling, oracle):
    pool = Pool([*SPANS, []], pooling)
    expected = [*(oracle(STATES[list(span)]) for span in SPANS), np.zeros(4)]
    np.testing.assert_allclose(pool(STATES[pool.positions]), expected, atol=1e-6)


def test_only_the_pooled_positions_are_fetched():
    assert Pool(SPANS, "last").positions.tolist() == [2, 3, 8, 512]
