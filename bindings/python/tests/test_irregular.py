"""Named axes, missing values, classes, ranks and k as a fraction."""

import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import signal, special, stats
from support import NAMES, PLAIN, QUICK, assert_same, chain, coupled

import vicinal

X, Y, Z = coupled(120)
mi, te, run_test = vicinal.mutual_information, vicinal.transfer_entropy, vicinal.permutation_test


def holed(values, share, seed):
    return np.where(np.random.default_rng(seed).random(np.shape(values)) < share, np.nan, values)


def brute_force(variables, discrete, k=4, theiler=0, trials=(120,)):
    """Local values of I(X;Y|Z) from all pairs of points. `discrete` has the places of columns."""
    points = np.column_stack(variables)
    roles = np.repeat(range(len(variables)), [each.shape[1] for each in variables])
    is_discrete = np.isin(range(len(roles)), discrete)
    times, trial = np.arange(len(points)), np.repeat(range(len(trials)), trials)
    kept = np.isfinite(points).all(axis=1)
    k = k if k >= 1 else max(1, int(k * kept.sum()))
    gaps = np.abs(points[:, None] - points)
    gaps[..., is_discrete] = np.where(gaps[..., is_discrete] > 0, np.inf, 0)

    def distances(*own):
        return gaps[..., np.isin(roles, own)].max(axis=2, initial=0)

    if is_discrete.all():
        xyz, xz, yz, z = (
            ((distances(*e) == 0) & kept).sum(1).clip(1) for e in [(0, 1, 2), (0, 2), (1, 2), (2,)]
        )
        return np.where(kept, np.log(xyz * z / (xz * yz)), np.nan)
    outside = (np.abs(times[:, None] - times) > theiler) | (trial[:, None] != trial)
    joint = np.where(outside & kept, distances(0, 1, 2), np.inf)
    own_k = np.minimum(k, np.isfinite(joint).sum(axis=1))
    kept &= own_k > 0
    radii = np.sort(joint, axis=1)[times, own_k - 1, None]
    xz, yz, z = (
        ((distances(*e) < radii) & outside & kept).sum(1) + 1 for e in [(0, 2), (1, 2), (2,)]
    )
    z = z if len(variables) == 3 else kept.sum()
    psi = special.digamma
    return np.where(kept, psi(own_k.clip(1)) + psi(z) - psi(xz) - psi(yz), np.nan)


def pairs_for(discrete):
    return [[("x", 0), ("y", 0), ("z", 0), ("z", 1)][place] for place in discrete]


@pytest.mark.filterwarnings("ignore::vicinal.LonePointsWarning")
@pytest.mark.parametrize(
    "discrete", [[], [0], [1], [0, 2], [1, 2, 3], [0, 1], [0, 1, 2, 3]], ids=str
)
@pytest.mark.parametrize("fineness", [0.3, 2], ids=["large", "small"])
@pytest.mark.parametrize(
    ("share", "options"),
    [(0, {}), (0.05, {"k": 0.03}), (0.1, {"theiler": 3, "trials": [50, 2, 68]})],
    ids=["whole", "gaps", "window"],
)
def test_gaps_and_classes_agree_with_brute_force(discrete, fineness, share, options):
    table = np.column_stack([X, Y, Z])
    table[:, discrete] = np.floor(fineness * table[:, discrete])
    variables = np.split(holed(table, share, 1), [1, 2], axis=1)
    for count in (2, 3) if max(discrete, default=0) < 2 else (3,):
        expected = brute_force(variables[:count], discrete, **options)
        arguments = {"discrete": pairs_for(discrete), "missing": "drop", **options, **PLAIN}
        arguments["as_given"] = fineness > 1  # Such small classes are otherwise refused.
        found = mi(*variables[:count], local=True, validate=True, **arguments)
        np.testing.assert_allclose(found, expected, atol=1e-9)
        report = vicinal.last_report()
        assert report.dropped_points == np.isnan(np.hstack(variables[:count])).any(axis=1).sum()
        assert report.dropped_points + report.lone_points == np.isnan(expected).sum()
        assert mi(*variables[:count], **arguments) == pytest.approx(np.nanmean(expected), abs=1e-9)


