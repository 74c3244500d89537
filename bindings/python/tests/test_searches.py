import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pytest
from support import assert_same

import vicinal

# Rounded, so that there are ties and points on the boundary.
POINTS = np.random.default_rng(0).standard_normal((3, 70, 2)).round(1)
RAGGED = [POINTS[0], POINTS[1, :33], POINTS[2, :50]]


def test_a_flat_query_as_long_as_a_point_is_one_query():
    query = POINTS[1, 0]
    assert_same(
        vicinal.knn(POINTS[0], 4, queries=query), vicinal.knn(POINTS[0], 4, queries=query[None])
    )
    assert vicinal.range_count(POINTS, 1, queries=query).shape == (3, 1)
    assert vicinal.range_count(POINTS[0, :, 0], 1, queries=query).shape == (2,)


def test_knn_of_one_chunk():
    assert_same(vicinal.knn(POINTS[0], 4), oracle.knn(POINTS[0], 4))
    assert_same(vicinal.knn(POINTS[0], 4, indices=False), (oracle.knn(POINTS[0], 4)[0], None))


def test_knn_of_many_chunks():
    distances, rows = zip(*(oracle.knn(chunk, 4) for chunk in POINTS), strict=True)
    assert_same(vicinal.knn(POINTS, 4), (np.array(distances), np.array(rows)))
    assert_same(vicinal.knn(list(POINTS), 4), (list(distances), list(rows)))


def test_knn_of_unequal_chunks():
    distances, rows = zip(*(oracle.knn(chunk, 4) for chunk in RAGGED), strict=True)
    assert_same(vicinal.knn(RAGGED, 4), (list(distances), list(rows)))


def test_window_ends_at_trial_borders():
    expected = oracle.knn(POINTS[0], 4, theiler=9, trials=[35, 35])
    assert_same(vicinal.knn(POINTS[0], 4, theiler=9, trials=[35, 35]), expected)
    assert_same(vicinal.knn(POINTS[0], 4, theiler=9, trials=2), expected)


@pytest.mark.parametrize("metric", oracle.NORMS)
@pytest.mark.parametrize("box", [None, [3, 0]])
def test_metrics_and_boxes(metric, box):
    points, space = POINTS[0] % 3, {"metric": metric, "box": box}
    assert_same(vicinal.knn(points, 4, **space), oracle.knn(points, 4, **space))
    lists = oracle.neighbours(points, 0.5, **space)
    assert_same(vicinal.neighbours(points, 0.5, distances=True, **space), lists)
    assert_same(vicinal.range_count(points, 0.5, **space), np.diff(lists[0]))


@pytest.mark.parametrize("bound", [0, 0.3, np.inf])
def test_an_upper_bound_leaves_places_empty(bound):
    distances, rows = oracle.knn(POINTS[0], 70)  # The last is the point itself, at infinity.
    expected = np.where(distances < bound, distances, np.inf), np.where(distances < bound, rows, -1)
    assert_same(vicinal.knn(POINTS[0], 70, upper_bound=bound), expected)


@pytest.mark.parametrize("points", [POINTS, RAGGED], ids=["many", "unequal"])
@pytest.mark.parametrize("workers", [0, 2])
def test_lists_of_chunks(points, workers):
    expected = zip(
        *(oracle.neighbours(chunk, 0.4, True, theiler=1) for chunk in points), strict=True
    )
    with ThreadPoolExecutor(2) as executor:
        options = {"inclusive": True, "theiler": 1, "executor": executor if workers else None}
        found = vicinal.neighbours(points, 0.4, distances=True, **options)
    assert_same(found, tuple(map(list, expected)))


def test_each_pair_once():
    offsets, rows, distances = vicinal.neighbours(POINTS[0], 0.4, each_pair_once=True)
    pairs = np.repeat(np.arange(70), np.diff(offsets)), rows
    assert_same(pairs, np.triu(oracle.distances(POINTS[0]) < 0.4).nonzero())
    assert distances is None


