"""Estimates that would mislead are corrected, warned of or refused."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import vicinal
from vicinal.idtxl import VicinalKraskovMI

X, NOISE = np.random.default_rng(0).standard_normal((2, 1000))
Y = X + NOISE


def with_outlier(value):
    return np.where(np.arange(len(X)) == 17, value, X)


def test_an_outlier_is_named_by_its_row():
    with pytest.warns(vicinal.OutlierWarning, match="x, chunk 0, row 17, column 0 is 9999"):
        vicinal.mutual_information(with_outlier(9999), Y)


@pytest.mark.parametrize("value", [1e12, -1e30])
def test_noise_does_not_grow_with_a_huge_value(value):
    x = with_outlier(value)
    expected = pytest.approx(vicinal.mutual_information(x, Y, normalise=False, noise=0), abs=0.01)
    assert vicinal.mutual_information(x, Y, normalise=False) == expected
    assert VicinalKraskovMI().estimate(x, Y) == expected
    assert VicinalKraskovMI({"noise_level": 1e-8}).estimate(x, Y) == expected


def test_idtxls_standardising_does_not_hide_an_outlier():
    x = with_outlier(9999)
    estimator = VicinalKraskovMI({"debug": True, "return_counts": True})
    with pytest.warns(
        vicinal.OutlierWarning, match="row 17.*before the data is standard"
    ) as caught:
        estimator.estimate((x - x.mean()) / x.std(), Y / Y.std())
    assert len(caught) == 1


def test_the_entropy_of_rounded_data():
    expected = pytest.approx(vicinal.entropy(X), abs=0.02)
    with pytest.warns(vicinal.QuantisedDataWarning, match="spread at random over its step"):
        assert vicinal.entropy(X.round(2)) == expected
    assert vicinal.entropy(X.round(2), noise=0.005) == expected
    with pytest.raises(ValueError, match="name it as discrete"):
        vicinal.entropy(np.random.default_rng(0).poisson(3, 1000))


def test_sideways_arrays_are_refused_unless_their_axes_are_named():
    source, target = X[:960].reshape(80, 12), Y[:960].reshape(80, 12)
    with pytest.raises(ValueError, match=r"12 columns and 80 rows.*name the axes"):
        vicinal.transfer_entropy(source, target)
    assert abs(vicinal.transfer_entropy(source, target, axes=("samples", "channels"))) < 0.1
    with pytest.raises(ValueError, match="12 channels and only 10 samples"):
        vicinal.pairwise(source[:10])
    assert len(vicinal.pairwise(source[:10], axes=("samples", "channels")).channels) == 12


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_columns_that_only_count_are_left_out(library):
    days = np.datetime64("2020-01-01", "ms") + np.arange(300) * np.timedelta64(1, "D")
    counters = {"Unnamed: 0": np.arange(300), "Time (s)": np.arange(300) / 10, "day": days}
    channels = {"x": X[:300], "time": Y[:300]}  # This time goes up and down.
    make_frame = pytest.importorskip(library).DataFrame
    frame, clean = make_frame(counters | channels), make_frame(channels)
    left_out = r"\(Unnamed: 0, Time \(s\), day\)"
    with pytest.warns(vicinal.TimeColumnWarning, match=left_out):
        scan = vicinal.pairwise(frame)
    assert scan.channels == ["x", "time"]
    np.testing.assert_array_equal(scan.estimates, vicinal.pairwise(clean).estimates)
    with pytest.warns(vicinal.TimeColumnWarning, match=left_out):
        assert vicinal.total_correlation(frame) == vicinal.total_correlation(clean)
    with pytest.warns(vicinal.TimeColumnWarning), pytest.raises(ValueError, match="backwards"):
        vicinal.pairwise(frame[::-1])
    with pytest.warns(vicinal.TimeColumnWarning, match=r"\(Time \(s\), day\)"):
        network = vicinal.infer_network(frame, sources="Unnamed: 0", targets=3, max_lag=1)
    assert network.channels == ["Unnamed: 0", "x", "time"]


def test_an_outlier_that_float32_cannot_hold():
    with pytest.raises(ValueError, match=r"x, chunk 0, row 17, .* float32 cannot hold"):
        vicinal.mutual_information(with_outlier(9.97e36), Y > 0, discrete="y", precision="float32")


def test_an_entropy_names_the_callers_cell_beside_gaps_and_classes():
    table = np.column_stack([Y > 0, NOISE, with_outlier(-9999)])
    table[:5, 1] = np.nan
    for discrete, columns in (("x", 0), slice(3)), (None, slice(1, 3)):
        place = f"row 17, column {2 if discrete else 1} is -9999"
        with pytest.warns(vicinal.OutlierWarning, match=place):
            vicinal.entropy(table[:, columns], discrete=discrete, missing="drop")


def test_times_are_checked_in_every_chunk():
    forward = pd.DataFrame(X, pd.date_range("2020", periods=len(X)))
    backward = pd.DataFrame(Y, forward.index[::-1])
    with ThreadPoolExecutor(2) as pool:
        for source, target in ([forward, backward], NOISE), ([X, NOISE], backward):
            for executor in None, pool:
                with pytest.raises(ValueError, match=r"the time (runs backwards|is out of order)"):
                    vicinal.transfer_entropy(source, target, executor=executor)
            assert len(vicinal.transfer_entropy(source, target, as_given=True)) == 2
        assert len(vicinal.transfer_entropy([forward, forward], NOISE, executor=pool)) == 2


def test_a_euclidean_distance_that_underflows():
    points = np.float32([[0, 0], [3e-25, 4e-25]])
    with pytest.raises(ValueError, match=r"row 0 .* underflows.*float64"):
        vicinal.knn(points, 1, metric="euclidean")
    distances, _ = vicinal.knn(points, 1, metric="euclidean", precision="float64")
    np.testing.assert_allclose(distances, 5e-25, rtol=1e-6)


def test_a_test_does_not_excuse_an_estimate_of_few_of_the_points():
    draw = np.random.default_rng(1)
    data = np.c_[draw.integers(700, size=1000), draw.normal(size=1000)]
    for surrogates in (0, 19, "auto"):
        with pytest.raises(ValueError, match="alone in their class"):
            vicinal.pairwise(data, discrete=0, surrogates=surrogates)
    with pytest.raises(ValueError, match="alone in their class"):
        vicinal.time_course(data.reshape(20, 50, 2), window=25, discrete=0, surrogates=99)
    with pytest.warns(vicinal.LonePointsWarning):
        vicinal.infer_network(data, discrete=0, max_lag=1)