def test_times_keep_their_places_for_lags_and_the_window():
    source, target = holed(X, 0.05, 1), holed(np.floor(Y / 2), 0.05, 2)
    variables = [source[:-2], target[2:], np.hstack([target[1:-1], target[:-2]])]
    expected = brute_force(variables, [1, 2, 3], theiler=2, trials=[118])
    options = {"delay": 2, "history": 2, "theiler": 2, "discrete": "target", **PLAIN}
    with pytest.warns(vicinal.LonePointsWarning):
        found = te(source, target, local=True, missing="drop", as_given=True, **options)
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("options", [{}, {"transform": "ranks", "k": 0.1}], ids=str)
def test_dropping_gives_the_bits_of_removing_the_rows(options):
    x, z = holed(X, 0.1, 1), np.ma.masked_greater(Z, 2)
    kept = np.isfinite(x[:, 0]) & ~z.mask.any(axis=1)
    options = {"surrogates": 9, "scheme": "local", **options}
    expected = run_test(X[kept], Y[kept], Z[kept], **options)
    assert_same(run_test(x, Y, z, missing="drop", **options), expected)
    del options["surrogates"], options["scheme"]
    options["as_given"] = "transform" in options  # The entropy of ranks is otherwise refused.
    assert vicinal.entropy(x, missing="drop", **options) == pytest.approx(
        vicinal.entropy(x[np.isfinite(x)], **options), abs=1e-12
    )


def test_a_chunk_does_not_depend_on_the_gaps_of_others():
    options = {"measure": "te", "surrogates": 19, "missing": "drop", "trials": 2, "theiler": 1}
    both = run_test(np.stack([holed(X, 0.1, 1), X]), Y, **options)
    assert_same(both.null_values[1], run_test(X, Y, **options).null_values)
    with ThreadPoolExecutor(2) as pool:
        assert_same(run_test(np.stack([holed(X, 0.1, 1), X]), Y, executor=pool, **options), both)


@pytest.mark.parametrize(
    "options",
    [{}, {"theiler": 2, "trials": 2, "lag": 1}, {"k": 0.04, "precision": "float32"}],
    ids=["plain", "window", "fraction"],
)
@pytest.mark.parametrize("memory_limit", [None, 100_000])
def test_short_chunks_share_a_search_and_keep_their_bits(options, memory_limit):
    x = np.stack([holed(X, share, seed) for seed, share in enumerate([0.2, 0, 0.05] * 20)])
    y = np.stack([np.sign(Y)] * len(x))
    y[7, 100], y[11] = 5, 1  # a lone point and a constant, which the others must not notice
    options = {"missing": "drop", "discrete": "y", **options}
    with pytest.warns(vicinal.ConstantDataWarning, match="chunk 11"):
        together = mi(x, y, Z, local=True, memory_limit=memory_limit, validate=True, **options)
    assert memory_limit or vicinal.last_report().batches <= 6
    with pytest.warns(vicinal.ConstantDataWarning):
        alone = [mi(*pair, Z, local=True, **options) for pair in zip(x, y, strict=True)]
    assert_same(together, np.stack(alone))


def test_a_warning_names_its_chunk_among_those_that_share_a_search():
    x = np.stack([holed(X, 0.1, 1), np.full_like(X, 1), X.round()])
    with pytest.warns(vicinal.MisleadingResultWarning) as caught:
        mi(x, Y.round(), discrete="y", missing="drop", noise=0)
    assert any("in chunk 2 coincide" in str(each.message) for each in caught)