@pytest.mark.parametrize("points", [POINTS[0], POINTS, RAGGED], ids=["one", "many", "unequal"])
@pytest.mark.parametrize("queries", [POINTS[1, :9], POINTS[::-1, :9], RAGGED[::-1]])
def test_queries_broadcast_against_points(points, queries):
    def each(data):
        return [data] * 3 if getattr(data, "ndim", 0) == 2 else data

    found = vicinal.knn(points, 4, queries=queries)[1]
    counts = vicinal.range_count(points, 0.5, queries=queries)
    for i, (chunk, asked) in enumerate(zip(each(points), each(queries), strict=True)):
        assert_same(each(found)[i], oracle.knn(chunk, 4, queries=asked)[1])
        expected = (oracle.distances(chunk, asked) < 0.5).sum(axis=1)
        assert_same(counts if getattr(counts, "ndim", 0) == 1 else counts[i], expected)


def test_float32_stays_float32_unless_told():
    points = POINTS[0].astype(np.float32)
    assert_same(vicinal.knn(points, 4), oracle.knn(points, 4))
    assert_same(vicinal.knn(POINTS[0], 4, precision="float32"), oracle.knn(points, 4))
    assert_same(vicinal.knn(points, 4, precision=np.float64), oracle.knn(points.astype(float), 4))
    assert vicinal.knn(points, 4, queries=POINTS[1])[0].dtype == np.float64


def test_boundary_of_a_range():
    line = [[0, 0], [1, 0], [2, 0], [3, 0]]
    assert vicinal.range_count(line, 1).tolist() == [0, 0, 0, 0]
    assert vicinal.range_count(line, 1, inclusive=True).tolist() == [1, 2, 2, 1]


@pytest.mark.parametrize("shape", [(), (70,), (3, 1), (3, 70)])
def test_radii_broadcast(shape):
    radii = np.random.default_rng(1).random(shape)
    tables = np.array([oracle.distances(chunk, theiler=2) for chunk in POINTS])
    expected = (tables < np.asarray(radii)[..., None]).sum(axis=2)
    assert_same(vicinal.range_count(POINTS, radii, theiler=2), expected)


