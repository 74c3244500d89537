"""Analyses from Python. The C tests compare their numbers with plain implementations."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from support import ENVIRONMENT, NAMES, QUICK, ROOT, assert_same, chain
from workloads import Wrapper

import vicinal

DATA = chain(300)
FRAME = pd.DataFrame(DATA, columns=NAMES)


def pairs_of(network):
    return [link[:3] for link in network.links]


def test_the_defaults_find_a_chain_and_not_its_shortcut():
    network = vicinal.infer_network(FRAME)
    assert pairs_of(network) == [("Fz", "Cz", (2,)), ("Cz", "Pz", (1,))]
    assert [network.options[name] for name in ("procedure", "correction")] == ["fitted", "fdr_bh"]
    assert ("Fz", "Pz", (3,)) in pairs_of(vicinal.infer_network(FRAME, multivariate=False))


def test_idtxls_procedure_finds_a_chain_and_not_its_shortcut():
    network = vicinal.infer_network(FRAME, procedure="idtxl")
    assert pairs_of(network) == [("Fz", "Cz", (2,)), ("Cz", "Pz", (1,))]
    assert np.argwhere(network.adjacency).tolist() == [[0, 1], [1, 2]]
    assert network.targets["Cz"].sources[0][:2] == ("Fz", 2)
    assert np.isnan(network.targets["Fz"].p_value)
    assert network.options["correction"] == "fdr_by"
    assert "Fz -> Cz at lag 2" in repr(network)
    assert ("Fz", "Pz", (3,)) in pairs_of(vicinal.infer_network(FRAME, multivariate=False, **QUICK))


def test_channels_go_by_name_or_by_place():
    by_name = vicinal.infer_network(FRAME, targets="Pz", sources=["Cz", 3], **QUICK)
    assert by_name == vicinal.infer_network(DATA, names=NAMES, targets=2, sources=(1, 3), **QUICK)
    assert pairs_of(vicinal.infer_network(DATA, targets=range(2), **QUICK)) == [(0, 1, (2,))]


def test_trials_come_from_the_shape_or_from_the_argument():
    equal, unequal = (vicinal.pairwise(DATA, trials=each) for each in (3, [120, 180]))
    assert equal != unequal
    assert vicinal.pairwise(DATA.reshape(3, 100, 4)) == equal
    assert vicinal.pairwise([DATA[:120], DATA[120:]]) == unequal
    frames = vicinal.pairwise([FRAME[:120], FRAME[120:]])
    assert frames.channels == NAMES
    assert_same(frames.estimates, unequal.estimates)


def test_a_scan():
    scan = vicinal.pairwise(FRAME, delays=range(1, 4), surrogates=199)
    assert scan.estimates[0, 2, 2] == vicinal.transfer_entropy(FRAME.Fz, FRAME.Pz, delay=3)
    assert np.argwhere(scan.adjacency).tolist() == [[0, 1], [0, 2], [1, 2]]
    assert scan.best_delays[scan.adjacency].tolist() == [2, 3, 1]
    assert (scan.p_values[scan.adjacency] == 1 / 200).all()
    untested = vicinal.pairwise(FRAME, delays=0, measure="mi")
    assert untested.p_values is untested.adjacency is None
    assert untested.estimates[0, 1, 0] == vicinal.mutual_information(FRAME.Fz, FRAME.Cz)


@pytest.mark.parametrize("criterion", ["storage", "ragwitz"])
def test_an_embedding_finds_the_lags_of_a_map(criterion):
    series = np.random.default_rng(0).uniform(-0.1, 0.1, 600)
    for t in range(4, len(series)):
        series[t] += np.sin(3 * series[t - 1]) + np.cos(3 * series[t - 4])
    found = vicinal.choose_embedding(series, criterion=criterion, max_history=3)
    assert (found.history, found.step, found.scores.shape) == (2, 3, (3, 4))
    both = np.column_stack([series, series[::-1]])
    assert vicinal.pairwise(both, history="auto", max_history=3).pasts[0] == (1, 4)


def test_warnings_are_raised_and_kept():
    with pytest.warns(vicinal.DuplicateChannelWarning, match="channel Oz of channel Fz") as caught:
        scan = vicinal.pairwise(FRAME.assign(Oz=2 * FRAME.Fz))
    assert caught[0].filename == __file__
    assert list(scan.warnings) == ["duplicate_channel"]
    assert scan.best_delays[0, 3] == -1


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (FRAME, {"targets": ["Xz"]}, "no channel is named 'Xz'; there are Fz, Cz"),
        (DATA, {"targets": [4]}, "target 4 is no channel"),
        (DATA, {"targets": np.ones(4, bool)}, "not a mask"),
        (DATA, {"sources": []}, "empty"),
        (DATA, {"names": "abc"}, "3 names for 4 channels"),
        (DATA, {"names": "abca"}, "two channels are named 'a'"),
        (DATA, {"max_lag": 0}, "min_lag is 1"),
        (DATA, {"alpha": 0}, "between 0 and 1"),
        (DATA, {"surrogates": 0}, "at least 1"),
        (DATA, {"correction": "holm"}, "bonferroni"),
        (DATA, {"measure": "ais"}, "te, mi"),
        (DATA.T, {}, "transpose"),
        (DATA.reshape(3, 100, 4), {"trials": 3}, "has trials already"),
        (FRAME.mask(FRAME.index.to_series() == 7, axis=0), {}, "channel Fz.* row 7"),
        ([FRAME, FRAME[NAMES[1:]]], {}, "the same columns"),
        ((FRAME, FRAME[NAMES[1:]]), {}, "the same columns"),
        (DATA, {"names": [1, 2, 3, 4], "targets": 2}, "could be a place from 0 or the name"),
        (FRAME.assign(Oz=pd.Timestamp(2020, 1, 1)), {"targets": "Oz"}, "column 'Oz'"),
        (DATA.reshape(3, 10, 10, 4), {}, r"\[trials, samples, channels\]"),
        (DATA, {"checkpoint": "a\0b"}, "null character"),
    ],
)
def test_a_bad_request_names_its_cause(data, arguments, message):
    with pytest.raises(ValueError, match=message):
        vicinal.infer_network(data, **arguments)


def test_dead_channels_do_not_count_in_a_correction():
    padded = np.column_stack([DATA, np.ones((len(DATA), 6))])
    with pytest.warns(vicinal.ConstantDataWarning):
        scan, network = (
            vicinal.pairwise(padded, surrogates=299),
            vicinal.infer_network(padded, **QUICK),
        )
    assert scan.adjacency[1, 2]
    assert network.options == vicinal.infer_network(DATA, **QUICK).options
    assert network.links == vicinal.infer_network(DATA, **QUICK).links


def test_trials_with_channels_before_samples_are_refused():
    with pytest.raises(ValueError, match="wrong way round, swap them"):
        vicinal.pairwise(DATA.reshape(30, 10, 4).transpose(0, 2, 1))


def test_progress_rises_and_ctrl_c_loses_no_step(tmp_path):
    seen = []
    expected = vicinal.infer_network(DATA, progress=seen.append, validate=True, **QUICK)
    assert vicinal.last_report().validated_queries > 0
    assert seen == sorted(seen)
    assert 0 < seen[len(seen) // 2] < seen[-1] == 1

    def interrupt(done):
        if done > 0.75:
            os.kill(os.getpid(), signal.SIGINT)

    signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    path = tmp_path / "state"
    vicinal.infer_network(DATA, **QUICK)
    launches = vicinal.last_report().launches
    with pytest.raises(KeyboardInterrupt):
        vicinal.infer_network(DATA, progress=interrupt, checkpoint=path, **QUICK)
    assert vicinal.infer_network(DATA, checkpoint=path, **QUICK) == expected
    assert vicinal.last_report().launches < launches / 2
    assert vicinal.infer_network(DATA, checkpoint=path, **QUICK) == expected
    assert vicinal.last_report().launches == 0
    with pytest.raises(vicinal.CheckpointError, match="state was made with another seed"):
        vicinal.infer_network(DATA, checkpoint=path, seed=1, **QUICK)


# Integers, so that the data has the same bits on every system. No two options are equal, so that
# each must be at its own place among the settings.
WHOLE_NUMBERS = np.arange(450).reshape(150, 3) ** 3 % [1009, 3, 1013]
EVERY_SETTING = {
    "k": 0.03,
    "theiler": 2,
    "noise": 1e-6,
    "seed": 7,
    "step": 3,
    "source_step": 4,
    "discrete": 1,
    "transform": "ranks",
    "surrogates": 19,
    "scheme": "blocks",
    "scheme_size": 6,
    "alpha": 0.1,
}
CHECKPOINTED = {
    "infer_network": {
        "min_lag": 0,
        "max_lag": 8,
        "max_history": 5,
        "targets": [2, 0],
        "sources": [1, 2],
    },
    "pairwise": {"delays": [9, 0], "history": 2, "source_history": 5, "correction": None},
}


@pytest.mark.filterwarnings("ignore::vicinal.MisleadingResultWarning")
@pytest.mark.parametrize("name", CHECKPOINTED)
def test_checkpoints_of_version_1_resume_with_every_setting(tmp_path, name):
    path = shutil.copy(ROOT / f"tests/stored/checkpoint-1-{name}", tmp_path)
    getattr(vicinal, name)(WHOLE_NUMBERS, checkpoint=path, **EVERY_SETTING, **CHECKPOINTED[name])
    assert vicinal.last_report().launches == 0


def test_a_checkpoint_of_version_1_keeps_its_procedure_with_an_executor(tmp_path):
    path = shutil.copy(ROOT / "tests/stored/checkpoint-1-infer_network", tmp_path)
    resume = partial(vicinal.infer_network, WHOLE_NUMBERS, checkpoint=path, **EVERY_SETTING)
    with warnings.catch_warnings(), ThreadPoolExecutor(1) as pool:
        warnings.simplefilter("ignore", vicinal.MisleadingResultWarning)
        network = resume(executor=pool, **CHECKPOINTED["infer_network"])
        assert network.options["procedure"] == "idtxl"
        assert resume(**CHECKPOINTED["infer_network"]) == network
        with pytest.raises(vicinal.CheckpointError, match="another procedure"):
            resume(procedure="fitted", **CHECKPOINTED["infer_network"])


@pytest.mark.filterwarnings("ignore::vicinal.MisleadingResultWarning")
def test_a_checkpoint_of_version_2_opens_whole(tmp_path):
    path = shutil.copy(ROOT / "tests/stored/checkpoint-2", tmp_path)
    recording = WHOLE_NUMBERS + np.roll(WHOLE_NUMBERS, (1, 1), (0, 1)) * [0, 1, 0]
    network = vicinal.infer_network(recording, max_lag=2, conditional=2, checkpoint=path)
    assert vicinal.last_report().launches == 0
    stored = vicinal.load(ROOT / "tests/stored/network-1-fitted.json")
    assert network.links == stored.links != []
    assert network.links[0].statistic == stored.links[0].statistic
    assert_same([network.p_values, network.strengths], [stored.p_values, stored.strengths])


def test_a_process_that_is_killed_in_mid_run_resumes_to_the_same_bits(tmp_path):
    path = tmp_path / "state"
    code = f"""if True:
        import support, time, vicinal
        slowly = lambda done: time.sleep(0.01 if done < 0.6 else 0.5)
        arguments = dict(support.QUICK, checkpoint={str(path)!r}, progress=slowly)
        vicinal.infer_network(support.chain(300), **arguments)
    """
    with subprocess.Popen([sys.executable, "-c", code], env=ENVIRONMENT) as child:
        versions = set()
        while len(versions) < 3 and child.poll() is None:
            versions.update([path.read_bytes()] if path.exists() else [])
            time.sleep(0.01)
        child.kill()
    assert child.returncode == -signal.SIGKILL
    assert vicinal.infer_network(DATA, checkpoint=path, **QUICK) == vicinal.infer_network(
        DATA, **QUICK
    )


def test_an_executor_keeps_each_finished_target_in_the_checkpoint(tmp_path):
    parts = []
    two_are_kept = threading.Event()

    def note_progress(done):
        if done >= 2 / len(NAMES):
            two_are_kept.set()

    def fail_third(task, job):
        parts.append(job.fields["part"])
        if len(parts) == 3:
            two_are_kept.wait()
            raise ConnectionError
        return task(job)

    with ThreadPoolExecutor(1) as pool:
        arguments = {
            "checkpoint": tmp_path / "state",
            "executor": Wrapper(pool, fail_third),
            "progress": note_progress,
            **QUICK,
        }
        with pytest.raises(ConnectionError):
            vicinal.infer_network(DATA, **arguments)
        assert vicinal.infer_network(DATA, **arguments) == vicinal.infer_network(DATA, **QUICK)
    assert parts[-2:] == [2, 3]
    assert parts.count(0) == parts.count(1) == 1


DAYS = FRAME.set_index(pd.bdate_range("2020-01-01", periods=len(FRAME), tz="UTC"))
WITH_A_HOLE = pd.concat([DAYS[:100], DAYS[200:]])


def test_an_index_of_dates_is_a_time_axis():
    assert vicinal.pairwise(DAYS) == vicinal.pairwise(FRAME)
    assert vicinal.pairwise(WITH_A_HOLE, trials=2) == vicinal.pairwise([DAYS[:100], DAYS[200:]])
    backwards = DAYS[::-1]
    assert vicinal.mutual_information(backwards.Fz, backwards.Cz) == vicinal.mutual_information(
        DATA[::-1, 0], DATA[::-1, 1]
    )
    for call in (
        lambda: vicinal.pairwise(backwards),
        lambda: vicinal.pairwise(WITH_A_HOLE),
        lambda: vicinal.pairwise([DAYS, backwards]),
        lambda: vicinal.pairwise(backwards.T, axes=("channels", "samples")),
        lambda: vicinal.transfer_entropy(DATA[:, 0], backwards.Cz),
        lambda: vicinal.active_information_storage([backwards.Cz], axes=("trials", "samples")),
    ):
        with pytest.raises(ValueError, match="time"):
            call()
