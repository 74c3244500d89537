"""Time courses and contrasts agree with their definitions, and find what is there."""

from functools import partial

import numpy as np
import plain_studies as plain
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter

import vicinal

pytestmark = pytest.mark.filterwarnings("ignore::vicinal.FewSurrogatesWarning")

EXACT = {"noise": 0}


def epochs(trials, samples, coupling=0.8, delay=1, seed=0, channels=3):
    """Channel 0 drives channel 1, by a coupling that may depend on the time."""
    data = np.random.default_rng(seed).standard_normal((trials, samples, channels))
    data[:, delay:, 1] += np.broadcast_to(coupling, samples)[delay:] * data[:, :-delay, 0]
    return data


# ---- Time courses ----


@pytest.mark.parametrize(
    ("options", "links", "skipped"),
    [
        (
            {"links": [(0, 1), (2, 1), (1, 0)], "delays": [1, 2]},
            [plain.te(source, target, (1, 2)) for source, target in [(0, 1), (2, 1), (1, 0)]],
            2,
        ),
        (
            {"conditional": 2, "instantaneous": True, "theiler": 1},
            [plain.te(i, 1 - i, given=[(2, 0), (2, 1), (i, 0)]) for i in (0, 1)],
            1,
        ),
        (
            {"measure": "mi", "delays": 0},
            [([[(i, 0)]], [(j, 0)]) for i, j in [(0, 1), (0, 2), (1, 2)]],
            0,
        ),
        ({"measure": "ais", "history": 2, "links": [1]}, [([[(1, 1), (1, 2)]], [(1, 0)])], 2),
    ],
)
def test_a_time_course_agrees_with_its_definition(options, links, skipped):
    data = epochs(4, 40, coupling=2 * (np.arange(40) > 12))
    starts = range(skipped, 31, 7)
    values, p_values = plain.time_course(data, links, starts, 10, theiler=options.get("theiler", 0))
    for correction, expected in p_values.items():
        found = vicinal.time_course(
            data, window=10, hop=7, correction=correction, **options, **EXACT
        )
        assert_allclose(found.p_values, expected)
        assert_array_equal(found.significant, expected <= 0.05)
    assert (found.arrangements, found.exhaustive) == (24, True)
    assert_array_equal(found.times, np.array(starts) + 4.5)
    assert_allclose(found.estimates, values[0], atol=1e-12)
    assert_allclose(found.null_means, values.mean(axis=0), atol=1e-12)
    assert_allclose(
        [found.null_lows, found.null_highs], np.sort(values, axis=0)[[1, -2]], atol=1e-12
    )
    assert_allclose(found.uncorrected_p_values, p_values[None])


def test_a_known_time_course_is_recovered():
    coupling = 1.5 * np.exp(-0.5 * ((np.arange(63) - 32) / 7) ** 2)
    data = epochs(300, 63, coupling, delay=2, channels=2)
    found = vicinal.time_course(data, window=4, delays=[1, 2, 3], surrogates=39)
    truth = [0.5 * np.log1p(coupling[start : start + 4] ** 2).mean() for start in found.starts]
    assert_allclose(found.estimates[0], truth, atol=0.07)
    (cluster,) = found.clusters
    assert (cluster.source, cluster.target, cluster.p_value) == (0, 1, 1 / 40)
    assert 11 <= cluster.start <= 23
    assert 41 <= cluster.end <= 54
    assert_array_equal(np.flatnonzero(found.significant[0]), range(cluster.first, cluster.last + 1))
    assert set(found.best_delays[0, np.array(truth) > 0.1]) == {2}


