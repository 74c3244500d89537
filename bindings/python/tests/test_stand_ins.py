"""vicinal.scipy and vicinal.sklearn against the originals, and under the originals' own tests."""

import json
import pickle
import re
import sys

import numpy as np
import pytest
import scipy.spatial
import sklearn.neighbors
from sklearn.utils import estimator_checks
from support import ROOT, run

import vicinal.scipy
import vicinal.sklearn

POINTS, QUERIES = np.split(np.random.default_rng(0).random((260, 2)), [200])
WEIGHTS = np.random.default_rng(1).random(200)
RADII = [0.3, 0, 0.1, 0.1, np.inf]

# The errors by which our classes refuse an argument that they cannot honour.
REFUSAL = re.compile(r"(p|metric) is .*; Vicinal|metric_params has|Sparse data was passed")
SUITES = {
    "scipy": (["scipy.spatial.tests.test_kdtree"], 200),
    "sklearn": (
        [
            f"sklearn.neighbors.tests.test_{name}"
            for name in ("neighbors", "graph", "neighbors_pipeline")
        ],
        120,
    ),
}


@pytest.mark.thorough
@pytest.mark.parametrize("suite", SUITES)
def test_the_originals_tests_pass_or_the_docs_say_why(suite, tmp_path):
    modules, least_passed = SUITES[suite]
    command = [sys.executable, "-m", "pytest", "-pstand_ins", "-pno:cacheprovider", "--tb=no"]
    done = run(
        *command, "--pyargs", *modules, check=False, cwd=tmp_path, SKLEARN_RUN_FLOAT32_TESTS="1"
    )
    assert done.returncode in (0, 1), done.stdout + done.stderr
    outcomes = json.loads((tmp_path / "outcomes.json").read_text())
    page = (ROOT / "docs/validation/searches.md").read_text(encoding="utf-8")
    unexplained = {
        test: error
        for test, (outcome, name, error) in outcomes.items()
        if outcome == "failed" and not REFUSAL.search(error) and f"`{name}`" not in page
    }
    assert not unexplained
    assert [outcome for outcome, _, _ in outcomes.values()].count("passed") >= least_passed


def assert_alike(found, expected):
    """The same containers, shapes and types, and values up to rounding."""
    assert type(found) is type(expected) or isinstance(expected, float)
    if scipy.sparse.issparse(expected):
        assert found.nnz == expected.nnz
        assert_alike(found.toarray(), expected.toarray())
    elif isinstance(expected, (tuple, list)) or getattr(expected, "dtype", None) == "O":
        assert getattr(found, "shape", None) == getattr(expected, "shape", None)
        for pair in zip(found, expected, strict=True):
            assert_alike(*pair)
    elif isinstance(expected, (set, dict)):
        assert found == (expected if isinstance(expected, set) else pytest.approx(expected))
    else:
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-14)
        assert np.shape(found) == np.shape(expected)
        assert np.asarray(found).dtype == np.asarray(expected).dtype


TREE_CALLS = [
    lambda tree, _, p: tree.query(QUERIES[0], p=p),
    lambda tree, _, p: tree.query(QUERIES.reshape(3, 20, 2) * 3 - 1, 4, p=p),
    lambda tree, _, p: tree.query(QUERIES, [3, 1], p=p, distance_upper_bound=0.05),
    lambda tree, _, p: tree.query(QUERIES[:0], 2.0, p=p),
    lambda tree, _, p: tree.query_ball_point(QUERIES[0], 0.2, p, return_sorted=True),
    lambda tree, _, p: tree.query_ball_point(QUERIES[0], np.inf, p, return_length=True),
    lambda tree, _, p: tree.query_ball_point(QUERIES.reshape(3, 20, 2), QUERIES[:20, 0] / 5, p),
    lambda tree, _, p: tree.query_ball_point(QUERIES[:0], 1, p),
    lambda tree, other, p: list(map(sorted, other.query_ball_tree(tree, 0.1, p))),
    lambda tree, _, p: tree.query_pairs(0.1, p),
    lambda tree, _, p: np.unique(tree.query_pairs(0.1, p, output_type="ndarray"), axis=0),
    lambda tree, other, p: tree.count_neighbors(other, 0.1, p),
    lambda tree, other, p: tree.count_neighbors(other, RADII, p),
    lambda tree, other, p: tree.count_neighbors(other, RADII, p, (WEIGHTS, None)),
    lambda tree, _, p: tree.count_neighbors(tree, sorted(RADII), p, WEIGHTS, cumulative=False),
    lambda tree, other, p: tree.sparse_distance_matrix(other, 0.1, p),
    lambda tree, _, p: tree.sparse_distance_matrix(tree, 0.1, p, "coo_matrix"),
    lambda tree, other, p: tree.sparse_distance_matrix(other, 0.1, p, "dict"),
    lambda tree, _, p: pickle.loads(pickle.dumps(tree)).query(QUERIES, p=p),
]


