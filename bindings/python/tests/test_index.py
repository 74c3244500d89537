import copy
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oracle
import pandas as pd
import pytest
from support import assert_same, run_python

import vicinal

# Rounded, so that there are ties and points on the boundary.
POINTS, QUERIES = np.split(np.random.default_rng(0).random((340, 2)).round(2), [300])


@pytest.fixture(scope="module")
def index():
    return vicinal.Index(POINTS)


@pytest.mark.parametrize("metric", oracle.NORMS)
@pytest.mark.parametrize("box", [None, [1, 0]])
@pytest.mark.parametrize("queries", [None, QUERIES], ids=["own", "others"])
def test_the_three_searches(metric, box, queries):
    index = vicinal.Index(POINTS, metric=metric, box=box)
    space = {"queries": queries, "metric": metric, "box": box}
    assert_same(index.knn(4, queries), oracle.knn(POINTS, 4, **space))
    for inclusive in (False, True):
        lists = oracle.neighbours(POINTS, 0.1, inclusive, **space)
        assert_same(index.neighbours(0.1, queries, inclusive, distances=True), lists)
        assert_same(index.range_count(0.1, queries, inclusive), np.diff(lists[0]))


def test_a_search_may_name_its_metric_window_and_radii(index):
    options = {"theiler": 20, "trials": [100, 200], "metric": "euclidean"}
    assert_same(index.knn(4, **options), oracle.knn(POINTS, 4, **options))
    radii = POINTS[:, 0] / 10
    expected = (*oracle.neighbours(POINTS, radii, **options)[:2], None)
    assert_same(index.neighbours(radii, **options), expected)


def test_the_device_agrees_and_reports(index):
    done = []
    found = index.knn(4, QUERIES, method="tree", validate=True, progress=done.append)
    assert_same(found, oracle.knn(POINTS, 4, queries=QUERIES))
    assert vicinal.last_report().validated_queries == len(QUERIES)
    assert done
    index.knn(4, QUERIES[0])
    assert vicinal.last_report().points == 1


@pytest.mark.parametrize(
    "queries",
    [
        QUERIES[0],
        QUERIES[0].tolist(),
        QUERIES[0, ::-1],
        QUERIES[::2],
        list(QUERIES),
        np.asfortranarray(QUERIES),
        np.broadcast_to(QUERIES[0], (3, 2)),
        QUERIES.astype(np.float32),
        QUERIES.astype(">f8"),
        np.array([[0, 1]]),
    ],
)
def test_queries_in_any_layout(index, queries):
    dense = np.array(queries, float).reshape(-1, 2)
    assert_same(index.knn(4, queries), oracle.knn(POINTS, 4, queries=dense))


def test_one_column_takes_flat_arrays():
    assert vicinal.Index([0, 1, 3]).knn(1, np.array([0.9, 2.5]))[1].tolist() == [[1], [2]]


def test_float32_and_the_callers_arrays():
    points, queries = POINTS.astype(np.float32), QUERIES.astype(np.float32)
    index, expected = vicinal.Index(points), oracle.knn(points, 4, queries=queries)
    assert_same(index.knn(4, QUERIES), expected)
    assert_same(index.knn(4, queries, indices=False), (expected[0], None))
    out = np.empty((40, 4), np.float32), np.empty((40, 4), np.int32)
    assert index.knn(4, queries, out=out)[1] is out[1]
    assert_same((out[0], out[1].astype(np.int64)), expected)
    assert index.neighbours(0.1, distances=True)[2].dtype == np.float32
    counts = np.empty(300, np.int64)
    assert index.range_count(0.125, out=counts) is counts
    assert_same(counts, np.diff(oracle.neighbours(points, 0.125)[0]))


def test_slow_queries_after_fast_ones_can_be_stopped():
    random = np.random.default_rng(0).random
    index, queries = vicinal.Index(random((100_000, 12)), metric="euclidean"), random((30_000, 12))
    queries[:500] += 10

    def stop_midway(fraction):
        if 0 < fraction < 1:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        index.range_count(1.2, queries, progress=stop_midway)


@pytest.mark.parametrize("theiler", [0, 3])
def test_too_many_pairs_are_refused_without_visiting_each(theiler):
    index = vicinal.Index(np.arange(1e6))
    apart = len(index) - theiler
    with pytest.raises(MemoryError, match=f"hold {apart * (apart - 1) // 2} neighbours"):
        index.neighbours(1e7, theiler=theiler, each_pair_once=True)
    rows = index.neighbours(theiler + 1.5, theiler=theiler, each_pair_once=True)[1]
    assert np.array_equal(rows, np.arange(theiler + 1, len(index)))


def test_an_upper_bound_allows_any_k():
    distances, rows = vicinal.Index([[0, 0], [1, 0]]).knn(3, [0.25, 0], upper_bound=0.75)
    assert (distances.tolist(), rows.tolist()) == ([[0.25, np.inf, np.inf]], [[0, -1, -1]])