def test_every_window_and_link_has_the_same_order_of_trials():
    """Windows and sources that hold the same values must then have the same surrogates."""
    half = epochs(8, 13, channels=2)
    data = np.concatenate([half, half], axis=1)[..., [0, 1, 0]]
    data[..., 2] = np.roll(data[..., 0], 13, axis=1)
    data[3, [5, 18], 1] = np.nan
    data[0, 12::13, 2] += [9, -9]  # No window reads this, and the channel is no copy any more.
    options = {"missing": "drop", "as_given": True, "normalise": False, **EXACT}
    found = vicinal.time_course(data, window=11, hop=13, links=[(0, 1), (2, 1)], **options)
    assert not found.exhaustive
    assert found.null_means.shape == (2, 2)
    assert len(set(found.null_means.flat)) == 1


def test_gaps_leave_out_their_points_alone():
    data = epochs(6, 31)
    data[2, :, 0] = data[4, 7, 1] = data[:, 20:, 2] = np.nan
    with pytest.warns(vicinal.FewPointsWarning):
        found = vicinal.time_course(
            data, window=10, links=[(0, 1), (2, 1)], missing="drop", **EXACT
        )
    points = np.concatenate(plain.lagged(*plain.scaled(data), [(0, 1), (1, 0), (1, 1)], 1, 11))
    whole = points[~np.isnan(points).any(axis=1)]
    assert found.estimates[0, 0] == pytest.approx(plain.oracle.information(*whole.T))
    assert_array_equal(np.isnan(found.p_values), [[False] * 3, [False, False, True]])


@pytest.mark.parametrize("difference", ["offset", "slope", "gain", "response"])
def test_what_a_trials_channels_share_is_no_link(difference):
    random = np.random.default_rng(1)
    data, shared = epochs(60, 41, 0.7 * (np.arange(41) > 20)), random.standard_normal((60, 1, 1))
    response = 4 * np.isin(np.arange(41)[:, None] - [0, 1, 0], [2, 5, 9, 11, 15, 18])
    data = {
        "offset": data + 2 * shared,
        "slope": data + shared * np.linspace(-4, 4, 41)[:, None],
        "gain": data * np.exp(shared),
        "response": data + (1 + 0.7 * shared) * response,
    }[difference]
    course = partial(vicinal.time_course, data, window=10, links=[(0, 1), (2, 1)], surrogates=99)
    assert course(as_given=True, history=1).significant[1].any()
    with pytest.warns(vicinal.NonstationaryDataWarning, match="taken out of each trial"):
        found = course()
    assert found.significant.tolist() == [[False, False, True, True], [False] * 4]
    assert_allclose(found.estimates[0, 2:], 0.5 * np.log(1.49), atol=0.07)


def test_a_long_memory_is_not_taken_for_offsets():
    noise = np.random.default_rng(0).standard_normal((2, 100 * 200, 12))
    data = noise[0] + 0.1 * lfilter([1], [1, -0.93], noise[1], axis=0)
    found = vicinal.time_course(data, trials=100, window=2, hop=200, links=[(0, 1)], surrogates=19)
    assert not found.warnings


def test_counts_whose_trials_differ_alike_are_untested():
    random = np.random.default_rng(1)
    counts = random.poisson(random.uniform(0.2, 3, (30, 1, 1)), (30, 41, 2))
    with pytest.warns(vicinal.ImperfectConditioningWarning, match="untested"):
        found = vicinal.time_course(counts, window=20, surrogates=19)
    assert found.untested == found.links
    assert np.isfinite(found.estimates).all()


# ---- Histories ----

RHYTHM = [1, -1.84, 0.9]  # a cycle of 25 samples


def driven(trials, samples, weights=RHYTHM, seed=0):
    """Two signals of that filter and of deviation 1, of which channel 0 drives channel 1."""
    noise = np.random.default_rng(seed).standard_normal((2, trials, samples + 200))
    source = lfilter([1], weights, noise[0])
    source /= source.std()
    target = lfilter([1], weights, noise[1] + np.roll(source, 1, axis=1))
    return np.stack([source, target / target.std()], axis=2)[:, 200:]