@pytest.mark.parametrize("discrete", [[2], [1, 2], [0, 2]], ids=str)
@pytest.mark.parametrize(
    "case", ["large classes", "window", "rare labels", "many rare labels", "ties"]
)
@pytest.mark.filterwarnings("ignore::vicinal.MisleadingResultWarning")
@pytest.mark.thorough
def test_surrogates_with_a_discrete_z_agree_with_brute_force(discrete, case):
    """So many rows and surrogates that a large class of Z is searched alone."""
    random, rows = np.random.default_rng(3), 800
    table = random.standard_normal((rows, 3))
    table[:, discrete] = table[:, discrete] > 0.2
    if case == "ties":
        table = table.round()
    if "rare" in case:
        rare = np.flatnonzero(table[:, 2] == 1)[: 5 if case == "rare labels" else 150]
        table[rare, discrete[0]] = 2 + np.arange(len(rare)) ** 0.8 // 2
    x, y, z = np.split(table, 3, axis=1)
    theiler = 3 if case == "window" else 0
    options = {"discrete": pairs_for(discrete), "theiler": theiler, "validate": True}
    shifts = {"surrogates": 99, "scheme": "shift", "scheme_size": rows // 2 - 1}
    found = run_test(x, y, z, **shifts, **options, **PLAIN)
    expected = [
        np.nanmean(brute_force([np.roll(x, shift), y, z], discrete, 4, theiler, [rows]))
        for shift in (0, 399, 400, 401)
    ]
    assert found.estimate == pytest.approx(expected[0], abs=1e-9)
    np.testing.assert_allclose(np.unique(found.null_values), np.unique(expected[1:]), atol=1e-9)

    # With noise and any scheme, a few surrogates have the bits that they have among many.
    many, few = (
        run_test(x, y, z, surrogates=count, scheme="local", **options) for count in (99, 3)
    )
    assert many.estimate == few.estimate
    assert_same(many.null_values[:3], few.null_values)


@pytest.mark.parametrize("kind", ["signs", "scales", "few values", "last bits"])
def test_ranks_of_hard_values(kind):
    random = np.random.default_rng(0)
    values = {
        "signs": random.standard_normal(5000),
        "scales": random.choice([-1, 1], 5000) * 10 ** random.uniform(-320, 100, 5000),
        "few values": random.choice([-2, -0.0, 0.0, 1e-300, 7], 5000),
        "last bits": 1 + random.permutation(5000) * 2.0**-52,
    }[kind]
    other = random.standard_normal(5000)
    dense = stats.rankdata(values, "dense") * 1.0
    assert_same(*(mi(each, other, transform="ranks", local=True) for each in (values, dense)))
    if len(np.unique(values)) == len(values):
        expected = mi(dense, stats.rankdata(other), local=True, **PLAIN)
        assert_same(mi(values, other, transform="ranks", local=True, **PLAIN), expected)
    assert vicinal.entropy(np.tile(values, 2), discrete="x", as_given=True) == pytest.approx(
        stats.entropy(np.unique(values, return_counts=True)[1])
    )


def test_a_trial_without_points_is_skipped():
    x = np.vstack([X[:40], np.full((40, 1), np.nan), X[80:]])
    kept = np.r_[:40, 80:120]
    options = {"theiler": 2, "lag": 1, "surrogates": 9, "scheme": "shift"}
    assert_same(
        run_test(x, Y, trials=3, missing="drop", **options),
        run_test(X[kept], Y[kept], trials=2, **options),
    )


def test_the_entropy_of_classes_and_of_values_within_them():
    labels = np.repeat([0, 1, 2], [80, 39, 1])
    assert vicinal.entropy(labels, discrete="x") == pytest.approx(stats.entropy([80, 39, 1]))
    within = 80 * vicinal.entropy(X[:80]) + 39 * vicinal.entropy(X[80:119])
    local = vicinal.entropy(np.column_stack([labels, X]), discrete=("x", 0), local=True)
    assert local[:119].mean() == pytest.approx(stats.entropy([80, 39]) + within / 119)
    assert np.isnan(local[119])


def test_strings_and_categoricals_are_discrete_by_themselves():
    numbers = np.digitize(Y[:, 0], [-1, 1])
    words = np.array(["low", "middle", "high"])[numbers]
    expected = mi(X, numbers, discrete="y")
    for labels in (
        words,
        list(words),
        words.astype(object),
        pd.Series(words),
        pd.Categorical(numbers),
    ):
        assert mi(X, labels) == expected
    assert mi([X, X[:60]], [words, words[:60]])[0] == expected
    frame = pd.DataFrame({"state": words, "value": Z[:, 0]})
    assert mi(X, Y, frame) == mi(X, Y, frame.assign(state=numbers), discrete="state")
    assert mi(X, [None, *words[1:]], missing="drop") == mi(X[1:], words[1:])


def test_ranks_undo_a_monotone_map_and_break_ties_by_the_seed():
    ranks = stats.rankdata(np.hstack([X, Y]), axis=0)
    assert mi(np.exp(5 * X), Y, transform="ranks", **PLAIN) == mi(*ranks.T, **PLAIN)
    ties = [mi(X.round(), Y.round(), transform="ranks", seed=seed, **PLAIN) for seed in (0, 0, 1)]
    assert ties[0] == ties[1] != ties[2]
    independent = np.zeros((2, 500))
    independent[:, ::50] = np.random.default_rng(0).random((2, 10))
    assert mi(*independent, transform="ranks") < 0.2


def test_a_fraction_is_of_each_chunks_points():
    assert te(X, Y, k=0.1) == te(X, Y, k=11)
    assert vicinal.last_report().k == 11
    assert mi([X, X[:45]], [Y, Y[:45]], k=0.1).tolist() == [mi(X, Y, k=12), mi(X[:45], Y[:45], k=4)]
    assert mi(X[:100], Y[:100], k=0.29) == mi(X[:100], Y[:100], k=29)
    assert mi(X, Y, k=0.001) == mi(X, Y, k=1)


def test_named_axes():
    x, y, z = X.reshape(4, 30), Y.reshape(4, 30), Z.reshape(4, 30, 2).transpose(0, 2, 1)
    expected = te(X, Y, Z, trials=4)
    assert te(x, y, z, axes=("trials", "channels", "samples")) == expected
    assert te(x.T, y.T, z.T, axes=("samples", "channels", "trials")) == expected
    unequal = [np.split(each.T, [50], axis=1) for each in (X, Y, Z)]
    assert te(*unequal, axes=("trials", "channels", "samples")) == te(X, Y, Z, trials=[50, 70])
    assert_same(mi(x, y, axes=("chunks", "samples")), mi(x[..., None], y[..., None]))
    nested = te(x.reshape(2, 2, 30), y.reshape(2, 2, 30), axes=("chunks", "trials", "samples"))
    assert nested[1] == te(X[60:], Y[60:], trials=2)
    recording = chain(120)
    epochs = recording.reshape(4, 30, 4).transpose(0, 2, 1)
    assert vicinal.pairwise(epochs, axes=("trials", "channels", "samples")) == vicinal.pairwise(
        recording, trials=4
    )


@pytest.mark.parametrize("form", [pd.Series, pd.Categorical, list, tuple])
def test_unequal_trials_of_labels_as_pandas_and_python_hold_them(form):
    """The first trial's labels would all pass for numbers."""
    numbers = np.r_[np.arange(50) % 2, np.arange(70) % 3]
    words = np.array(["2", "1", "none"], object)[numbers]
    values = tuple(map(pd.Series, np.split(X[:, 0], [50])))
    expected = te(X, numbers, discrete="target", trials=[50, 70])
    trials = [form(each) for each in np.split(words, [50])]
    assert te(values, trials, axes=("trials", "samples")) == expected


def test_labels_beside_numbers_with_the_channels_first():
    frame = pd.DataFrame({"value": X[:, 0], "state": np.where(Y[:, 0] > 0, "up", "down")})
    expected = vicinal.pairwise(frame)
    assert vicinal.pairwise(frame.T, axes=("channels", "samples")) == expected
    epochs = frame.to_numpy().reshape(4, 30, 2).transpose(0, 2, 1)
    found = vicinal.pairwise(epochs, axes=("trials", "channels", "samples"), names=frame.columns)
    assert found == vicinal.pairwise(frame, trials=4)
    states = vicinal.choose_embedding(epochs[:, 1], axes=("trials", "samples"), max_history=2)
    assert_same(
        states.scores, vicinal.choose_embedding(frame.state, trials=4, max_history=2).scores
    )


def test_pandas_own_missing_values():
    is_up, is_gap = Y[:, 0] > 0, X[:, 0] > 1
    frame = pd.DataFrame({"x": X[:, 0], "up": pd.Series(is_up, dtype="boolean").mask(is_gap)})
    options = {"missing": "drop", "discrete": "up"}
    assert mi(X, frame.up, **options) == mi(X[~is_gap], is_up[~is_gap], discrete="y")
    expected = vicinal.pairwise(frame.assign(up=np.where(is_gap, np.nan, is_up)), **options)
    assert vicinal.pairwise(frame, **options) == expected
    with pytest.raises(ValueError, match='set missing to "drop"'):
        mi(X, [pd.NA, *"ab" * 59, "a"])


def test_a_test_of_any_measure_knows_its_arguments_by_their_names():
    options = {"measure": "te", "surrogates": 3}
    assert_same(
        run_test(X, np.sign(Y), np.sign(Z), discrete=["y", ("z", 1)], **options),
        run_test(X, np.sign(Y), np.sign(Z), discrete=["target", ("conditional", 1)], **options),
    )


@pytest.mark.parametrize("classes", [2, 8])
def test_a_history_with_a_sparse_table_is_passed_over(classes, tmp_path):
    draw = np.random.default_rng(2)
    data = np.c_[draw.integers(classes, size=1000), draw.normal(size=1000)]
    choice = vicinal.choose_embedding(data[:, 0], discrete=0)
    assert choice.history == 1
    assert abs(choice.scores[0, 0]) < 0.05
    assert np.isnan(choice.scores[-1]).all()
    choice.save(tmp_path / "choice.json")
    assert vicinal.load(tmp_path / "choice.json") == choice
    scan = vicinal.pairwise(data, discrete=0, history="auto")
    assert scan.estimates[1, 0, 0] == vicinal.pairwise(data, discrete=0).estimates[1, 0, 0]


@pytest.mark.parametrize("order", [1, 3])
def test_a_discrete_history_must_earn_its_length(order):
    random = np.random.default_rng(0)
    states = random.integers(2, size=3000)
    for time in np.flatnonzero(random.random(3000) < 0.7):
        states[time] = states[time - 1] ^ (states[time - 2] ^ states[time - 3] if order == 3 else 0)
    found = vicinal.choose_embedding(states, discrete=0)
    assert (found.history, found.step) == (order, 1)
    assert found.scores[-1, 0] > found.scores[order - 1, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mi(X, Y, axes=("trials", "chunks", "samples")), "does not fit the axes"),
        (lambda: mi(X, Y, axes=("time", "channels")), "must name samples"),
        (lambda: mi(X.reshape(4, 30), Y.reshape(3, 40), axes=("trials", "samples")), "trials of y"),
        (lambda: mi(X.T, Y.T, axes=("trials", "samples"), trials=2), "has trials already"),
        (lambda: mi(holed(X, 0.1, 1), Y), 'set missing to "drop"'),
        (lambda: mi(X * np.nan, Y, missing="drop"), "has 0 after 120 with missing values"),
        (
            lambda: mi(np.stack([X, X * np.inf]), Y.round(), discrete="y"),
            "x, chunk 1, row 0.* infinite",
        ),
        (lambda: mi(X, Y, discrete="y"), "y, chunk 0, column 0 .* all of its 120 values differ"),
        (lambda: mi(X, np.arange(120) % 11, np.arange(120) // 11, discrete=["y", "z"]), "alone"),
        (lambda: mi(X, Y.round(), discrete="w"), "discrete holds 'w'"),
        (lambda: mi(X, Y.round(), discrete="y", algorithm=2), "algorithm 2"),
        (lambda: mi(X, Y, k=1.5), "between 0 and 1"),
        (lambda: mi(X, Y, k=0.0), "between 0 and 1"),
        (lambda: mi(X, Y, transform="log"), "ranks"),
        (lambda: mi(X, [1.5, "n/a"] * 60), "real numbers"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_what_misleads_is_warned_of_or_refused():
    with pytest.raises(ValueError, match="60 of the 120"):
        mi(X, np.maximum(np.arange(120), 59), discrete="y")
    spiked = holed(X, 0.1, 1)
    spiked[100] = 1e6
    with pytest.warns(vicinal.OutlierWarning, match="x, chunk 0, row 100"):
        mi(spiked, Y, missing="drop")
    with pytest.warns(vicinal.ConstantDataWarning):
        assert mi(X, ["a"] * 120) == 0


def test_analyses_take_all_of_it_together(tmp_path):
    frame = pd.DataFrame(holed(chain(500), 0.005, 3), columns=NAMES)
    frame["Fz"] = pd.cut(frame.Fz, [-9, -0.5, 0.5, 9], labels=list("abc"))
    frame["Oz"] = np.sign(frame.Oz)
    options = {"missing": "drop", "discrete": "Oz", "transform": "ranks", "k": 0.01}
    network = vicinal.infer_network(frame, checkpoint=tmp_path / "state", **options, **QUICK)
    assert [link[:3] for link in network.links] == [("Fz", "Cz", (2,)), ("Cz", "Pz", (1,))]
    assert network.options["discrete"] == [0, 3]
    lagged = pd.concat([frame.shift(lag) for lag in (1, 2, 3)], axis=1).isna().any(axis=1)
    assert vicinal.last_report().dropped_points == max(
        (lagged | frame[c].isna())[3:].sum() for c in NAMES
    )
    assert vicinal.infer_network(frame, validate=True, **options, **QUICK) == network
    with pytest.raises(vicinal.CheckpointError, match="other discrete channels"):
        vicinal.infer_network(
            frame, checkpoint=tmp_path / "state", **{**options, "discrete": ()}, **QUICK
        )

    scan = vicinal.pairwise(frame[["Fz", "Cz"]], delays=2, missing="drop")
    assert scan.estimates[0, 1, 0] == te(frame.Fz, frame.Cz, delay=2, missing="drop")
    embedding = vicinal.choose_embedding(frame.Fz, max_history=2, max_step=1, missing="drop")
    assert embedding.scores[1, 0] == vicinal.active_information_storage(
        frame.Fz, history=2, missing="drop"
    )


def slow(random, *shape):
    return signal.lfilter([1], [1, -0.9], random.standard_normal(shape))


def null_cases(random):
    """Each has no coupling that the test should find."""
    z = random.standard_normal(200)
    label = random.integers(3, size=200)
    noise = random.standard_normal((2, 200))
    response = 2 * np.sin(np.arange(40) / 4) + random.standard_normal((2, 8, 40))
    drop = {"missing": "drop"}
    return {
        "a label against slow noise": (
            np.sign(slow(random, 200)),
            slow(random, 200),
            None,
            {"discrete": "x"},
        ),
        "both follow a label": (*(label + noise), label, {"discrete": "z"}),
        "a label and a value follow z": (z + noise[0] > 0, z + noise[1], z, {"discrete": "x"}),
        "labels follow a label": (*(label + noise > 1), label, {"discrete": ["x", "y", "z"]}),
        "slow noise with gaps": (*holed(slow(random, 2, 300), 0.1, random), None, drop),
        "a response with gaps": (
            *holed(response, 0.1, random),
            None,
            {"axes": ("trials", "samples"), **drop},
        ),
        "slow noise, for comparison": (*slow(random, 2, 200), None, {}),
    }


def rejections(name, draws):
    count = 0
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", vicinal.MisleadingResultWarning)
        for seed in range(draws):
            *variables, options = null_cases(np.random.default_rng(seed))[name]
            count += run_test(*variables, surrogates=19, seed=seed, **options).p_value <= 0.05
    return count


@pytest.mark.parametrize("name", null_cases(np.random.default_rng(0)))
def test_the_default_test_holds_its_level(name):
    assert 2 <= rejections(name, 200) <= 20


if __name__ == "__main__":
    for case in null_cases(np.random.default_rng(0)):
        print(f"| {case} | {rejections(case, 10_000) / 100:.1f}% |", flush=True)
