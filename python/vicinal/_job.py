"""One call of the library, as a value that can be run here or cut up and sent to workers."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple

from ._chunks import Array, Chunks
from ._context import Progress, borrow
from ._library import C, sized
from ._options import Fields
from ._report import Report, read_report

# A job's results. Each begins with an axis of chunks or of points, along which parts are joined.
Results = dict[str, Array]
# A C function, and its arguments after the context.
Call = tuple[Any, tuple[object, ...]]


class Job(NamedTuple):
    # Makes room for the results and names the call that fills it. At module level, for pickle.
    bind: Callable[["Job", ctypes.Structure, Results], Call]
    inputs: dict[str, Chunks]  # the first has the points
    chunks: int
    fields: Fields
    request: Any = None  # whatever else `bind` needs

    @property
    def points(self) -> Chunks:
        return next(iter(self.inputs.values()))


class Outcome(NamedTuple):
    results: Results
    report: Report


def _options(job: Job) -> ctypes.Structure:
    fields = job.fields
    if (trials := fields.get("trial_lengths")) is not None:
        fields = {**fields, "trials": len(trials), "trial_lengths": trials.ctypes.data}
    options = sized(C.options, chunks=job.chunks, **fields)
    if (lengths := job.points.lengths) is not None:
        options.chunk_lengths = lengths.ctypes.data
    if (queries := job.inputs.get("queries")) and queries.lengths is not None:
        options.query_lengths = queries.lengths.ctypes.data
    return options


def run_here(job: Job, progress: Progress | None) -> Outcome:
    options = _options(job)
    results: Results = {}
    function, arguments = job.bind(job, options, results)
    with borrow(job.fields.get("device")) as context:
        context.call_watched(options, progress, lambda: function(context.handle, *arguments))
        report = read_report(context)
    if "local_values" in results:  # a lag or an embedding leaves fewer points than rows
        results["local_values"] = results["local_values"][: report.points]
    return Outcome(results, report)