@pytest.mark.parametrize("weights", [RHYTHM, [1, -0.95]])
def test_a_link_between_slow_signals_has_one_direction(weights):
    data = driven(80, 60, weights)
    course = vicinal.time_course(data, window=10, surrogates=39)
    of_group = vicinal.group_links(np.split(data, 10))
    assert course.significant.any(axis=1).tolist() == of_group.significant.tolist() == [True, False]
    assert course.histories[1] == of_group.histories[1] == len(weights) - 1
    assert course.options["history"] is None
    assert not course.warnings


def test_a_history_that_is_given_is_obeyed():
    data = driven(40, 60)
    found = vicinal.time_course(data, window=59, history=1, surrogates=19)
    assert (found.histories.tolist(), found.options["history"]) == ([1, 1], 1)
    source, target = np.concatenate(data).T
    assert found.estimates[1, 0] == vicinal.transfer_entropy(target, source, trials=40) > 0.05


def test_a_chosen_history_gives_the_true_transfer_entropy():
    """The source is white, so its part of the target's innovation is known."""
    data = epochs(50, 300, coupling=1, channels=2)
    data[..., 1] = lfilter([1], RHYTHM, data[..., 1])
    data[np.random.default_rng(0).random(data.shape) < 0.01] = np.nan
    found = vicinal.time_course(data[:, 200:], window=99, surrogates=19, missing="drop")
    assert found.histories.tolist() == [2, 1]
    assert_allclose(found.estimates[:, 0], [0.5 * np.log(2), 0], atol=0.05)


def test_gaps_and_unequal_trials_do_not_lengthen_a_history():
    random = np.random.default_rng(0)
    data = driven(40, 60)
    data[random.random(data.shape) < 0.1] = np.nan
    trials = [trial[: random.integers(30, 60)] for trial in data]
    found = vicinal.time_course(trials, window=25, surrogates=19, links=[(1, 0)], missing="drop")
    assert found.histories.tolist() == [2]


def test_a_history_of_classes_leaves_their_table_filled():
    classes = np.digitize(driven(40, 60, [1, -1.46, 0.81]), [-0.5, 0.5])
    for window, history in (5, 2), (25, 4):
        found = vicinal.time_course(classes, window=window, discrete=[0, 1], surrogates=39)
        assert found.histories[0] == history
        assert found.significant[0].any()


def test_a_short_memory_and_a_response_keep_a_history_of_one():
    data = lfilter([1], [1, -0.5], epochs(30, 60, 0), axis=1) + 5 * np.sin(np.arange(60))[:, None]
    course = partial(vicinal.time_course, data, window=20, surrogates=19)
    assert course().histories.tolist() == [1] * 6
    assert_array_equal(course().estimates, course(history=1).estimates)


def test_the_windows_and_the_other_links_do_not_depend_on_a_history():
    data = np.concatenate([driven(20, 61), epochs(20, 61)], axis=2)
    course = partial(vicinal.time_course, data, window=1, hop=10, surrogates=19)
    found, alone = course(links=[(1, 0), (2, 3)]), course(links=[(2, 3)])
    assert found.histories.tolist() == [2, 1]
    assert_array_equal(found.starts, alone.starts)
    assert_array_equal(found.estimates[1], alone.estimates[0])
    assert np.flatnonzero(np.isnan(found.p_values[0])).tolist() == [0]


def test_the_history_does_not_depend_on_the_sides():
    trials = np.concatenate([driven(6, 60), epochs(6, 60, channels=2)])
    mixed = trials[np.random.default_rng(0).permutation(12)]
    for compare in vicinal.compare_conditions, vicinal.compare_groups:
        first, second = (
            compare(list(data[:6]), list(data[6:]), surrogates=19, as_given=True)
            for data in (trials, mixed)
        )
        assert_array_equal(first.histories, second.histories)
        assert first.histories.min() > 1


