"""Local values in the shape of the trials that the data came in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ._chunks import Array, Chunks, Lengths
from ._job import Job


@dataclass(frozen=True)
class TrialShape:
    trials: Lengths | None  # those of one chunk or of all; None if each chunk is one trial
    rows: Array | None = None  # the container's row of each sample, if it has one row a sample

    def lengths(self, variable: Chunks) -> Lengths:
        return variable.lengths_in(variable.number) if self.trials is None else self.trials

    def is_reordered(self) -> bool:
        return self.rows is not None and bool((np.diff(self.rows) != 1).any())

    def filled(self, local_values: Array, job: Job, skipped: int) -> Any:
        """Each trial lacks `skipped` values: at its start, or after a negative lag at its end."""
        chunk_lengths = job.points.lengths_in(job.chunks)
        trials = np.asarray(job.fields.get("trials") if self.trials is None else self.trials)
        if trials.ndim == 0:
            count = trials.item() or 1
            trials = np.repeat(chunk_lengths // count, count)
        trials = np.tile(trials, chunk_lengths.sum() // trials.sum())
        ends = np.cumsum(trials)
        from_end = np.repeat(ends, trials) - 1 - np.arange(ends[-1])
        from_start = np.repeat(trials, trials) - 1 - from_end
        values = np.full(ends[-1], np.nan)
        values[(from_end if job.fields.get("lag", 0) < 0 else from_start) >= skipped] = local_values

        chunk_ends = np.cumsum(chunk_lengths)[:-1]
        trials_of_chunks = np.split(trials, np.searchsorted(ends, chunk_ends, "right"))
        chunks = list(map(self._of_chunk, np.split(values, chunk_ends), trials_of_chunks))
        if job.form == "one":
            return chunks[0]
        return np.array(chunks) if job.form == "stack" and np.ptp(trials) == 0 else chunks

    def _of_chunk(self, values: Array, trials: Lengths) -> Any:
        if self.rows is not None:
            return values[np.argsort(self.rows)]
        if self.trials is None:
            return values
        if np.ptp(trials) == 0:
            return values.reshape(len(trials), -1)
        return np.split(values, np.cumsum(trials)[:-1])