def test_radii_of_unequal_chunks():
    radii = [np.abs(chunk[:, 0]) for chunk in RAGGED]
    expected = [(oracle.distances(c) < np.abs(c[:, :1])).sum(axis=1) for c in RAGGED]
    assert_same(vicinal.range_count(RAGGED, radii), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vicinal.knn(POINTS, 0), "k is 0"),
        (lambda: vicinal.knn(POINTS, 2.5), "k must be an integer"),
        (lambda: vicinal.knn(POINTS, 70), "70"),
        (lambda: vicinal.knn(POINTS, 2**40), str(2**40)),
        (lambda: vicinal.knn(POINTS, 2**64 + 4), "at most"),
        (lambda: vicinal.knn(POINTS, 4, metric="cosine"), "chebyshev, euclidean"),
        (lambda: vicinal.knn(POINTS, 4, queries=POINTS[:2]), "points has 3, queries has 2"),
        (lambda: vicinal.knn(POINTS, 4, queries=POINTS[..., :1]), "columns"),
        (lambda: vicinal.knn(POINTS, 4, box=1), "box"),
        (lambda: vicinal.knn(POINTS % 1, 4, box=[1, 1, 1]), "box"),
        (lambda: vicinal.knn(POINTS % 1, 4, box=[]), "box must be one period"),
        (lambda: vicinal.knn(POINTS, 4, upper_bound=-1), "upper_bound"),
        (lambda: vicinal.knn(POINTS, 4, upper_bound=[1, 2]), "upper_bound must be one number"),
        (lambda: vicinal.neighbours(POINTS, np.nan), "radi"),
        (lambda: vicinal.range_count(POINTS, -1), "negative"),
        (lambda: vicinal.range_count(POINTS, np.ones(69)), r"\(3, 70\)"),
        (lambda: vicinal.range_count(RAGGED, np.ones(70)), "list of arrays"),
        (lambda: vicinal.range_count(RAGGED, [np.ones(n) for n in (33, 70, 50)]), "each chunk"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("points", [POINTS[0], POINTS], ids=["one", "many"])
@pytest.mark.parametrize("integers", [np.int32, np.int64])
def test_results_go_into_the_callers_arrays(points, integers):
    shape = points.shape[:-1]
    out = np.empty((*shape, 4)), np.empty((*shape, 4), integers)
    distances, rows = vicinal.knn(points, 4, out=out)
    assert distances is out[0]
    assert rows is out[1]
    assert_same((distances, rows.astype(np.int64)), vicinal.knn(points, 4))
    counts = np.empty(shape, np.int64)
    assert vicinal.range_count(points, 0.5, out=counts) is counts
    assert_same(counts, vicinal.range_count(points, 0.5))


def test_out_for_one_result_of_two():
    points = POINTS[0].astype(np.float32)
    expected = oracle.knn(points, 4)
    assert_same(vicinal.knn(points, 4, out=(None, np.empty((70, 4), np.int64))), expected)
    wide = vicinal.knn(points, 4, indices=False, out=(np.empty((70, 4)), None))
    assert_same(wide, (expected[0].astype(float), None))


@pytest.mark.parametrize("workers", [0, 2])
def test_out_holds_all_of_unequal_chunks(workers):
    out = np.empty((153, 4)), np.empty((153, 4), np.int32)
    with ThreadPoolExecutor(2) as executor:
        found = vicinal.knn(RAGGED, 4, out=out, executor=executor if workers else None)
    for views, whole, expected in zip(found, out, vicinal.knn(RAGGED, 4), strict=True):
        assert [(len(each), each.base is whole) for each in views] == [
            (n, True) for n in (70, 33, 50)
        ]
        assert np.array_equal(whole, np.concatenate(expected))


def test_out_is_filled_without_a_copy():
    points = np.random.default_rng(2).random((2, 10_000, 2))
    out = vicinal.knn(points, 4)
    tracemalloc.start()
    vicinal.knn(points, 4, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out[0].nbytes / 10


ROOM = np.zeros((70, 4))


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (ROOM, "a pair"),
        ((ROOM[:69], None), r"out\[0\] has shape \(69, 4\); it must have \(70, 4\)"),
        ((ROOM.astype(np.float32), None), "float32; it must have float64"),
        ((ROOM.astype(ROOM.dtype.newbyteorder()), None), "it must have float64"),
        ((None, ROOM), r"out\[1\] has type float64; it must have int32 or int64"),
        ((ROOM.tolist(), None), "a list; it must be one NumPy array"),
        ((np.broadcast_to(ROOM, (70, 4)), None), "read-only"),
        ((np.asfortranarray(ROOM), None), "C-contiguous"),
        ((np.zeros(2241, np.uint8)[1:].view(float).reshape(70, 4), None), "aligned"),
        ((ROOM, ROOM.view(np.int64)), r"out\[1\] shares memory with out\[0\]"),
    ],
)
def test_unfit_out(out, message):
    with pytest.raises(ValueError, match=message):
        vicinal.knn(POINTS[0], 4, out=out)


def test_out_that_conflicts_with_another_argument():
    with pytest.raises(ValueError, match="shares memory with points"):
        vicinal.knn(ROOM[:, :2], 4, out=(ROOM, None))
    with pytest.raises(ValueError, match="indices is False"):
        vicinal.knn(POINTS[0], 4, indices=False, out=(None, ROOM.view(np.int64)))
    radii = np.ones(70)
    with pytest.raises(ValueError, match="shares memory with radius"):
        vicinal.range_count(POINTS[0], radii, out=radii.view(np.int64))
