"""What networks and scans say of each pair: confounds, gaps, directions and untested pairs."""

import pickle
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.patches import ArrowStyle, FancyArrowPatch
from support import NAMES, assert_same, chain

import vicinal

FRAME = pd.DataFrame(chain(300), columns=NAMES)
ANALYSES = {
    "fitted": partial(vicinal.infer_network, max_lag=2),
    "idtxl": partial(vicinal.infer_network, procedure="idtxl", max_lag=2, surrogates=99),
    "scan": partial(vicinal.pairwise, delays=[1, 2], surrogates=299),
    "auto": partial(vicinal.pairwise, delays=[1, 2], surrogates="auto"),
}
each_analysis = pytest.mark.parametrize("analyse", ANALYSES.values(), ids=ANALYSES)


def linked(result):
    return [[result.channels[i] for i in pair] for pair in np.argwhere(result.adjacency)]


def noise(samples, channels, seed=0):
    return np.random.default_rng(seed).standard_normal((samples, channels))


def autoregressive(samples, channels, weight):
    series = noise(samples, channels, 1)
    for t in range(1, samples):
        series[t] += weight * series[t - 1]
    return series


# ---- Confounds ----


@each_analysis
def test_a_confound_removes_the_link_that_it_makes(analyse):
    frame = pd.DataFrame(noise(400, 4), columns=["a", "b", "c", "motion"])
    frame["a"] += 3 * frame.motion
    frame["b"] += 3 * frame.motion.shift(1, fill_value=0)
    frame["c"] += 2 * np.roll(frame.a - 3 * frame.motion, 2)
    assert ["a", "b"] in linked(analyse(frame, sources=list("abc"), targets=list("abc")))
    result = analyse(frame, conditional="motion")
    assert linked(result) == [["a", "c"]]
    assert np.isnan([*result.p_values[3], *result.p_values[:, 3]]).all()
    assert (result.options["conditional"], result.untested) == ([3], [])


@each_analysis
def test_one_signal_on_two_sensors_is_no_link_given_lag_0(analyse):
    signal = autoregressive(400, 1, 0.8)
    sensors = noise(400, 3) * [0.02, 1, 1] + signal * [1, 1, 0]
    sensors[2:, 2] += sensors[:-2, 0]
    assert analyse(sensors, sources=0).adjacency[0].tolist() == [False, True, True]
    assert analyse(sensors, sources=0, instantaneous=True).adjacency[0].tolist() == [0, 0, 1]


def test_a_scan_given_confounds_is_a_conditional_transfer_entropy():
    scan = vicinal.pairwise(FRAME, delays=2, conditional="Cz", instantaneous=True)
    given = [vicinal.Condition(FRAME.Cz, history=3, delay=0), vicinal.Condition(FRAME.Fz, delay=0)]
    assert scan.estimates[0, 2, 0] == vicinal.transfer_entropy(FRAME.Fz, FRAME.Pz, given, delay=2)


@each_analysis
@pytest.mark.parametrize(
    ("rows", "arguments", "message"),
    [
        (300, {"conditional": "Xz"}, "no channel is named 'Xz'"),
        (300, {"conditional": 4}, "confound 4 is no channel"),
        (300, {"conditional": ["Oz", 3]}, "channel Oz is listed twice among the confounds"),
        (300, {"conditional": "Oz", "targets": "Oz"}, "Oz is both a confound and a target"),
        (300, {"conditional": "Oz", "sources": [0, 3]}, "Oz is both a confound and a source"),
        (300, {"conditional": NAMES[1:]}, "leave 1 of the 4 channels"),
        (30, {"conditional": NAMES[2:]}, "too few points for the conditions.* 6 columns"),
        (300, {"targets": [1, 1]}, "twice among the targets"),
        (300, {"sources": []}, "empty"),
    ],
)
def test_a_bad_role_is_refused_before_any_work(analyse, rows, arguments, message):
    with pytest.raises(ValueError, match=message):
        analyse(FRAME[:rows], progress=pytest.fail, **arguments)


def test_lag_0_cannot_be_both_given_and_tested():
    with pytest.raises(ValueError, match=r"instantaneous .* min_lag cannot be 0"):
        vicinal.infer_network(FRAME, min_lag=0, instantaneous=True)
    with pytest.raises(ValueError, match=r"instantaneous .* a delay cannot be 0"):
        vicinal.pairwise(FRAME, delays=[1, 0], instantaneous=True)


@each_analysis
def test_roles_hold_in_checkpoints_executors_and_files(analyse, tmp_path):
    roles = {"conditional": "Oz", "instantaneous": True, "targets": [2, 1], "sources": [0, 1]}
    expected = analyse(FRAME, **roles)
    with ThreadPoolExecutor(2) as pool:
        assert analyse(FRAME, executor=pool, checkpoint=tmp_path / "state", **roles) == expected
    assert analyse(FRAME, checkpoint=tmp_path / "state", **roles) == expected
    assert vicinal.last_report().launches == 0
    changes = {"conditional": None, "instantaneous": False, "targets": [1, 2], "sources": 0}
    for name, value in changes.items():
        with pytest.raises(vicinal.CheckpointError, match=f"other confounds|{name}"):
            analyse(FRAME, checkpoint=tmp_path / "state", **{**roles, name: value})
    expected.save(tmp_path / "saved.json")
    assert vicinal.load(tmp_path / "saved.json") == expected