@pytest.mark.parametrize("weights", [RHYTHM, [1, -0.95]])
def test_offsets_are_told_from_a_memory_and_leave_no_link_behind(weights):
    data = driven(200, 50, weights) + np.random.default_rng(1).normal(0, 4, (200, 1, 1))
    with pytest.warns(vicinal.NonstationaryDataWarning, match="2 of the 2 channels, such"):
        found = vicinal.time_course(data, window=24, surrogates=39)
    assert found.significant.any(axis=1).tolist() == [True, False]


# ---- Conditions ----


@pytest.mark.parametrize(
    ("in_a", "in_b", "options"),
    [
        (4, 4, {}),
        (6, 2, {"theiler": 2, "k": 3}),
        (6, 6, {"paired": True}),
        (5, 3, {"algorithm": 2}),
    ],
)
def test_conditions_agree_with_their_definition(in_a, in_b, options):
    a, b = epochs(in_a, 16, 2), epochs(in_b, 16, 0, seed=1)
    pairs = [(0, 1), (1, 2)]
    links = [plain.te(*pair, (1, 2)) for pair in pairs]
    estimates, differences, scores = plain.conditions(a, b, links, 2, **options)
    for correction in "max", "fdr":
        found = vicinal.compare_conditions(
            a, b, links=pairs, delays=[1, 2], correction=correction, **options, **EXACT
        )
        assert_allclose(found.p_values, plain.corrected(scores, correction))
    assert (found.arrangements, found.exhaustive) == (len(scores), True)
    assert_allclose([found.estimates_a, found.estimates_b], estimates, atol=1e-12)
    assert_allclose(found.differences, differences, atol=1e-12)


def test_a_difference_between_conditions_is_found():
    found = vicinal.compare_conditions(epochs(12, 40), epochs(9, 40, 0, seed=1), surrogates=99)
    assert [found.links[i] for i in np.flatnonzero(found.significant)] == [(0, 1)]
    assert found.matrix()[0, 1] == pytest.approx(0.5 * np.log(1.64), abs=0.08)


def resonant(trials, samples, seed):
    """Its storage is high, so the estimate's bias depends much on the number of points."""
    data = np.random.default_rng(seed).standard_normal((trials, samples + 100, 1))
    for t in range(2, samples + 100):
        data[:, t] += 1.2 * data[:, t - 1] - 0.8 * data[:, t - 2]
    return data[:, 100:]


@pytest.mark.parametrize(("in_a", "samples_of_a"), [(32, 25), (8, 100)])
def test_unequal_conditions_do_not_show_in_the_difference(in_a, samples_of_a):
    options = {"measure": "ais", "history": 5}
    raw, found = [], []
    for seed in range(30):
        a, b = resonant(in_a, samples_of_a, seed), resonant(8, 25, 100 + seed)
        found.append(vicinal.compare_conditions(a, b, surrogates=39, **options).differences[0])
        storage = [
            vicinal.active_information_storage(np.concatenate(side), history=5, trials=len(side))
            for side in (a, b)
        ]
        raw.append(storage[0] - storage[1])
    assert np.mean(raw) > 0.08
    assert abs(np.mean(found)) < 0.04


def test_classes_are_exchanged_with_their_trials():
    a, b = epochs(4, 40, 2), epochs(4, 40, 0, seed=1)
    for side in a, b:
        side[..., 1] = side[..., 1] > 0
    found = vicinal.compare_conditions(a, b, links=[(0, 1)], discrete=1, **EXACT)
    for side, estimate in (a, found.estimates_a), (b, found.estimates_b):
        source, target = np.concatenate(side).T[:2]
        alone = vicinal.transfer_entropy(source, target.astype(bool), trials=4, **EXACT)
        assert estimate[0] == pytest.approx(alone)
    assert found.p_values[0] == 2 / 70


def test_a_difference_among_classes_is_found_against_few_trials():
    for seed in range(3):
        a, b = epochs(60, 30, 1, seed=seed) > 0, epochs(10, 30, 0, seed=10 + seed) > 0
        assert vicinal.compare_conditions(a, b, discrete=[0, 1, 2], surrogates=39).significant[0]


