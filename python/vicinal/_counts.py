"""The counts and distances behind a mutual information, by the library's fused search."""

import ctypes
from dataclasses import replace

import numpy as np

from ._chunks import Array, into
from ._job import Call, Job, Results
from ._library import C, library, sized
from ._options import Common, Fields
from ._run import run

_X, _Y, _Z = 1, 2, 4


def neighbour_counts(estimate: Job, common: Common) -> list[Array]:
    """Each point's nx and ny, or nxz, nyz and nz, exactly as the estimate used them."""
    request = estimate.fields["k"], estimate.fields["algorithm"]
    fields = _without(estimate.fields, "k", "algorithm")
    job = replace(estimate, bind=_bind_counts, fields=fields, request=request)
    return list(run(job, common)[0].values())


def nearest_distances(estimate: Job, common: Common) -> Array:
    """Each point's distance to its nearest neighbour in the joint space, before any noise."""
    fields = _without(estimate.fields, "k", "algorithm", "noise", "seed")
    fields["flags"] |= C.NO_NOISE
    return run(replace(estimate, bind=_bind_distances, fields=fields), common)[0]["distances"]


def _without(fields: Fields, *names: str) -> Fields:
    return {name: value for name, value in fields.items() if name not in names}


def _bind_counts(job: Job, options: ctypes.Structure, results: Results) -> Call:
    k, algorithm = job.request
    flags = C.PER_VARIABLE | C.INCLUSIVE if algorithm == 2 else 0
    counts = []
    for space in (_X | _Z, _Y | _Z, _Z) if "z" in job.inputs else (_X, _Y):
        room = results[f"counts {space}"] = np.empty(job.points.rows_in(job.chunks), np.int64)
        counts.append(sized(C.count, flags=flags, variables=space, counts=into(room)))
    return _search(
        job, options, k=k, counts=(C.count * len(counts))(*counts), count_count=len(counts)
    )


def _bind_distances(job: Job, options: ctypes.Structure, results: Results) -> Call:
    results["distances"] = np.empty(job.points.rows_in(job.chunks))
    return _search(job, options, k=1, kth_distances=into(results["distances"]))


def _search(job: Job, options: ctypes.Structure, **wanted: object) -> Call:
    variables = [each.view(job.chunks) for each in job.inputs.values()]
    request = sized(
        C.request,
        flags=C.PREPARE,
        variables=(C.array * len(variables))(*variables),
        variable_count=len(variables),
        **wanted,
    )
    return library().search, (request, options)