def test_it_owns_its_points_and_its_results_outlive_it():
    points = POINTS.copy()
    index = vicinal.Index(points)
    index.knn(4, method="tree")
    points[:] = 0
    vicinal.release()
    assert_same(index.knn(4, method="tree"), oracle.knn(POINTS, 4))
    kept, rows = index.points[1:], index.neighbours(0.1)[1][1:]
    del index
    gc.collect()
    others = [vicinal.Index(points).neighbours(0.1) for _ in range(5)]  # They reuse freed memory.
    assert_same((kept, rows), (POINTS[1:], oracle.neighbours(POINTS, 0.1)[1][1:]))
    with pytest.raises(ValueError, match="WRITEABLE"):
        kept.setflags(write=True)
    del others


def test_indexes_and_lists_are_freed():
    growth = run_python("""
        import resource, numpy as np, vicinal
        points = np.random.default_rng(0).random((100_000, 2))
        def peak_after(rounds):
            for _ in range(rounds):
                vicinal.Index(points).neighbours(1, points[:3])
            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(-peak_after(5) + peak_after(25))
    """)
    assert int(growth) < 25  # MiB; a round that kept its index or its lists would add two


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda kept: pickle.loads(pickle.dumps(kept))]
)
def test_a_copy_has_the_metric_box_and_precision(duplicate):
    index = vicinal.Index(POINTS, metric="manhattan", box=1, precision="float32", device="cpu")
    assert_same(duplicate(index).knn(4, QUERIES), index.knn(4, QUERIES))


@pytest.mark.parametrize("method", [None, "tree"])
def test_many_threads_search_at_once(index, method):
    def ask(query):
        return index.knn(4, query, method=method)[1][0]

    with ThreadPoolExecutor(4) as threads:
        found = np.array(list(threads.map(ask, QUERIES)))
    assert_same(found, oracle.knn(POINTS, 4, queries=QUERIES)[1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: vicinal.Index(np.zeros((2, 5, 2))), r"must be \[points, dims\]"),
        (lambda index: vicinal.Index(np.zeros((0, 2))), "not empty"),
        (lambda index: vicinal.Index([[0, np.nan]]), "row 0"),
        (lambda index: vicinal.Index(POINTS, metric="cosine"), "metric is 'cosine'"),
        (lambda index: vicinal.Index(POINTS, box=0.5), "box"),
        (lambda index: vicinal.Index(POINTS, box=1).knn(1, [2, 0]), "box"),
        (lambda index: index.knn(0), "k is 0"),
        (lambda index: index.knn(2**40, QUERIES), str(2**40)),
        (lambda index: index.knn(1, np.zeros((5, 3))), "columns"),
        (lambda index: index.knn(1, np.zeros(3)), "column"),
        (lambda index: index.knn(1, np.array([0, np.inf])), "row 0"),
        (lambda index: index.knn(1, theiler=-1), "theiler"),
        (lambda index: index.knn(1, upper_bound=np.nan), "upper_bound"),
        (lambda index: index.knn(2, QUERIES, out=(QUERIES, None)), "shares memory with queries"),
        (lambda index: index.knn(1, upper_bound=-1), "upper_bound is -1; it must not be negative"),
        (lambda index: index.knn(1, [0, np.nan]), "NaN; remove that row or fill the value in$"),
        (
            lambda index: vicinal.infer_network(POINTS * np.nan),
            'value in, or set missing to "drop"',
        ),
        (lambda index: index.range_count(-1.0), "negative"),
        (lambda index: index.neighbours(np.nan), "radi"),
        (lambda index: index.neighbours([1, 2]), r"one a query: \(300,\)"),
    ],
)
def test_bad_input(index, call, message):
    with pytest.raises(ValueError, match=message):
        call(index)


def test_data_frames_must_agree_in_the_order_of_their_columns():
    frame = pd.DataFrame(POINTS, columns=["x", "y"])
    index = copy.copy(vicinal.Index(frame))
    for search in (index.knn, lambda k, queries: vicinal.knn(frame, k, queries=queries)):
        with pytest.raises(ValueError, match=r"columns \['y', 'x'\], but points has \['x', 'y'\]"):
            search(4, frame[["y", "x"]])
        for queries in (frame, frame.add_prefix("query_")):
            assert_same(search(4, queries), oracle.knn(POINTS, 4, queries=POINTS))


def test_a_series_as_one_query_must_agree_with_the_columns():
    frame = pd.DataFrame({"x": [0.0, 10], "y": [10.0, 0]})
    for knn in (
        vicinal.Index(frame).knn,
        lambda k, queries: vicinal.knn(frame, k, queries=queries),
    ):
        assert knn(1, frame.iloc[1])[1].item() == 1
        with pytest.raises(ValueError, match="same order"):
            knn(1, frame.iloc[1][["y", "x"]])
    column = pd.DataFrame([0.0, 10])  # With one column, the labels of a series are those of rows.
    assert vicinal.Index(column).knn(1, column[0][::-1])[1].tolist() == [[1], [0]]


def test_a_list_beyond_the_memory_limit_does_not_speak_of_k(index):
    with pytest.raises(MemoryError, match=r"one query fit on .*; raise the limit$"):
        index.neighbours(0.1, method="tree", memory_limit=1)


def test_an_unknown_keyword_is_named(index):
    with pytest.raises(TypeError, match="executor"):
        index.knn(1, executor=None)
