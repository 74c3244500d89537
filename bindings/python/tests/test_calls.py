"""Devices, progress, signals, threads and forks."""

import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ENVIRONMENT, coupled, run_python

import vicinal
from vicinal import _context

X, Y, Z = coupled(300)


def test_devices_can_be_listed_and_chosen():
    device = vicinal.devices()[-1]
    assert device.memory_bytes >= device.largest_allocation_bytes > 0
    for choice in (device.index, device.name):
        vicinal.mutual_information(X, Y, device=choice)
        assert vicinal.last_report().device_name == device.name
    with pytest.raises(vicinal.NoDeviceError, match="abacus"):
        vicinal.mutual_information(X, Y, device="abacus")


def test_common_arguments_reach_the_library():
    x, y, _ = coupled(40, 300)
    expected = vicinal.mutual_information(x, y).tolist()
    usual = vicinal.last_report()
    assert (usual.precision, usual.validated_queries) == ("float64", 0)

    limit = usual.peak_device_bytes // 4
    assert vicinal.mutual_information(x, y, validate=True, memory_limit=limit).tolist() == expected
    assert vicinal.last_report().validated_queries > 0
    assert vicinal.last_report().peak_device_bytes <= limit
    assert vicinal.mutual_information(x, y, method="reference").tolist() == expected
    assert vicinal.last_report().method == "reference"


FAILING_CALLS = """
    import vicinal
    for call in (vicinal.devices, lambda: vicinal.knn([1, 2, 3], 1)):
        try:
            call()
        except vicinal.NoDeviceError as error:
            assert isinstance(error, RuntimeError)
            print(" ".join(str(error).split()))
"""


def test_without_a_device_the_error_says_what_to_install(tmp_path):
    lines = run_python(FAILING_CALLS, OCL_ICD_VENDORS=str(tmp_path)).splitlines()
    assert ["pocl-opencl-icd" in line for line in lines] == [True, True]


def test_without_a_usable_loader_the_error_says_what_to_install(tmp_path):
    (tmp_path / "libOpenCL.so.1").symlink_to(Path(vicinal.__file__).with_name("libvicinal.so"))
    lines = run_python(FAILING_CALLS, LD_LIBRARY_PATH=str(tmp_path)).splitlines()
    assert ["ocl-icd-libopencl1" in line for line in lines] == [True, True]


def test_progress_rises_to_one_and_may_call_the_package():
    seen = []

    def progress(done):
        seen.append(done)
        return vicinal.mutual_information(X, Y)  # a true value does not cancel

    assert vicinal.mutual_information(X, Y, Z, progress=progress) == vicinal.mutual_information(
        X, Y, Z
    )
    assert seen == sorted(seen)
    assert seen[-1] == 1


def test_progress_bar(capsys):
    vicinal.mutual_information(X, Y)
    assert capsys.readouterr().err == ""
    vicinal.mutual_information(X, Y, progress=True)
    assert "100%" in capsys.readouterr().err


def test_progress_bar_without_tqdm(monkeypatch):
    monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    with pytest.raises(ImportError, match="pip install tqdm"):
        vicinal.mutual_information(X, Y, progress=True)


def test_an_exception_in_progress_cancels_the_call():
    expected = vicinal.mutual_information(X, Y)
    with pytest.raises(ZeroDivisionError):
        vicinal.mutual_information(X, Y, progress=lambda done: 1 / 0)
    assert vicinal.mutual_information(X, Y) == expected


LONG_CALL = """
import signal, support, vicinal
signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
x, y, _ = support.coupled(2_000_000)
before = vicinal.mutual_information(x[:300], y[:300], method="reference")
try:
    print("started", flush=True)
    vicinal.mutual_information(x, y, method="reference")  # would take hours
except KeyboardInterrupt:
    print(vicinal.mutual_information(x[:300], y[:300], method="reference") == before)
"""


def test_ctrl_c_stops_a_call_and_the_next_one_works():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-c", LONG_CALL], env=ENVIRONMENT, **pipes) as child:
        try:
            assert child.stdout.readline() == "started\n"
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            assert child.communicate()[0] == "True\n"
        finally:
            child.kill()


def test_other_threads_run_during_a_call():
    x, y, _ = coupled(300_000)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so the worker keeps the GIL until it gives it up
    try:
        vicinal.mutual_information(x, y)
        worker = threading.Thread(target=vicinal.mutual_information, args=(x, y))
        idle = len(_context._idle[None, 0])
        worker.start()
        seen_inside = False
        while worker.is_alive():
            seen_inside |= len(_context._idle[None, 0]) < idle
            time.sleep(0.001)
    finally:
        sys.setswitchinterval(interval)
    assert seen_inside


def test_threads_get_their_own_results_errors_and_reports():
    def call(rows):
        with pytest.raises(ValueError, match=str(rows + 1000)):
            vicinal.mutual_information(X[:rows], Y[:rows], k=rows + 1000)
        return vicinal.mutual_information(X[:rows], Y[:rows]), vicinal.last_report().points

    sizes = range(100, 300, 2)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(call, sizes)) == [(call(rows)[0], rows) for rows in sizes]


def test_threads_may_give_pocl_ever_larger_jobs():
    """PoCL remembers a kernel's widest launch until the process ends, so this needs a new one."""
    output = run_python("""
        import os, support, vicinal
        from concurrent.futures import ThreadPoolExecutor
        os.environ["POCL_MAX_PTHREAD_COUNT"] = "4"
        x, y, _ = support.coupled(9000)

        def estimate(rows):
            return vicinal.mutual_information(x[:rows], y[:rows], device="pocl")

        sizes = range(500, 9000, 16)
        with ThreadPoolExecutor(4) as pool:
            print(list(pool.map(estimate, sizes)) == [estimate(rows) for rows in sizes])
    """)
    assert output.strip() == "True"


def test_contexts_outlive_threads_until_released():
    vicinal.release()
    vicinal.mutual_information(X, Y)
    assert vicinal.last_report().compile_seconds > 0

    def compile_seconds():
        vicinal.mutual_information(X, Y)
        return vicinal.last_report().compile_seconds

    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(compile_seconds).result() == 0


def test_a_fork_works_before_the_first_call_and_is_refused_after():
    output = run_python("""
        import multiprocessing, support, vicinal
        x, y, _ = support.coupled(300)

        def in_child():
            with multiprocessing.get_context("fork").Pool(1) as pool:
                pool.apply(vicinal.release)
                return pool.apply(vicinal.mutual_information, (x, y))

        assert in_child() == vicinal.mutual_information(x, y)
        try:
            in_child()
        except vicinal.ForkedError as error:
            print(error)
    """)
    assert "spawn" in output
