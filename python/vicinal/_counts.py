"""The distances and counts behind a mutual information, by the library's fused search."""

import ctypes

import numpy as np

from ._chunks import Array, into
from ._job import Call, Job, Results
from ._library import C, library, sized
from ._options import Common
from ._run import run

_X, _Y, _Z = 1, 2, 4


def neighbour_counts(estimate: Job, common: Common) -> list[Array]:
    """Each point's distance to its nearest neighbour, then nx and ny, or nxz, nyz and nz."""
    fields = dict(estimate.fields)
    request = fields.pop("k"), fields.pop("algorithm")
    job = estimate._replace(bind=_bind, fields=fields, request=request)
    distances, *counts = run(job, common).results.values()
    return [distances[:, 0].copy(), *counts]


def _bind(job: Job, options: ctypes.Structure, results: Results) -> Call:
    k, algorithm = job.request
    rows = job.points.rows_in(job.chunks)
    results["distances"] = np.empty((rows, k))
    flags = C.PER_VARIABLE | C.INCLUSIVE if algorithm == 2 else 0
    counts = []
    for space in (_X | _Z, _Y | _Z, _Z) if "z" in job.inputs else (_X, _Y):
        room = results[f"counts {space}"] = np.empty(rows, np.int64)
        counts.append(sized(C.count, flags=flags, variables=space, counts=into(room)))
    variables = [each.view(job.chunks) for each in job.inputs.values()]
    request = sized(
        C.request,
        flags=C.PREPARE,
        variables=(C.array * len(variables))(*variables),
        variable_count=len(variables),
        counts=(C.count * len(counts))(*counts),
        count_count=len(counts),
        k=k,
        distances=into(results["distances"]),
    )
    return library().search, (request, options)