def test_a_shared_driver_is_warned_of_until_it_is_given():
    driver = autoregressive(300, 1, 0.5)
    recording = np.column_stack([noise(300, 6) + 2 * driver * [1, -1, 1, -1, 1, -1], driver])
    standardised = np.corrcoef(recording.T)
    share = round(100 * np.linalg.eigvalsh(standardised)[-1] / 7)
    with pytest.warns(vicinal.SharedDriverWarning, match=f"{share}% of the variance of the 7"):
        network = vicinal.infer_network(recording, max_lag=1, targets=0)
    assert "shared_driver" in network.warnings
    assert not vicinal.infer_network(recording, max_lag=1, targets=0, conditional=6).warnings


# ---- The values of all pairs ----


@pytest.mark.parametrize("procedure", ["fitted", "idtxl"])
def test_a_network_has_values_for_every_pair(procedure):
    network = ANALYSES[procedure](FRAME)
    others = ~np.eye(4, dtype=bool)
    assert linked(network) == [["Fz", "Cz"], ["Cz", "Pz"]]
    for values in network.p_values, network.strengths:
        assert (np.isfinite(values) == others).all()
    unlinked = others & ~network.adjacency
    assert network.strengths[network.adjacency].min() > network.strengths[unlinked].max() >= 0
    assert network.p_values[network.adjacency].max() < network.p_values[unlinked].min()
    link = pickle.loads(pickle.dumps(network.links[0]))
    assert link == ("Fz", "Cz", (2,), network.strengths[0, 1], network.p_values[0, 1])
    assert (link.statistic, link.directed) == (network.links[0].statistic, True)


def test_a_link_names_its_statistic():
    recording = noise(1000, 4)
    recording[1:, 1] += 0.17 * recording[:-1, 0]
    recording[1:, 3] *= np.exp(0.25 * np.tanh(recording[:-1, 2]))
    network = vicinal.infer_network(recording, max_lag=1)
    found = [(*link[:2], link.statistic) for link in network.links]
    assert found == [(0, 1, "monotone"), (2, 3, "variance")]
    assert network.to_pandas().statistic.tolist() == ["monotone", "variance"]
    assert network.to_networkx().edges[2, 3]["statistic"] == "variance"


@each_analysis
def test_a_pair_without_a_valid_test_is_untested_and_no_link(analyse, tmp_path):
    recording = noise(500, 4)
    recording[:, :2] = recording[:, :2].cumsum(axis=0)
    recording[:, 1] += 3 * np.roll(recording[:, 0], 1)
    recording[1:, 3] += recording[:-1, 2]
    with pytest.warns(vicinal.NonstationaryDataWarning):
        result = analyse(recording, measure="mi")
    assert {(0, 1), (1, 0)} <= set(result.untested)
    assert np.isnan(result.p_values[tuple(zip(*result.untested, strict=True))]).all()
    assert linked(result) == [[2, 3]]
    assert f"{len(result.untested)} pairs untested" in repr(result)
    result.save(tmp_path / "saved.json")
    assert vicinal.load(tmp_path / "saved.json").untested == result.untested


# ---- Lag 0 ----

AT_ONCE = pd.DataFrame(noise(300, 3) + noise(300, 1, seed=5) * [1, 0, 1], columns=list("abc"))


@pytest.mark.parametrize("surrogates", [99, "auto"])
def test_a_scan_of_delay_0_has_one_test_for_each_pair(surrogates):
    scan = vicinal.pairwise(
        AT_ONCE.round(1), measure="mi", delays=0, surrogates=surrogates, correction="bonferroni"
    )
    for matrix in scan.estimates[:, :, 0], scan.p_values, scan.adjacency:
        assert_same(matrix, matrix.T)
    assert linked(scan) == [["a", "c"], ["c", "a"]]  # 0.01 passes over 3 tests, and not over 6
    table = scan.to_pandas()
    assert (table.source + table.target).tolist() == ["ab", "ac", "bc"]
    assert "1 pair significant" in repr(scan)
    assert scan.plot("delays").get_legend_handles_labels()[1][0] == "a \N{EN DASH} c"
    pyplot.close("all")


