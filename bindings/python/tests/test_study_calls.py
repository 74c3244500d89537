"""What a study shares with every analysis, and the input that it refuses."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas
import pytest
from scipy.signal import lfilter
from support import run
from test_studies import driven, epochs, group

import vicinal

A, B = epochs(6, 30), epochs(5, 30, 0, seed=1)
STUDIES = {
    "time-course": partial(vicinal.time_course, A, window=10, surrogates=39),
    "compare": partial(vicinal.compare_conditions, A, B, surrogates=39),
    "groups": partial(vicinal.compare_groups, group(4, 1, 30), group(4, 0, 45, seed=4)),
    "rhythms": partial(
        vicinal.time_course,
        np.dstack([driven(6, 60), epochs(6, 60, channels=2)[..., 0]]),
        window=20,
        surrogates=19,
    ),
    "group": partial(vicinal.group_links, group(5, 1)),
}
each_study = pytest.mark.parametrize("study", STUDIES.values(), ids=STUDIES)


@each_study
def test_a_result_is_saved_whole_and_is_a_table(study, tmp_path):
    found = study(names="xyz", rate=100)
    found.save(tmp_path / "study.json")
    loaded = vicinal.load(tmp_path / "study.json")
    assert (loaded, type(loaded), repr(loaded)) == (found, type(found), repr(found))
    table = loaded.to_pandas()
    assert list(dict.fromkeys(zip(table.source, table.target, strict=True))) == found.links
    np.testing.assert_array_equal(table.p_value, found.p_values.ravel())


@each_study
def test_the_bits_do_not_depend_on_how_a_study_is_run(study):
    expected = study()
    with ThreadPoolExecutor(2) as executor:
        assert study(executor=executor) == expected
    assert study(method="reference") == expected
    assert study(memory_limit=300_000) == expected
    assert study(validate=True) == expected
    assert vicinal.last_report().validated_queries > 0


@each_study
def test_an_interrupted_study_resumes_from_its_checkpoint(study, tmp_path):
    def interrupt(done):
        if done > 0.5:
            raise KeyboardInterrupt

    checkpoint = tmp_path / "checkpoint"
    with pytest.raises(KeyboardInterrupt):
        study(checkpoint=checkpoint, progress=interrupt, memory_limit=1 << 30)
    resumed = study(checkpoint=checkpoint)
    launches = vicinal.last_report().launches
    assert resumed == study()
    assert 0 < launches < vicinal.last_report().launches
    with pytest.raises(vicinal.CheckpointError, match="other links"):
        study(checkpoint=checkpoint, links=[(0, 1)])


def test_a_checkpoint_knows_every_recording_and_its_side(tmp_path):
    recordings = group(9, 1, 20)
    compare = partial(vicinal.compare_groups, links=[(0, 1)], checkpoint=tmp_path / "checkpoint")
    compare(recordings[:4], recordings[4:])
    for a, b in (recordings[:5], recordings[5:]), (recordings[:4], [*recordings[4:8], A]):
        with pytest.raises(vicinal.CheckpointError, match="other data"):
            compare(a, b)


def frames(data, names):
    return [pandas.DataFrame(trial, columns=list(names)) for trial in data]


def test_channels_are_matched_by_name():
    expected = STUDIES["compare"](names="xyz")
    turned = frames(B[..., [2, 0, 1]], "zxy")
    assert vicinal.compare_conditions(frames(A, "xyz"), turned, surrogates=39) == expected


def test_times_are_given_in_seconds_too():
    found = STUDIES["time-course"](rate=100, start_time=-0.1)
    np.testing.assert_allclose(found.seconds, [-0.045, 0.055])
    np.testing.assert_array_equal(found.to_pandas().seconds[:2], found.seconds)


def test_the_command_line_gives_the_same(tmp_path):
    def saved(name, recordings):
        paths = [tmp_path / f"{name}{i}.npy" for i in range(len(recordings))]
        for path, recording in zip(paths, recordings, strict=True):
            np.save(path, recording)
        return paths

    a, b = STUDIES["groups"].args
    for name, words in {
        "time-course": ["time-course", *saved("a", [A]), "--window=10", "--surrogates=39"],
        "compare": ["compare", *saved("c", [A, B]), "--surrogates=39"],
        "groups": ["group", *saved("g", a), "--versus", *saved("h", b)],
        "group": ["group", *saved("i", STUDIES["group"].args[0])],
    }.items():
        run(os.environ["VICINAL"], *words, "--links=0:1,2:0", "-o", tmp_path / "found.json")
        assert vicinal.load(tmp_path / "found.json") == STUDIES[name](links=[(0, 1), (2, 0)])


def test_the_links_of_one_study_go_into_another_as_a_table():
    found = STUDIES["group"]()
    table = found.to_pandas()[:2]
    assert STUDIES["compare"](links=table) == STUDIES["compare"](links=found.links[:2])
    with pytest.raises(ValueError, match="links is the result of another analysis"):
        STUDIES["compare"](links=found, delays=2)
    with pytest.raises(TypeError, match="did you mean 'delays'"):
        STUDIES["compare"](delay=2)


def with_gap(data):
    data = data.copy()
    data[1, 3, 2] = np.nan
    return data


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(vicinal.time_course, A, window=30), "window is longer than a trial.* has 30"),
        (
            partial(vicinal.time_course, A[:3], window=5),
            "too few trials for an alpha of 0.05.*0.167",
        ),
        (partial(vicinal.time_course, A[0], window=5), "set trials to say how the rows divide"),
        (partial(vicinal.time_course, A[:4], window=1), "a window of all trials has 4"),
        (partial(vicinal.compare_conditions, A[:3], B[:3]), "too few trials.*below 0.1"),
        (partial(vicinal.compare_conditions, A[:5], B, paired=True), "too few trials.*0.0625"),
        (partial(vicinal.compare_conditions, A, B, paired=True), "a has 6 and b has 5"),
        (
            partial(vicinal.compare_conditions, A, B[..., :2]),
            "channels differ: a has 3, and b has 2",
        ),
        (
            partial(vicinal.compare_conditions, frames(A, "xyz"), frames(B, "xyw")),
            "a has 'z', and b does not",
        ),
        (
            partial(vicinal.compare_conditions, A, with_gap(B)),
            "in b, channel 2, row 33.*sample 3 of trial 1",
        ),
        (partial(vicinal.compare_groups, A, B), "a has three axes, as the trials of one subject"),
        (partial(vicinal.compare_conditions, A, A), "a and b together.*are the same"),
        (
            partial(vicinal.compare_groups, group(3, 1), group(3, 0, seed=3)),
            "too few recordings for an alpha",
        ),
        (
            partial(vicinal.compare_groups, group(6, 1), group(7, 0, seed=6), paired=True),
            "equally many recordings",
        ),
        (partial(vicinal.compare_groups, [A], group(30, 0, seed=1)), "a group needs two"),
        (partial(vicinal.group_links, group(4, 1)), "too few recordings.*0.0625"),
        (partial(STUDIES["compare"], surrogates=9), "9 surrogates are too few"),
        (partial(STUDIES["compare"], correction="cluster"), "one of max, fdr, none"),
        (partial(STUDIES["compare"], links=[]), "list of links is empty"),
        (partial(STUDIES["compare"], links=[(0, 3)]), "3 is no channel"),
        (partial(STUDIES["compare"], links=[(1, 1)]), "to itself"),
        (partial(STUDIES["compare"], links=[(0, 1, 2)]), "pairs of a source and a target|a link"),
        (partial(STUDIES["compare"], links=[(0, 1), (0, 1)]), "listed twice"),
        (partial(STUDIES["compare"], links=[(0, 1)], conditional=1), "both a confound"),
        (partial(STUDIES["compare"], measure="ais", delays=2), "storage has no source"),
        (partial(STUDIES["compare"], step=2), "step is set, but without a history"),
        (partial(STUDIES["compare"], delays=30), "the lags reach back 30"),
    ],
)
def test_bad_input_is_refused_before_any_work(call, message):
    progress = []
    with pytest.raises(ValueError, match=message):
        call(progress=progress.append)
    assert not progress


def test_a_repeated_or_very_short_recording_is_refused():
    subjects = list(np.random.default_rng(0).standard_normal((12, 200, 2)))
    with pytest.raises(ValueError, match="are the same, and the test takes each"):
        vicinal.group_links([*subjects[:5], subjects[1]])
    for paired in False, True:
        with pytest.raises(ValueError, match=r"a\[2\] and b\[5\] are the same"):
            vicinal.compare_groups(subjects[:6], [*subjects[6:11], subjects[2]], paired=paired)
    with pytest.raises(ValueError, match="only 30 samples, where its group usually has 200"):
        vicinal.compare_groups([*subjects[:5], subjects[5][:30]], subjects[6:])


def test_a_sensor_that_is_dead_in_one_condition_has_no_links():
    a, b = np.random.default_rng(0).standard_normal((2, 12, 30, 2))
    a[:, 1:, 1] += a[:, :-1, 0]
    b[..., 0] = 0
    compare = partial(vicinal.compare_conditions, a, b, surrogates=99)
    with pytest.warns(vicinal.ConstantDataWarning):
        found, as_given = compare(), compare(as_given=True)
    assert found.untested == found.links
    assert as_given.significant[0]


def test_a_link_that_is_tested_given_a_dead_sensor_is_untested():
    first, a, b = (epochs(12, 60, 0.7, seed=seed) for seed in range(3))
    for data in first, a, b:
        data[:, 1:, 1] += 1.2 * data[:, :-1, 2]
    b[..., 2] = 0
    network = vicinal.infer_network(first, max_lag=1, targets=[1])
    with pytest.warns(vicinal.ConstantDataWarning):
        found = vicinal.compare_conditions(a, b, links=network, surrogates=39)
    assert len(found.untested) == 2


def test_a_stub_of_a_trial_shortens_no_history():
    def rhythms(seed):
        return list(lfilter([1], [1, -1.6, 0.9], epochs(4, 100, seed=seed, channels=2), axis=1))

    recordings = [rhythms(seed) for seed in range(6)]
    stub = rhythms(6)[0][:3]
    found = vicinal.compare_conditions(
        [*recordings[0], stub], recordings[1], links=[(1, 0)], surrogates=39
    )
    assert found.histories.tolist() == [2]
    recordings[0].append(stub)
    with pytest.raises(ValueError, match="history of 2, but a trial has only 3 samples"):
        vicinal.group_links(recordings, links=[(1, 0)])


def test_a_confound_may_be_constant_in_one_condition():
    """Channel 2 drives both others, in a alone. Given it, their link is the same in a and b."""

    def confounded(seed, size):
        data = epochs(12, 60, 0.7, seed=seed)
        data[..., 2] *= size
        data[..., 0] += data[..., 2]
        data[:, 1:, 1] += 2 * data[:, :-1, 2]
        return data

    network = vicinal.infer_network(confounded(0, 1), max_lag=1, conditional=2)
    compare = partial(vicinal.compare_conditions, confounded(1, 1), confounded(2, 0), surrogates=39)
    with pytest.warns(vicinal.ConstantDataWarning):
        by_network, by_list = compare(links=network), compare(links=[(0, 1)], conditional=2)
    assert by_network.links == by_list.links
    assert max(by_network.estimates_a[0], by_list.estimates_a[0]) < 0.3
