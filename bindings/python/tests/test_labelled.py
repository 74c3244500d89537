"""Labelled containers give the bits of the plain arrays that they hold, with names and times."""

import warnings

import mne
import numpy as np
import pandas as pd
import polars as pl
import pytest
import xarray as xr
from support import NAMES, assert_same, chain

import vicinal
from vicinal import transfer_entropy as te
from vicinal._recording import as_recording
from vicinal._study_data import as_groups, as_recordings

mne.set_log_level("error")

SERIES = chain(300)
TRIALS = SERIES.reshape(6, 50, 4)
RATE, START = 250.0, -0.04
TIMES = START + np.arange(50) / RATE


def epochs(trials=TRIALS, names=NAMES, rate=RATE, start=START, types="eeg"):
    return mne.EpochsArray(trials.swapaxes(1, 2), mne.create_info(names, rate, types), tmin=start)


def raw(series=SERIES, **options):
    return mne.io.RawArray(series.T.copy(), mne.create_info(NAMES, RATE, "eeg"), **options)


def scan(data, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", vicinal.TimeColumnWarning)
        return vicinal.pairwise(data, delays=[1, 2], **options)


def course(data, **options):
    return vicinal.time_course(data, window=20, links=[(0, 1)], surrogates=19, **options)


ARRAY = xr.DataArray(TRIALS, {"trial": range(6), "time": TIMES, "channel": NAMES})
INDEX = pd.MultiIndex.from_product([list("fedcba"), TIMES], names=["trial", "time"])
WIDE = pd.DataFrame(SERIES, INDEX, NAMES)
TIDY = WIDE.reset_index().melt(["trial", "time"], var_name="channel")


def as_polars(frame):
    return pl.DataFrame({name: column.tolist() for name, column in frame.items()})


def in_milliseconds():
    array = ARRAY.assign_coords(time=1000 * TIMES)
    array.time.attrs["units"] = "ms"
    return array


FORMS = {
    "epochs": epochs,
    "runs of epochs": lambda: [epochs(TRIALS[:2]), epochs(TRIALS[2:, :, ::-1], NAMES[::-1])],
    "xarray": lambda: ARRAY,
    "xarray as frites has it": lambda: ARRAY.rename(channel="roi", time="times").transpose(
        "trial", "roi", "times"
    ),
    "xarray with an unknown name": lambda: ARRAY.rename(channel="site").transpose(),
    "xarray in milliseconds": in_milliseconds,
    "xarray of durations": lambda: ARRAY.assign_coords(
        time=pd.to_timedelta(TIMES, "s").round("us")
    ),
    "stacked xarray": lambda: ARRAY.stack(row=["trial", "time"]).T,
    "list of xarrays": lambda: list(ARRAY),
    "dataset": lambda: ARRAY.to_dataset("channel"),
    "index of trial and time": lambda: WIDE,
    "interleaved rows": lambda: WIDE.swaplevel().sort_index(level="time", sort_remaining=False),
    "columns of trial and time": WIDE.reset_index,
    "with a counter and the day": lambda: (
        WIDE.reset_index().reset_index().assign(day=pd.Timestamp("2020"))
    ),
    "a column trial_id": lambda: WIDE.reset_index(names=["trial_id", "time"]),
    "polars": lambda: as_polars(WIDE.reset_index()),
    "a row for each channel": lambda: TIDY,
    "the same with a counter": TIDY.reset_index,
    "the same in polars": lambda: as_polars(TIDY),
    "the same as a series": lambda: TIDY.set_index(["channel", "trial", "time"]).value,
    "list of frames": lambda: [WIDE.loc["f"], *(WIDE.loc[key][NAMES[::-1]] for key in "edcba")],
}


@pytest.mark.parametrize("form", FORMS)
def test_an_analysis_reads_trials_names_and_times(form):
    assert scan(FORMS[form]()) == scan(TRIALS, names=NAMES, rate=RATE)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", vicinal.TimeColumnWarning)
        assert as_recording("data", FORMS[form](), None, {}).start_time == pytest.approx(START)


@pytest.mark.parametrize("long_format", [False, True])
def test_the_frames_that_mne_writes(long_format):
    frame = epochs().to_data_frame(long_format=long_format, scalings={"eeg": 1})
    assert scan(frame) == scan(epochs())


def test_epochs_with_more_channels_than_samples_are_not_read_sideways():
    wide = np.random.default_rng(0).standard_normal((6, 10, 12))
    assert len(scan(epochs(wide, 12), targets=0).channels) == 12


def test_bad_and_stim_channels_are_left_out_unless_they_are_asked_for():
    stim = (TRIALS[..., 3:] > 1).astype(float)
    values = np.concatenate([stim, TRIALS], axis=2)
    data = epochs(values, ["STI", *NAMES], types=["stim", *["eeg"] * 4])
    data.info["bads"] = ["Cz"]
    good = {"names": ["Fz", "Pz", "Oz"], "rate": RATE}
    assert scan(data) == scan(TRIALS[..., [0, 2, 3]], **good)
    assert scan(data, targets=3) == scan(TRIALS[..., [0, 2, 3]], targets="Pz", **good)
    whole = {"names": data.ch_names, "rate": RATE, "discrete": "STI"}
    assert scan(data, sources=["STI", "Cz"]) == scan(values, sources=[0, 2], **whole)
    assert vicinal.total_correlation(data) == vicinal.total_correlation(SERIES[:, [0, 2, 3]])
    found = vicinal.mutual_information(data.copy().pick("STI"), data.copy().pick("Oz"))
    assert found == vicinal.mutual_information(stim.ravel(), SERIES[:, 3], discrete="x")


def test_the_bad_spans_of_a_raw_are_dropped_and_its_edges_are_borders():
    data = raw(first_samp=1000)
    assert scan(data) == scan(SERIES, names=NAMES, rate=RATE)
    assert scan(data, trials=6) == scan(epochs())
    data.set_annotations(mne.Annotations([0.4, 0.8], 0.08, ["BAD_blink", "stimulus"]))
    with_gap = SERIES.copy()
    with_gap[100:120] = np.nan
    assert scan(data) == scan(with_gap, names=NAMES, rate=RATE, missing="drop")

    joined = mne.concatenate_raws([raw(SERIES[:130], first_samp=77), raw(SERIES[130:])])
    assert scan(joined) == scan(SERIES, names=NAMES, rate=RATE, trials=[130, 170])
    local = te(joined.copy().pick("Fz"), joined.copy().pick("Cz"), delay=2, local=True)
    assert np.flatnonzero(np.isnan(local)).tolist() == [0, 1, 130, 131]
    from_eeglab = raw().set_annotations(mne.Annotations(130 / RATE, 0, "boundary"))
    assert scan(from_eeglab) == scan(joined)


PICKS = {
    "epochs": lambda name: epochs().pick(name),
    "xarray": lambda name: ARRAY.sel(channel=name).transpose(),
    "a row for each channel": lambda name: TIDY[TIDY.channel == name].reset_index(drop=True),
    "the same with its rows' old numbers": lambda name: TIDY[TIDY.channel == name],
}


@pytest.mark.parametrize("form", PICKS)
def test_an_estimate_has_its_local_values_in_the_shape_of_the_trials(form):
    source, target = map(PICKS[form], ["Fz", "Cz"])
    flat = te(SERIES[:, 0], SERIES[:, 1], delay=2, trials=6, local=True)
    local = te(source, target, delay=2, local=True)
    assert local.shape == (6, 50)
    assert np.isnan(local[:, :2]).all()
    assert_same(local[:, 2:], flat.reshape(6, 48))
    assert te(source, target, delay=2) == pytest.approx(flat.mean())
    tests = [
        vicinal.permutation_test(*pair, surrogates=19, **options)
        for pair, options in [((source, target), {}), (SERIES.T[:2], {"trials": 6})]
    ]
    assert_same(*tests)


def test_local_values_of_named_axes():
    x, y = TRIALS[..., 0], TRIALS[..., 1]
    local = vicinal.mutual_information(x, y, lag=-3, axes=("trials", "samples"), local=True)
    assert_same(np.isnan(local), np.tile(np.arange(50) >= 47, (6, 1)))
    ragged = [np.split(series, [100]) for series in SERIES.T[:2]]
    first, second = te(*ragged, axes=("trials", "samples"), local=True)
    assert_same(np.r_[first[1:], second[1:]], te(*SERIES.T[:2], trials=[100, 200], local=True))
    stacks = [trials.reshape(2, 3, 50) for trials in (x, y)]
    local = te(*stacks, axes=("chunks", "trials", "samples"), local=True)
    assert_same(local[0], te(x[:3], y[:3], axes=("trials", "samples"), local=True))


def test_a_long_frame_gets_a_local_value_for_each_of_its_rows():
    expected = te(ARRAY.sel(channel="Fz"), ARRAY.sel(channel="Cz"), local=True)
    assert_same(te(WIDE.Fz, WIDE.Cz, local=True), expected.ravel())
    assert_same(te(WIDE.Fz, SERIES[:, 1], local=True), expected.ravel())
    mixed = FORMS["interleaved rows"]()
    assert_same(te(mixed.Fz, mixed.Cz, local=True), expected.T.ravel())
    frame = as_polars(WIDE.reset_index()).rename({"trial": "block"})
    found = te(frame["block", "Fz"], frame["block", "Cz"], trials="block", local=True)
    assert_same(found, expected.ravel())


def test_several_containers_are_the_chunks_of_an_estimate():
    halves = [epochs(half) for half in (TRIALS[:3], TRIALS[3:])]
    sources, targets = ([half.copy().pick(name) for half in halves] for name in ("Fz", "Cz"))
    expected = te(*SERIES.T[:2].reshape(2, 2, 150, 1), trials=3)
    assert_same(te(sources, targets), expected)
    assert [values.shape for values in te(sources, targets, local=True)] == [(3, 50)] * 2
    both = xr.DataArray(TRIALS.reshape(2, 3, 50, 4), dims=["subject", "epoch", "time", "roi"])
    assert_same(te(both[..., 0], both[..., 1]), expected)


def test_what_names_no_trials_is_read_as_before():
    plain = scan(SERIES, names=NAMES)
    assert scan(xr.DataArray(SERIES), names=NAMES) == plain
    assert scan(WIDE, trials=1) == plain
    assert scan(WIDE, axes=("samples", "channels")) == plain
    one_row_each = pd.DataFrame(SERIES, pd.RangeIndex(300, name="trial"), NAMES)
    assert scan(one_row_each) == plain
    regions = np.where(SERIES[:, 1] > 0, "nest", "field")
    visits = pd.DataFrame({"time": np.arange(300), "x": SERIES[:, 0], "region": regions})
    assert scan(visits).channels == ["x", "region"]
    given = pd.DataFrame({"trial": np.repeat(range(6), 50), "z": SERIES[:, 2]})
    assert te(*SERIES.T[:2], given) == te(*SERIES.T[:2], given.to_numpy())


def test_trials_by_position_in_an_index_or_by_a_column():
    expected = scan(TRIALS, names=NAMES)
    assert (
        scan(pd.concat([pd.DataFrame(t, columns=NAMES) for t in TRIALS], keys=range(6))) == expected
    )
    frame = pd.DataFrame(SERIES, columns=NAMES).assign(block=np.repeat([1, 2, 3, 1, 2, 3], 50))
    assert vicinal.pairwise(frame, delays=[1, 2], trials="block") == expected
    interleaved = WIDE.sort_index(level="time", sort_remaining=False).droplevel("time")
    assert scan(interleaved, trials="trial") == expected
    one_row_a_trial = pd.MultiIndex.from_product([range(6), range(50)], names=["subject", "trial"])
    assert scan(pd.DataFrame(SERIES, one_row_a_trial, NAMES)) == expected
    with pytest.warns(vicinal.TimeColumnWarning, match="epoch"):
        assert vicinal.pairwise(frame.rename(columns={"block": "epoch"}), delays=[1, 2]) == expected


@pytest.mark.parametrize(
    ("name", "times", "rate"),
    [
        ("time", np.round(np.arange(300) / 256, 3), pytest.approx(256, rel=1e-3)),
        ("Time (ms)", 4 * np.arange(300), 250),
        ("time", pd.date_range("2020", periods=300, freq="2s"), 0.5),
        ("date", pd.date_range("2020", periods=300), 1 / 86400),
        ("time", 4 * np.arange(300), None),
        ("Time (min)", np.arange(300) / 60, None),
        ("time", np.arange(300) ** 1.2 / 1000, None),
    ],
)
def test_only_even_times_of_a_known_unit_give_a_rate(name, times, rate):
    frame = pd.DataFrame(SERIES, columns=NAMES).assign(**{name: times})
    assert scan(frame).rate == scan(frame.set_index(name)).rate == rate
    assert scan(frame, rate=100).rate == 100


DAYS = pd.date_range("2020", periods=300)


@pytest.mark.parametrize(
    "dates",
    [
        DAYS.strftime("%Y-%m-%d"),
        DAYS.strftime("%Y/%m/%d %H:%M"),
        DAYS.date,
        pd.period_range("1990", periods=300, freq="M"),
        pd.date_range("2020-10-20", periods=300, freq="h", tz="Europe/Berlin").astype(str),
    ],
)
def test_dates_that_were_not_parsed_are_times_too(dates):
    frame = pd.DataFrame(SERIES, pd.Index(dates, name="when"), NAMES)
    for form in frame, frame.reset_index(), as_polars(frame.reset_index().astype({"when": str})):
        assert_same(scan(form).estimates, scan(SERIES).estimates)
        with pytest.raises(ValueError, match="backwards"):
            scan(form[::-1])
    with pytest.raises(ValueError, match="backwards"):
        te(frame.Fz[::-1], frame.Cz[::-1])


def test_dates_as_words_that_repeat_stay_classes():
    frame = pd.DataFrame({"x": SERIES[:, 0], "month": DAYS.strftime("%Y-%m")})
    assert scan(frame).channels == ["x", "month"]


def test_a_rate_gives_the_unit_of_times_that_have_none():
    found = course(ARRAY.assign_coords(time=1000 * TIMES), rate=RATE)
    assert found.seconds == pytest.approx(course(epochs()).seconds)


def test_a_time_column_that_all_variables_have_is_left_out():
    frame = pd.DataFrame(SERIES, columns=NAMES).assign(time=np.arange(300))
    with pytest.warns(vicinal.TimeColumnWarning, match="time"):
        found = vicinal.mutual_information(frame[["time", "Fz"]], frame[["time", "Oz"]])
    assert found == vicinal.mutual_information(frame.Fz, frame.Oz)
    both = frame[["time", "Fz"]]
    assert vicinal.mutual_information(both, frame[["Oz"]]) == vicinal.mutual_information(
        both.to_numpy(), frame.Oz
    )


def test_lags_are_given_in_seconds_too(tmp_path):
    network = vicinal.infer_network(epochs(), max_lag=2)
    assert [link.seconds for link in network.links] == [0.008, 0.004]
    assert "Fz -> Cz at lag 2 (8 ms):" in repr(network)
    network.save(tmp_path / "network.json")
    assert vicinal.load(tmp_path / "network.json").to_pandas().seconds.tolist() == [0.008, 0.004]
    found = scan(epochs())
    assert found.seconds.tolist() == [0.004, 0.008]
    assert_same(found.to_pandas().seconds.to_numpy(), found.to_pandas().delay.to_numpy() / RATE)
    assert vicinal.choose_embedding(epochs().pick("Cz"), max_history=1, max_step=1).rate == RATE


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: scan(epochs(), trials=6), "has trials already"),
        (lambda: scan(epochs().compute_psd()), "EpochsSpectrum"),
        (lambda: scan([epochs(), epochs(rate=100)]), r"data\[1\] has 100 samples a second"),
        (lambda: scan([epochs(), epochs().drop_channels("Pz")]), "differ in the channels Pz"),
        (lambda: scan([epochs(), TRIALS]), "one form"),
        (lambda: scan(epochs(), rate=-1), "rate is -1"),
        (lambda: scan(ARRAY.rename(trial="a", channel="b").transpose("a", "b", "time")), "axes"),
        (lambda: scan(ARRAY[:, ::-1]), "backwards"),
        (lambda: scan(WIDE[::-1]), "backwards"),
        (lambda: scan(WIDE.reset_index(drop=True), trials="block"), "no data frame with such"),
        (lambda: scan(WIDE.reset_index().replace("c", None)), "no trial in row 150"),
        (lambda: scan(pd.concat([TIDY, TIDY])), "several rows for one channel"),
        (lambda: scan(TIDY.assign(other=1.0)), "value, other"),
        (lambda: scan(as_polars(TIDY).lazy()), "collect"),
        (lambda: scan(TIDY[1:]), "Fz"),
        (lambda: te(epochs().pick("Fz"), epochs(rate=100).pick("Cz")), "100 samples a second"),
        (lambda: te(epochs().pick("Fz"), epochs(TRIALS[1:]).pick("Cz")), "trials of target differ"),
        (lambda: te(epochs().pick("Fz"), epochs(start=0).pick("Cz")), "different times"),
        (lambda: te(ARRAY[:, 1:, 0], ARRAY[:, :-1, 1]), "different times"),
        (lambda: te(epochs().drop(0).pick("Fz"), epochs().drop(5).pick("Cz")), "other trials"),
        (lambda: te(ARRAY[::-1, :, 0], ARRAY[..., 1]), "other trials"),
        (lambda: te(*(part.rename(trial="subject") for part in (ARRAY[::-1], ARRAY))), "subjects"),
        (lambda: te(TIDY[TIDY.channel == "Fz"][::-1], TIDY[TIDY.channel == "Cz"]), "other trials"),
        (lambda: vicinal.entropy(WIDE.reset_index(), trials="trial", discrete=("x", 2)), "name"),
        (lambda: course([epochs(TRIALS[:3]), epochs(TRIALS[3:], start=0)]), "different times"),
        (lambda: course(WIDE.drop(("d", START))), "different times"),
        (lambda: vicinal.group_links([]), "no recordings"),
        (lambda: vicinal.knn(epochs(), 1), "points is MNE's EpochsArray"),
        (lambda: vicinal.Index(raw()), "points is MNE's RawArray"),
        (lambda: te(epochs().pick("Fz"), TRIALS[..., 1:2]), "target has not"),
        (lambda: te(FORMS["interleaved rows"]().Fz, SERIES[:, 1]), "target has not"),
    ],
)
def test_what_does_not_fit_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_group_in_any_form():
    halves = TRIALS.reshape(2, 3, 50, 4)
    labels = ["s1", "s2"]
    frame = WIDE.reset_index().assign(subject=np.repeat(labels, 150))
    groups = [
        halves,
        [epochs(half) for half in halves],
        dict(zip(labels, halves, strict=True)),
        xr.DataArray(halves, dims=["subject", "trial", "time", "channel"]).transpose(),
        frame,
        frame.set_index(["subject", "trial", "time"]),
        as_polars(frame),
    ]
    for group in groups:
        names_the_column = group is frame or isinstance(group, pl.DataFrame)
        found = as_groups({"a": group}, {"trials": "trial"} if names_the_column else {})["a"]
        assert_same(np.array([part.samples.values for part in found]).ravel(), SERIES.ravel())
        assert [part.trials.tolist() for part in found] == [[50] * 3] * 2
    with pytest.raises(ValueError, match="one EpochsArray"):
        vicinal.group_links(epochs())