def test_a_network_has_one_undirected_link_at_lag_0(tmp_path):
    network = vicinal.infer_network(AT_ONCE, measure="mi", min_lag=0, max_lag=0)
    assert [(*link[:3], link.directed) for link in network.links] == [("a", "c", (0,), False)]
    for matrix in network.p_values, network.strengths, network.adjacency:
        assert_same(matrix, matrix.T)
    assert "a -- c at lag 0" in repr(network)
    assert not network.to_networkx().is_directed()
    network.save(tmp_path / "saved.json")
    assert repr(vicinal.load(tmp_path / "saved.json")) == repr(network)

    lagged = AT_ONCE.assign(b=AT_ONCE.b + 2 * np.roll(AT_ONCE.a, 1))
    mixed = vicinal.infer_network(lagged, measure="mi", min_lag=0, max_lag=1)
    assert mixed.to_pandas()[["source", "target", "directed"]].to_numpy().tolist() == [
        ["a", "b", True],
        ["a", "c", False],
    ]
    arrows = [patch for patch in mixed.plot().patches if isinstance(patch, FancyArrowPatch)]
    assert [type(arrow.get_arrowstyle()) for arrow in arrows] == [
        ArrowStyle.CurveFilledB,
        ArrowStyle.Curve,
    ]
    pyplot.close("all")


# ---- Scans ----


def test_sources_and_targets_select_pairs_of_the_whole_scan():
    whole = vicinal.pairwise(FRAME, delays=[1, 2], surrogates=39, correction=None)
    part = vicinal.pairwise(
        FRAME, delays=[1, 2], surrogates=39, correction=None, sources=[1, 0], targets=["Pz", "Cz"]
    )
    chosen = np.ix_([0, 1], [1, 2])
    assert_same(part.estimates[chosen], whole.estimates[chosen])
    assert_same(part.p_values[chosen], whole.p_values[chosen])
    assert (len(part.to_pandas()), np.isfinite(part.p_values).sum()) == (3, 3)
    assert (part.pasts["Fz"], part.pasts["Pz"]) == ((), (1,))


@pytest.mark.parametrize("surrogates", [0, 199, "auto"])
def test_each_pair_of_a_scan_keeps_its_own_whole_points(surrogates):
    gapped = FRAME.copy()
    gapped.loc[100:, "Pz"] = gapped.loc[:200, "Oz"] = np.nan
    with pytest.warns(vicinal.FewPointsWarning):
        scan = vicinal.pairwise(gapped, delays=2, missing="drop", surrogates=surrogates)
    assert scan.untested == [("Pz", "Oz"), ("Oz", "Pz")]
    assert np.isnan(scan.estimates[2, 3, 0])
    for source, target in (0, 1), (2, 1), (0, 3):
        pair = gapped[NAMES[source]], gapped[NAMES[target]]
        expected = vicinal.transfer_entropy(*pair, delay=2, missing="drop")
        assert scan.estimates[source, target, 0] == expected
    assert not surrogates or linked(scan) == [["Fz", "Cz"]]


def test_a_target_with_too_few_points_for_an_embedding_refuses_no_other():
    gapped = FRAME.assign(Oz=FRAME.Oz.where(FRAME.index < 3))
    with pytest.warns(vicinal.FewPointsWarning):
        scan = vicinal.pairwise(gapped, history="auto", max_history=2, max_step=1, missing="drop")
    assert (len(scan.untested), np.isfinite(scan.estimates).sum()) == (6, 6)


def test_a_short_series_has_enough_surrogates_for_the_correction():
    recording = autoregressive(250, 6, 0.5)
    recording[1:, 1] += 4 * recording[:-1, 0]
    with pytest.warns(vicinal.FewSurrogatesWarning) as caught:
        vicinal.pairwise(recording, surrogates=99)
    advised = int(re.search(r"at least (\d+)", str(caught[0].message))[1])
    for surrogates in advised, 1000, 2000:
        assert linked(vicinal.pairwise(recording, surrogates=surrogates)) == [[0, 1]]


def test_no_number_of_surrogates_is_advised_where_the_trials_run_out():
    recording = autoregressive(240, 8, 0.5).reshape(6, 40, 8)
    recording[:, 1:, 1] += 4 * recording[:, :-1, 0]
    with pytest.warns(vicinal.FewSurrogatesWarning, match="only 720 distinct.* auto"):
        vicinal.pairwise(recording, surrogates=99, sources=0, alpha=0.01, correction="fdr_by")
    assert linked(vicinal.pairwise(recording, surrogates="auto", sources=0, alpha=0.01)) == [[0, 1]]


def test_fitted_nulls_are_fine_enough_for_many_pairs_and_leave_the_estimates_alone():
    recording = noise(400, 30)
    recording[3:, 7] += 0.35 * recording[:-3, 20]
    scan = vicinal.pairwise(recording, delays=range(1, 4), surrogates="auto")
    assert (linked(scan), scan.best_delays[20, 7]) == ([[20, 7]], 3)
    assert scan.options["surrogates"] == "auto"
    assert_same(scan.estimates, vicinal.pairwise(recording, delays=range(1, 4)).estimates)
    assert 0.01 < np.mean(scan.p_values[np.isfinite(scan.p_values)] <= 0.05) < 0.07