# ---- Groups ----


def group(count, coupling, samples=60, seed=0):
    return [epochs(2, samples, coupling, seed=seed + i) for i in range(count)]


@pytest.mark.parametrize(("in_a", "in_b", "paired"), [(5, 3, False), (6, 6, True)])
def test_groups_agree_with_their_definition(in_a, in_b, paired):
    a, b = group(in_a, 1.5), group(in_b, 0, seed=10)
    found = vicinal.compare_groups(a, b, paired=paired, **EXACT)
    estimates = [
        np.array(
            [
                [plain.best(*plain.scaled(r), plain.te(*link), 1) for r in side]
                for link in found.links
            ]
        )
        for side in (a, b)
    ]
    assert_allclose(found.recordings_a, estimates[0], atol=1e-12)
    assert_allclose(found.recordings_b, estimates[1], atol=1e-12)
    assert_allclose(found.differences, estimates[0].mean(axis=1) - estimates[1].mean(axis=1))
    assert_allclose(
        found.p_values, plain.corrected(np.abs(plain.t_scores(*estimates, paired)), "max")
    )
    assert found.significant[0]


def test_a_longer_recording_is_estimated_in_stretches_as_long_as_the_shortest():
    a = [epochs(1, 151, seed=i)[0] for i in range(4)]
    b = [epochs(1, 61, seed=4 + i)[0] for i in range(4)]
    found = vicinal.compare_groups(a, b, links=[(0, 1)], **EXACT)
    (trials,) = plain.scaled(a[:1])
    stretches = [plain.best(trials, plain.te(0, 1), 1 + first, 61 + first) for first in (0, 45, 90)]
    assert found.recordings_a[0, 0] == pytest.approx(np.mean(stretches))


def test_a_recording_without_a_channel_is_left_out_of_its_links():
    a, b = group(5, 1.5), group(5, 0, seed=10)
    a[1][..., 0] = np.nan
    with pytest.warns(vicinal.MisleadingResultWarning):
        found = vicinal.compare_groups(a, b, links=[(0, 1), (2, 1)], missing="drop")
    assert np.argwhere(np.isnan(found.recordings_a)).tolist() == [[0, 1]]
    assert found.estimates_a[0] == pytest.approx(np.nanmean(found.recordings_a[0]))
    assert found.significant.tolist() == [True, False]


def test_a_group_has_the_links_that_exceed_each_recordings_null():
    found = vicinal.group_links(group(7, 1.5, 100), **EXACT)
    assert found.significant.tolist() == [True] + [False] * 5
    assert np.abs(found.estimates_b).max() < 0.05
    scores = plain.t_scores(found.recordings_a, found.recordings_b, paired=True)
    assert_allclose(found.p_values, plain.corrected(scores, "max"))


# ---- Links ----


def test_a_networks_links_keep_their_lags_and_conditions():
    def converging(seed):
        data = epochs(4, 120, 1, delay=2, seed=seed)
        data[:, 1:, 1] += data[:, :-1, 2]
        return data

    network = vicinal.infer_network(converging(0)[..., ::-1], max_lag=2, names="zyx")
    past = [(1, lag) for lag in network.targets["y"].past]
    a, b = converging(1)[:, :20], converging(2)[:, :20]
    found = vicinal.compare_conditions(a, b, links=network, names="xyz", **EXACT)
    assert sorted(found.links) == [("x", "y"), ("z", "y")]
    columns = {"x": (0, 2), "z": (2, 1)}
    links = [
        ([[columns[source]]], [(1, 0)], [*past, columns["x" if source == "z" else "z"]])
        for source, _ in found.links
    ]
    start = max(2, *network.targets["y"].past, 0)
    assert_allclose(found.differences, plain.conditions(a, b, links, start)[1], atol=1e-12)
