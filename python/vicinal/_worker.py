"""Gives each worker on a machine its own GPU."""

import itertools
import os
import threading
from collections.abc import Sequence
from dataclasses import replace

from ._devices import Device, chosen_index, devices
from ._job import Job

# MPI's come first: under `sbatch`, the ranks of an `mpiexec` all inherit one SLURM_LOCALID.
_LOCAL_RANK_VARIABLES = (
    "OMPI_COMM_WORLD_LOCAL_RANK",
    "MPI_LOCALRANKID",
    "MV2_COMM_WORLD_LOCAL_RANK",
    "PALS_LOCAL_RANKID",
    "SLURM_LOCALID",
)

_thread_numbers = itertools.count()
_thread = threading.local()


def local_rank() -> int:
    """A number that is consecutive among the workers of one pool on one machine.

    A pool's workers differ in their launcher's rank, in their number as a child process (the
    standard library, joblib and Dask) or in their thread, so the sum of the three serves for all.
    """
    import multiprocessing  # slow to import, and only workers need it

    ranks = (os.environ.get(name, "") for name in _LOCAL_RANK_VARIABLES)
    launched = next((int(rank) for rank in ranks if rank.isdecimal()), 0)
    if not hasattr(_thread, "number"):
        _thread.number = next(_thread_numbers)
    return launched + sum(multiprocessing.current_process()._identity) + int(_thread.number)


def peers(best: Device, found: Sequence[Device], wanted: str) -> list[Device]:
    """The devices that are as right as `best` for a caller who asked for `wanted`."""
    if not best.gpu or wanted.isdecimal():
        return [best]
    any_name = wanted.lower() in ("", "gpu")
    return [
        device
        for device in found
        if (device.gpu, device.platform, device.float64) == (True, best.platform, best.float64)
        and (
            any_name
            or wanted.lower() in f"{device.name}\n{device.vendor}\n{device.platform}".lower()
        )
    ]


def on_own_device(job: Job) -> Job:
    named = job.fields.get("device")
    wanted = named.decode() if named else os.environ.get("VICINAL_DEVICE", "")
    found = devices()
    if sum(device.gpu for device in found) < 2 or wanted.isdecimal():
        return job
    choices = peers(found[chosen_index(named, job.fields.get("precision", 0))], found, wanted)
    if len(choices) < 2:
        return job
    own = choices[local_rank() % len(choices)]
    return replace(job, fields={**job.fields, "device": b"%d" % own.index})