def test_paired_groups_are_matched_by_their_subjects():
    def compare(a, b):
        return vicinal.compare_groups(a, b, paired=True, links=[(0, 1)], surrogates=63)

    a, b = list(TRIALS), list(chain(600)[300:].reshape(TRIALS.shape))
    expected = compare(a, b)
    assert compare(a, b[::-1]) != expected
    by_subject = dict(zip("uvwxyz", a, strict=True))
    assert compare(by_subject, dict(zip("zyxwvu", b[::-1], strict=True))) == expected
    assert compare(by_subject, dict(zip("UVWXYZ", b, strict=True))) == expected
    with pytest.raises(ValueError, match=r"a\['z'\] has no partner"):
        compare(by_subject, dict(zip("tuvwxy", b, strict=True)))


def test_the_recordings_of_a_study_must_fit_each_other():
    marked = epochs()
    marked.info["bads"] = ["Pz"]
    for other, names, message in [
        (marked, None, "b marks Pz as bad, but a does not"),
        (epochs(rate=100), None, "b has 100 samples a second"),
        (epochs(start=0), None, "begin at 0 s"),
        (ARRAY[:, ::-1].assign_coords(time=START - np.arange(50) / RATE), None, "in b.*backwards"),
        (epochs(names=NAMES[::-1]), list("abcd"), "names goes by place"),
    ]:
        with pytest.raises(ValueError, match=message):
            vicinal.compare_conditions(epochs(), other, names=names)
    frames = [
        pd.DataFrame({"x": [0.0, 1], "state": words}) for words in (["up", "down"], ["down", "up"])
    ]
    a, b = as_recordings(dict(zip("ab", frames, strict=True)), {}).values()
    assert_same(a.samples.values[0, :, 1], b.samples.values[0, ::-1, 1])