@pytest.mark.parametrize("p", [1, 2, np.inf])
@pytest.mark.parametrize("boxsize", [None, [1, 0]])
def test_the_tree_answers_as_scipys(p, boxsize, monkeypatch):
    monkeypatch.setattr(vicinal.scipy, "_PAIRS_AT_ONCE", 5000)
    ours, theirs = (
        (module.KDTree(POINTS, boxsize=boxsize), module.KDTree(QUERIES))
        for module in (vicinal.scipy, scipy.spatial)
    )
    for call in TREE_CALLS:
        assert_alike(call(*ours, p), call(*theirs, p))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda tree: tree.query(QUERIES, p=3), "p is 3"),
        (lambda tree: tree.query(QUERIES, eps=-1), "eps is -1"),
        (lambda tree: tree.query(QUERIES, workers=0), "workers is 0"),
        (lambda tree: tree.query(QUERIES, [0, 1]), "k must be"),
        (lambda tree: tree.query(QUERIES, 1.5), "k must be"),
        (lambda tree: tree.query(QUERIES, distance_upper_bound=-1), "upper_bound"),
        (lambda tree: type(tree)(np.zeros((2, 1025))), "1024"),
        (lambda tree: type(tree)([[0], [1e-160]]).query([0], 2), "underflows"),
        (lambda tree: tree.query([0, 1e160]), "too large"),
        (lambda tree: tree.query([0, 0, 0]), "2 columns"),
        (lambda tree: tree.query([[0, 0], [0, np.inf]]), "x must be finite, but its row 1"),
        (lambda tree: tree.query_ball_point(QUERIES, -0.1), "negative"),
        (lambda tree: tree.query_ball_point(QUERIES, [1, 2]), r"r has shape \(2,\)"),
        (lambda tree: tree.query_pairs(np.nan), "radi"),
        (lambda tree: tree.query_pairs(1, output_type="list"), "output_type"),
        (lambda tree: tree.count_neighbors(tree, [-1, 1], weights=WEIGHTS), "negative"),
        (lambda tree: tree.count_neighbors(tree, 1, weights=WEIGHTS[1:]), "weights has shape"),
        (lambda tree: tree.query_ball_tree(type(tree)([[0]]), 1), "other has 1 columns"),
    ],
)
def test_the_tree_names_what_it_refuses(call, message):
    with pytest.raises(ValueError, match=message):
        call(vicinal.scipy.KDTree(POINTS))


@pytest.mark.parametrize("metric", ["minkowski", "sqeuclidean", "cityblock", "chebyshev"])
@pytest.mark.parametrize("queries", [None, QUERIES], ids=["own", "others"])
def test_the_estimators_answer_as_scikit_learns(metric, queries):
    ours, theirs = (
        module.NearestNeighbors(n_neighbors=4, radius=0.1, metric=metric).fit(POINTS)
        for module in (vicinal.sklearn, sklearn.neighbors)
    )
    for call in (
        lambda model: model.kneighbors(queries)[1],
        lambda model: model.kneighbors_graph(queries),
        lambda model: sklearn.neighbors.kneighbors_graph(
            model, 3, metric=metric, include_self=True
        ),
        lambda model: model.radius_neighbors(queries, sort_results=True)[1],
        lambda model: model.radius_neighbors_graph(queries, 0.2, "distance"),
    ):
        assert_alike(call(ours), call(theirs))


def test_float64_queries_are_not_rounded_to_float32_points():
    model = vicinal.sklearn.NearestNeighbors(n_neighbors=1).fit(np.ones((1, 2), np.float32))
    assert model.kneighbors([[1, 1 + 2**-40]])[0] == 2**-40


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_squared_distances_are_those_of_the_points(dtype):
    grid = np.indices((3, 3, 3)).reshape(3, -1).T.astype(dtype)
    squares = ((grid[:, None] - grid) ** 2).sum(axis=2).astype(float)
    model = vicinal.sklearn.NearestNeighbors(metric="sqeuclidean").fit(grid)
    assert np.array_equal(model.kneighbors(grid, 27)[0], np.sort(squares))
    for radius in (2, 3, 6, np.nextafter(2, 0), np.nextafter(5, 0), np.arange(27.0)):
        graph = model.radius_neighbors_graph(grid, radius, "distance")
        assert np.array_equal(graph.toarray(), squares * (squares <= np.reshape(radius, (-1, 1))))


def test_the_wider_index_is_built_once(monkeypatch):
    model = vicinal.sklearn.NearestNeighbors().fit(POINTS.astype(np.float32))
    expected = model.kneighbors(QUERIES)
    monkeypatch.delattr(vicinal.sklearn, "Index")
    assert np.array_equal(model.kneighbors(QUERIES), expected)


@pytest.mark.parametrize("gap", [2.0**-100, 2.0**100])
def test_float32_data_whose_squares_need_float64(gap):
    model = vicinal.sklearn.NearestNeighbors(n_neighbors=1).fit(np.float32([[1, 0], [1, gap]]))
    assert model.kneighbors()[0].tolist() == [[gap], [gap]]
    assert model.radius_neighbors(radius=gap)[0].tolist() == [gap, gap]


@estimator_checks.parametrize_with_checks(
    [vicinal.sklearn.NearestNeighbors(), vicinal.sklearn.RadiusNeighborsTransformer()]
)
def test_scikit_learns_checks_of_an_estimator(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips itself.
    check(estimator)
