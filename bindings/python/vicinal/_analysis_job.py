"""One analysis, as a value that can be run here or shared out among an executor's workers."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ._context import Progress, borrow
from ._executor import as_executor, submit_all
from ._measures import array_names
from ._options import Common, Fields
from ._recording import Recording
from ._report import RawReport, merge_reports, portable, this_thread
from ._run import progress_function
from ._warnings import RawWarning, issue_warnings
from ._worker import Pool, describe_pool, local_rank

Document = dict[str, Any]  # A result of the library's; docs/reference/formats.md has its members.

# Several, so that a worker whose targets are quick takes more of them.
_PARTS_FOR_A_WORKER = 4
# A part is saved only once all its targets are done, and each saving writes the state of all pairs.
_PARTS_OF_A_CHECKPOINT = 100


@dataclass(frozen=True)
class AnalysisJob:
    command: str
    recording: Recording  # of several, the first
    fields: Fields  # the options, by name
    # If the command is a study: the recordings of each of its arrays.
    arrays: Mapping[str, Recording | list[Recording]] | None = None

    def with_options(self, **options: Any) -> "AnalysisJob":
        return replace(self, fields={**self.fields, **options})


@dataclass(frozen=True)
class Findings:
    """All that the library tells of an analysis, in a form that can be pickled."""

    document: Document
    report: RawReport
    warnings: list[RawWarning]


def analyse(job: AnalysisJob, common: Common) -> Findings:
    executor = common.get("executor")
    with progress_function(common) as progress:
        if executor is None:
            findings = _analyse_here(job, progress)
        elif job.command == "embedding":  # it has no targets to share out
            executor = as_executor(executor)
            task = partial(_analyse_part, describe_pool(executor))
            findings = executor.submit(task, job).result()
        else:
            findings = _share_out(as_executor(executor), job, progress)
    this_thread.report = findings.report
    issue_warnings(findings.warnings, 1)
    return findings


def _share_out(executor: Executor, job: AnalysisJob, progress: Progress | None) -> Findings:
    """This process checks the request, joins the workers' states and keeps the checkpoint."""
    whole = _analyse_here(job.with_options(gather=True), None)
    reports = []

    def join(_: int, part: Findings) -> None:
        nonlocal whole
        states = whole.document["state"], part.document["state"]
        whole = _analyse_here(job.with_options(gather=True, states=states), None)
        reports.append(part.report)

    pool = describe_pool(executor)
    finished, state = whole.document["finished"], whole.document["state"]
    least = _PARTS_OF_A_CHECKPOINT if job.fields.get("checkpoint") else 1
    count = min(len(finished), max(least, _PARTS_FOR_A_WORKER * pool.size))
    parts = [
        job.with_options(checkpoint=None, states=state, part=i, parts=count)
        for i in range(count)
        if not finished[i::count].all()
    ]
    submit_all(executor, partial(_analyse_part, pool), parts, join, progress)
    del whole.document["finished"], whole.document["state"]
    return replace(whole, report=merge_reports(reports, same_points=True)) if reports else whole


def _analyse_part(pool: Pool, job: AnalysisJob) -> Findings:
    """Runs on a worker."""
    return _analyse_here(job.with_options(local_rank=local_rank(pool)), None)


def _arrays_of(job: AnalysisJob) -> dict[str, Any]:
    if job.arrays is None:
        return {array_names(job.command)[0]: job.recording.samples.view(1)}
    return {
        name: [part.as_record() for part in array] if isinstance(array, list) else array.as_record()
        for name, array in job.arrays.items()
    }


def _analyse_here(job: AnalysisJob, progress: Progress | None) -> Findings:
    fields = job.fields
    arguments = {**_arrays_of(job), "names": job.recording.names}
    with borrow(fields.get("device"), fields.get("local_rank", 0), progress) as context:
        document = context.run(job.command, arguments, fields).whole()
        report, warnings = context.last_call()
    return Findings(document, portable(report), warnings)
