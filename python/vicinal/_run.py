"""Runs a job as the caller asked: here or on an executor, with or without a progress bar."""

from ._context import Progress
from ._executor import run_on
from ._job import Job, Outcome, run_here
from ._options import Common
from ._report import remember


def run(job: Job, common: Common) -> Outcome:
    progress = common.get("progress")
    if progress and not callable(progress):
        return _run_with_bar(job, common)
    return _run(job, common, progress or None)


def _run(job: Job, common: Common, progress: Progress | None) -> Outcome:
    executor = common.get("executor")
    outcome = run_here(job, progress) if executor is None else run_on(executor, job, progress)
    remember(outcome.report)
    return outcome


def _run_with_bar(job: Job, common: Common) -> Outcome:
    try:
        from tqdm.auto import tqdm
    except ImportError:
        raise ImportError("progress=True needs tqdm: `pip install tqdm`") from None
    with tqdm(total=100, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
        outcome = _run(job, common, lambda done: bar.update(int(100 * done) - bar.n))
        bar.update(100 - bar.n)
    return outcome
