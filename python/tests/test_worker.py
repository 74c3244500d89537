"""Which GPU a worker takes, on made-up machines."""

import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from vicinal import _worker
from vicinal._job import Job

MACHINE = [
    SimpleNamespace(
        index=index, gpu=gpu, float64=True, name=name, vendor=platform, platform=platform
    )
    for index, (gpu, name, platform) in enumerate(
        [
            (True, "H100", "NVIDIA"),
            (True, "H100", "NVIDIA"),
            (True, "A100", "NVIDIA"),
            (True, "UHD Graphics", "Intel"),
            (False, "cpu", "PoCL"),
        ]
    )
]


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in ("VICINAL_DEVICE", *_worker._LOCAL_RANK_VARIABLES):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("named", "variable", "best", "expected"),
    [
        (None, "", 0, [b"0", b"1", b"2", b"0"]),
        (b"gpu", "", 0, [b"0", b"1", b"2", b"0"]),
        (b"h100", "a100", 0, [b"0", b"1", b"0", b"1"]),
        (None, "h100", 0, [b"0", b"1", b"0", b"1"]),
        (b"1", "", 1, [b"1"] * 4),
        (None, "1", 1, [None] * 4),
        (b"cpu", "", 4, [b"cpu"] * 4),
    ],
)
def test_workers_spread_over_the_gpus_that_were_asked_for(
    monkeypatch, named, variable, best, expected
):
    monkeypatch.setenv("VICINAL_DEVICE", variable)
    monkeypatch.setattr(_worker, "devices", lambda: MACHINE)
    monkeypatch.setattr(_worker, "chosen_index", lambda *options: best)
    monkeypatch.setattr(_worker, "local_rank", iter(range(4)).__next__)
    job = Job(None, {}, 1, "one", {"device": named})
    assert [_worker.on_own_device(job).fields["device"] for _ in range(4)] == expected


def test_rank_comes_from_mpi_before_slurm(monkeypatch):
    alone = _worker.local_rank()
    monkeypatch.setenv("SLURM_LOCALID", "3")
    assert _worker.local_rank() == alone + 3
    monkeypatch.setenv("OMPI_COMM_WORLD_LOCAL_RANK", "2")
    assert _worker.local_rank() == alone + 2


def test_threads_of_a_pool_have_consecutive_ranks():
    together = threading.Barrier(3)

    def rank(_):
        together.wait()
        return _worker.local_rank()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(each % 3 for each in pool.map(rank, range(3))) == [0, 1, 2]
