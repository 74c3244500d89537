"""Runs a job as the caller asked: here or on an executor, with or without a progress bar."""

from ._executor import run_on
from ._job import Job, Results, run_here
from ._options import Common
from ._report import RawReport, this_thread
from ._warnings import issue_warnings


def run(job: Job, common: Common) -> tuple[Results, RawReport]:
    progress, executor = common.get("progress"), common.get("executor")
    if not progress:
        progress = None
    elif not callable(progress):
        return _run_with_bar(job, common)
    outcome = run_here(job, progress) if executor is None else run_on(executor, job, progress)
    results, report, warnings = outcome
    this_thread.report = report
    if warnings:
        issue_warnings((each for each in warnings if not each.flag & job.unwarned), job.chunks)
    return results, report


def _run_with_bar(job: Job, common: Common) -> tuple[Results, RawReport]:
    try:
        from tqdm.auto import tqdm
    except ImportError:
        raise ImportError("progress=True needs tqdm: `pip install tqdm`") from None
    with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
        outcome = run(job, {**common, "progress": lambda done: bar.update(int(100 * done) - bar.n)})
        bar.update(100 - bar.n)
    return outcome
