"""The fitted procedure: each statistic against a plain one, and what it finds and does not."""

import numpy as np
import pytest
from scipy import signal, special, stats

import vicinal

# The share of the level that each has beside one given column, and its feature and response.
STATISTICS = [
    ("monotone", 0.3, "value", "location"),
    ("interaction", 0.1, "modulated", "location"),
    ("variance", 0.12, "slope", "spread"),
    ("variance", 0.08, "bend", "spread"),
    ("smooth", 0.16, "bend", "location"),
    ("smooth", 0.04, "wave", "location"),
]


def noise(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


def remembering(series, *weights):
    return signal.lfilter([1], [1, *(-weight for weight in weights)], series, axis=0)


def late(series, lag):
    return np.roll(series, lag, axis=0)


def links_of(network):
    return {(link.source, link.target) for link in network.links}


def plain_residual_test(source, target):
    """Return the least p-value for its share, its statistic and its strength, at lag 1."""
    rank = (2 * stats.rankdata(source) - 1) / len(source) - 1
    features = {"value": source, "slope": rank, "bend": rank**2, "wave": 5 * rank**3 - 3 * rank}
    features["modulated"] = (source - source.mean()) * (target - target.mean())
    past, rows = target[:-1], len(target) - 1
    given = np.c_[np.ones(rows), past, np.arange(rows)]

    def residual(values):
        return values - given @ np.linalg.lstsq(given, values, rcond=None)[0]

    scores = special.ndtri((stats.rankdata(residual(target[1:])) - 0.5) / rows)
    responses = {
        "location": residual(scores),
        "spread": residual(abs(scores)),
    }
    found = []
    for name, share, feature, response in STATISTICS:
        x, y = residual(features[feature][:-1]), responses[response]
        variance = max(np.var(x * y), np.var(x) * np.var(y))
        score = np.mean(x * y) * np.sqrt((rows - given.shape[1]) / variance)
        strength = -np.log(1 - np.corrcoef(x, y)[0, 1] ** 2) / 2
        found.append((2 * stats.norm.sf(abs(score)) / share, name, strength))
    return min(found)


COUPLINGS = {
    "monotone": lambda x, past, own: 0.3 * x + own,
    "smooth": lambda x, past, own: 0.45 * np.cos(1.5 * x) + own,
    "smooth wave": lambda x, past, own: 0.5 * np.cos(3 * np.pi * special.ndtr(x)) + own,
    "variance": lambda x, past, own: np.exp(0.4 * np.tanh(x)) * own,
    "variance bend": lambda x, past, own: np.exp(0.35 * np.cos(1.5 * x)) * own,
    "interaction": lambda x, past, own: 0.3 * x * np.tanh(past) + own,
}


@pytest.mark.parametrize("name", COUPLINGS)
def test_a_residual_statistic_is_the_plain_one(name):
    source, target = noise(3, 2, 1000)
    for t in range(1, len(target)):
        target[t] = 0.3 * target[t - 1] + COUPLINGS[name](source[t - 1], target[t - 1], target[t])
    (link,) = vicinal.infer_network(np.c_[source, target], targets=[1], max_lag=1).links
    p_value, statistic, strength = plain_residual_test(source, target)
    assert link.statistic == statistic == name.split()[0]
    assert np.log(link.p_value) == pytest.approx(np.log(p_value), rel=0.002)
    assert link.estimate == pytest.approx(strength, rel=0.002)


def test_kraskovs_p_value_is_that_of_a_curve_fitted_to_shifts():
    """The surrogates are others, so the two agree only as closely as 1,000 of them can."""
    source, own = noise(0, 2, 1000)
    target = np.floor(3 * special.ndtr(0.2 * source + own))
    options = {"k": 10, "discrete": [1]}
    network = vicinal.infer_network(
        np.c_[late(source, -1), target], targets=[1], measure="mi", max_lag=1, **options
    )
    test = vicinal.permutation_test(
        source[1:], target[1:], surrogates=900, scheme="shift", k=10, discrete="y"
    )
    null = stats.pearson3(stats.skew(test.null_values), *stats.norm.fit(test.null_values))
    assert 1e-4 < null.sf(test.estimate) < 0.05
    assert np.log(network.p_values[0, 1]) == pytest.approx(np.log(null.sf(test.estimate)), rel=0.2)


def test_kraskovs_estimate_finds_what_no_residual_statistic_sees():
    source, own = noise(1, 2, 600)
    target = np.cos(6 * np.pi * special.ndtr(late(source, 2))) + 0.3 * own
    (link,) = vicinal.infer_network(np.c_[source, target], max_lag=2).links
    assert (link.source, link.lags, link.statistic) == (0, (2,), "kraskov")


def test_weak_links_of_each_shape_are_found_at_their_lags():
    x = remembering(noise(2, 1000, 7), 0.4)
    x[:, 1] += 0.2 * late(x[:, 0], 3)
    x[:, 3] += 0.4 * np.cos(1.5 * late(x[:, 2], 1))
    x[:, 5] *= np.exp(0.3 * np.tanh(late(x[:, 4], 2)))
    network = vicinal.infer_network(x, max_lag=3, alpha=0.01)
    found = {(link.source, link.target, link.lags) for link in network.links}
    assert found == {(0, 1, (3,)), (2, 3, (1,)), (4, 5, (2,))}


@pytest.mark.filterwarnings("ignore::vicinal.ImperfectConditioningWarning")
def test_nearly_deterministic_chaos_has_its_links_and_none_backwards():
    x = 0.01 * noise(0, 700, 3)
    for t in range(2, len(x)):
        drive = x[t - 1] + 0.2 * np.r_[0, x[t - 2, :2] - x[t - 1, 1:]]
        x[t] += np.clip(1.4 - drive**2 + 0.3 * x[t - 2], -1.8, 1.8)
    assert links_of(vicinal.infer_network(x[100:], max_lag=3)) == {(0, 1), (1, 2)}


TIMES = np.arange(600)[:, None]
UNLINKED = {
    "memory": lambda x: (remembering(x, 0.5), {}),
    "rhythm": lambda x: (remembering(x, 1.9, -0.92), {}),
    "heavy tails": lambda x: (x**3, {}),
    "hum": lambda x: (x + np.sin(0.63 * TIMES + np.arange(6)), {}),
    "trend": lambda x: (x + TIMES / 300, {}),
    "mutual information": lambda x: (remembering(x, 0.9), {"measure": "mi"}),
    "evoked": lambda x: ((x + 3 * np.exp(-((TIMES % 30 - 12) ** 2) / 8)).reshape(20, 30, 6), {}),
    "few trials": lambda x: ((x + 2 * (TIMES % 150 // 6 == 4)).reshape(4, 150, 6), {}),
    "gaps": lambda x: (np.where(abs(x[::-1]) > 2, np.nan, x), {"missing": "drop"}),
    "rare classes": lambda x: (1.0 * (x > 1.6), {"discrete": range(6)}),
}


@pytest.mark.filterwarnings("ignore::vicinal.MisleadingResultWarning")
@pytest.mark.parametrize("kind", UNLINKED)
def test_channels_without_links_have_no_small_p_values(kind):
    """A valid test breaks one of these bounds for fewer than 1 in 50 seeds."""
    p_values = []
    for seed in range(2):
        data, options = UNLINKED[kind](noise(seed, 600, 6))
        network = vicinal.infer_network(data, max_lag=2, **options)
        p_values += list(network.p_values[~np.eye(6, dtype=bool)])
    assert np.nanmin(p_values) > 1e-4
    assert np.sum(np.less_equal(p_values, 0.05)) <= 7
    assert np.mean(np.isnan(p_values)) < 0.5


def test_what_a_smooth_source_owes_to_the_target_is_no_link_backwards():
    for seed in range(3):
        first, second = noise(seed, 2, 1000)
        driver = remembering(first, 1.8, -0.88)
        follower = remembering(late(driver / driver.std(), 1) + second, 0.8)
        assert vicinal.infer_network(np.c_[follower, driver], targets=[1]).p_values[0, 1] > 0.005


@pytest.mark.filterwarnings("ignore::vicinal.OutlierWarning")
@pytest.mark.parametrize("blur", [0, 0.01])
def test_spikes_have_no_links_backwards_nor_from_a_trend(blur):
    for seed in range(8, 12):
        rng = np.random.default_rng(seed)
        driver = rng.random(1000) < 0.2
        follower = rng.random(1000) < 0.05 + 0.6 * late(driver, 1)
        x = np.c_[driver, follower, np.arange(1000) / 200] + noise(seed, 1000, 3) * [blur, blur, 1]
        p_values = vicinal.infer_network(x, targets=[0, 1]).p_values
        assert p_values[0, 1] < 1e-10
        assert p_values[[1, 2, 2], [0, 0, 1]].min() > 0.001


@pytest.mark.filterwarnings("ignore::vicinal.LonePointsWarning")
def test_a_confound_of_three_classes_takes_only_its_own_links():
    label = np.random.default_rng(1).integers(3, size=1000)
    effect = np.array([0, 2, -1])[label]
    x = np.c_[noise(2, 1000, 3), label]
    x[:, 0] += late(effect, 1)
    x[:, 1] += 0.5 * late(x[:, 0], 2)
    x[:, 2] += late(effect, 3) ** 2
    assert (0, 2) in links_of(vicinal.infer_network(x[:, :3]))
    assert links_of(vicinal.infer_network(x, conditional=3, discrete=3)) == {(0, 1)}


@pytest.mark.parametrize(
    ("memory", "baseline", "gain"),
    [(0.4, 2, 0), (0.4, 0, 0.5), (0.9, 0, 0)],
    ids=["baselines", "gains", "slow"],
)
def test_what_the_channels_of_a_trial_share_is_no_link(memory, baseline, gain):
    for seed in range(3):
        x = noise(seed, 70, 30, 3)  # [samples, trials, channels]
        x[:, :, 1] += 0.8 * late(remembering(x[:, :, 0], memory), 2)
        of_trials = noise(10 + seed, 30, 1)
        x = remembering(x, memory)[30:] * np.exp(gain * of_trials) + baseline * of_trials
        p_values = vicinal.infer_network(x.swapaxes(0, 1)).p_values
        assert p_values[0, 1] < 1e-10
        assert p_values[[1, 2, 2, 0, 1], [0, 0, 1, 2, 2]].min() > 0.002


def test_a_strong_link_in_short_trials_with_baselines_is_not_found_backwards():
    for seed in range(2):
        x = noise(seed, 50, 150, 2)  # [samples, trials, channels]
        x[:, :, 1] += 0.9 * late(remembering(x[:, :, 0], 0.7), 2)
        x = remembering(x, 0.7)[30:] + 2 * noise(10 + seed, 150, 1)
        p_values = vicinal.infer_network(x.swapaxes(0, 1)).p_values
        assert p_values[0, 1] < 1e-10
        assert p_values[1, 0] > 0.01


def test_a_test_drops_only_the_points_that_it_touches():
    x = noise(4, 600, 8)
    x[:, 1] += 0.4 * late(x[:, 0], 2)
    x[np.random.default_rng(0).random(x.shape) < 0.08] = np.nan
    network = vicinal.infer_network(x, targets=[1, 2], missing="drop")
    assert links_of(network) == {(0, 1)}
    assert not network.untested


@pytest.mark.parametrize("multivariate", [True, False])
def test_a_channel_that_is_nearly_all_missing_is_untested_and_costs_no_other(multivariate):
    x = noise(5, 400, 4)
    x[:, 1] += 0.5 * late(x[:, 0], 1)
    x[20:, 3] = np.nan
    with pytest.warns(vicinal.FewPointsWarning, match="too few points"):
        network = vicinal.infer_network(x, max_lag=2, missing="drop", multivariate=multivariate)
    assert links_of(network) == {(0, 1)}
    assert set(map(tuple, network.untested)) == {p for i in range(3) for p in [(i, 3), (3, i)]}


def test_many_classes_do_not_hide_a_binary_link():
    for seed in range(4):
        rng = np.random.default_rng(seed)
        source = rng.integers(2, size=400)
        target = late(source, 1) ^ (rng.random(400) < 0.35)
        data = np.c_[source, target, rng.integers(24, size=400)]
        assert links_of(vicinal.infer_network(data, targets=[1], discrete=range(3))) == {(0, 1)}


def test_nothing_adds_to_a_source_that_determines_the_target():
    x = remembering(noise(6, 300, 3), 0.8)
    x[:, 2] += 3 * x[:, 0]
    x[1:, 1] = 2 * x[:-1, 0]
    assert links_of(vicinal.infer_network(x[1:], targets=[1], max_lag=1)) == {(0, 1)}
