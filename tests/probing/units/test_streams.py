"""The parts of the analysis against plain computations on whole arrays."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing.units import bridges, strongest
from probing.units.correlation import Correlation, clustered_order
from probing.units.counts import Thresholds
from probing.units.pruning import redundancy_order


def mixed(rows, width, seed=0):
    rng = np.random.default_rng(seed)
    return (rng.normal(size=(rows, 4)) @ rng.normal(size=(4, width))).astype(np.float32)


def test_streamed_r_is_corrcoef_even_far_from_zero():
    values = np.maximum(mixed(5000, 8), 0)
    values[:, 0] += 3000
    values[:, 1] += np.linspace(0, 9, 5000)
    values[:, 6:] = 0, 0.1
    stream = Correlation(8)
    for part in np.split(values, [1, 700, 4000]):
        stream.add(part)
    np.testing.assert_allclose(stream.matrix()[:6, :6], np.corrcoef(values[:, :6].T), atol=2e-6)
    assert stream.varies.tolist() == [True] * 6 + [False] * 2
    assert not stream.matrix()[6:, :6].any()


@pytest.mark.parametrize("thresholds", [Thresholds(), Thresholds(0.3, 0.2), Thresholds(0.5, -0.2)])
def test_bridges_are_those_of_three_loops(thresholds, monkeypatch):
    r, varies = np.corrcoef(mixed(200, 25).T), np.arange(25) != 3
    live = np.flatnonzero(varies).tolist()
    expected = {
        (i, j, k)
        for i, j in combinations(live, 2)
        for k in set(live) - {i, j}
        if r[i, j] < thresholds.apart and min(r[i, k], r[j, k]) > thresholds.linked
    }
    count, listed = bridges.find_bridges(r, varies, thresholds)
    assert count == len(listed) == len(expected) > 5
    assert set(map(tuple, listed.tolist())) == expected
    monkeypatch.setattr(bridges, "MAX_LISTED", 5)
    count, few = bridges.find_bridges(r, varies, thresholds)
    clearest = sorted(expected, key=lambda at: r[at[:2]] - min(r[at[0], at[2]], r[at[1], at[2]]))
    assert count == len(expected)
    assert list(map(tuple, few.tolist())) == clearest[:5]
    assert list(map(tuple, listed.tolist())) == clearest


def streamed(values, batch):
    stream = strongest.Strongest(values.shape[1], 10)
    for start in range(0, len(values), batch):
        rows = np.arange(start, min(start + batch, len(values)))
        stream.add(values[rows], rows, rows * 0)
    return stream.settle()


@settings(max_examples=25)
@given(
    st.sampled_from([2, 500, 1201, 9000]), st.sampled_from([0.2, 1, 30, 1000]), st.integers(0, 9)
)
def test_tops_and_graphs_are_those_of_a_full_sort(rows, fineness, seed):
    values = np.rint(mixed(rows, 6, seed) * fineness)  # the coarser, the more ties
    values[:, :3] = np.maximum(values[:, :3] - np.float32([0, 3 * fineness, 1e9]).round(), 0)
    values[:, 5] -= 10 * fineness + 50
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(strongest, "ROOM", 1000 + 700 * seed)
        kept, tops = streamed(values, 700)
    for unit, column in enumerate(values.T):
        distinct = [*sorted(set(column.tolist()), reverse=True)[:5], 0]
        expected = [np.flatnonzero(column == x).tolist() for x in distinct[: distinct.index(0)]]
        assert [kept.rows[entry].tolist() for entry in tops[unit]] == expected

        pairs = sorted(values[:, [unit, 3]].tolist(), key=lambda pair: -pair[0])[:1200]
        slices = [sorted(part.tolist(), key=lambda p: -p[1]) for part in np.array_split(pairs, 3)]
        assert kept.graph(unit, 3).T.tolist() == [pair for part in slices for pair in part]


def test_what_is_kept_does_not_grow_with_the_stream():
    kept, _ = streamed(mixed(300_000, 4), 4096)
    assert len(kept.rows) <= 4 * 1200


def test_clustering_puts_twins_side_by_side_and_pruning_takes_one_of_each_first():
    rng = np.random.default_rng(0)
    values = np.tile(rng.normal(size=(300, 5)), 2) + 0.1 * rng.normal(size=(300, 10))
    r = np.corrcoef(values.T)
    families = np.array(clustered_order(r)) % 5
    assert (families[::2] == families[1::2]).all()
    order = redundancy_order(r)
    assert sorted(order) == list(range(10))
    assert sorted(order[:5] % 5) == list(range(5))
