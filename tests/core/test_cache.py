"""The cache of the stages' results."""

from functools import partial

import numpy as np
import pytest

from addon.core.base.cache import Cache, cached, caching, key_of
from addon.core.pipeline import batch
from tests.core.meshes import circle, fill, in_space, volume

DISC = [in_space(circle())]


def test_other_input_has_another_key():
    values = [1, 1.0, True, "1", b"1", None, (1,), ((1,),), (1, ()), ((), 1), {1: 1}]
    values += [np.zeros(4), np.zeros((2, 2)), np.zeros(4, np.int64), np.zeros(8, np.float32), np.ones(4)]
    assert len({key_of(each) for each in values}) == len(values)
    assert key_of(np.arange(6)[::2]) == key_of(np.array([0, 2, 4]))


def test_input_that_is_not_plain_data_is_never_cached():
    class Counter:
        count = 0

    def stage(counter):
        counter.count += 1
        return counter.count

    with caching(Cache(1000)):
        counter = Counter()
        assert [cached(stage, counter), cached(stage, counter)] == [1, 2]


def test_the_values_used_longest_ago_make_room():
    cache = Cache(30_000)
    for key in (b"a", b"b", b"c"):
        cache.put(key, np.zeros(1000))
    cache.get(b"a")
    cache.put(b"d", np.zeros(1000))
    assert [cache.get(key) is not None for key in (b"a", b"b", b"c", b"d")] == [True, False, True, True]


def test_a_view_counts_as_all_that_it_holds_on_to():
    cache = Cache(30_000)
    cache.put(b"view", np.zeros(10_000)[:1])
    assert cache.get(b"view") is None and cache.size == 0


@pytest.fixture
def calls(monkeypatch):
    """The names of the costly stages, as they run."""
    names = []

    def noting(stage, *arguments):
        names.append(stage.__name__)
        return stage(*arguments)

    for name in ("cushion_of", "finished"):
        monkeypatch.setattr(batch, name, partial(noting, getattr(batch, name)))
    return names


def test_a_new_inflate_needs_no_new_solve(calls):
    with caching(Cache(1 << 26)):
        volumes = [volume(fill(DISC, inflate=inflate)) for inflate in (1.0, 0.5, 0.25)]
    assert calls.count("cushion_of") == 1
    assert volumes[1:] == pytest.approx([volumes[0] / 2, volumes[0] / 4])


@pytest.mark.parametrize("options", [{}, {"bevel": 0.1}, {"roof_pitch": 30.0}, {"inflate": 0.5}])
def test_a_new_thickness_only_moves_vertices(calls, options):
    with caching(Cache(1 << 26)):
        fill(DISC, thickness=0.5, **options)
        moved = fill(DISC, thickness=0.7, **options)
    assert calls.count("finished") == 1
    fresh = fill(DISC, thickness=0.7, **options)
    assert np.array_equal(moved.corners, fresh.corners)
    for name in ("vertices", "uvs"):
        np.testing.assert_allclose(getattr(moved, name), getattr(fresh, name), atol=1e-6)
