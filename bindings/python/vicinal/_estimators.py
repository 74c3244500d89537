"""The information estimators. Their arguments go to the library under the same names."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from ._chunks import per_chunk, per_point
from ._measures import Conditional, array_names, job_with_shape
from ._options import Estimating, Trials, add_common
from ._run import run

if TYPE_CHECKING:
    from typing_extensions import Unpack


def mutual_information(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike | None = None,
    *,
    k: float = 4,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    lag: int = 0,
    **common: Unpack[Estimating],
) -> Any:
    """I(X;Y), or I(X;Y|Z), in nats and never clipped: a float, or an array with one a chunk.

    k, algorithm  the neighbours, as a number or a part of the points; Kraskov's algorithm 1 or 2
    theiler       rows at most this far apart in the same trial are no neighbours
    trials        the trials' lengths, how many equal ones each chunk has, or the column of a data
                  frame that names them
    normalise     bring each column of each chunk to mean 0 and deviation 1
    noise, seed   uniform noise that breaks ties, in deviations: 1e-8 by default (1e-4 in float32),
                  0 for none
    local         return one value a point instead; a chunk's mean is its estimate, and a point
                  that is left out has NaN. Data that has trials by itself gets them back as
                  [trials, samples], with NaN for the samples that a lag uses up.
    lag           pair x[t - lag] with y[t] and z[t], within each trial
    """
    return _estimate("mi", **locals())


def transfer_entropy(
    source: ArrayLike,
    target: ArrayLike,
    conditional: Conditional = None,
    *,
    history: int = 1,
    source_history: int = 1,
    delay: int = 1,
    step: int = 1,
    source_step: int | None = None,
    k: float = 4,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    **common: Unpack[Estimating],
) -> Any:
    """The information in the source's past about `target[t]`, given the target's past.

    The source's past is `source[t - delay - j * source_step]` for j < source_history, and the
    target's is `target[t - 1 - i * step]` for i < history; `source_step` defaults to `step`.
    `conditional` is further series to condition on: an array, taken at t - 1, or one or several
    `Condition`s. The other arguments and the result are those of `mutual_information`.
    """
    return _estimate("te", **locals())


def active_information_storage(
    series: ArrayLike,
    *,
    history: int = 1,
    step: int = 1,
    k: float = 4,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    **common: Unpack[Estimating],
) -> Any:
    """The information about `series[t]` in its past, `series[t - 1 - i * step]` for i < history.

    The other arguments and the result are those of `mutual_information`.
    """
    return _estimate("ais", **locals())


def entropy(
    x: ArrayLike,
    *,
    k: float = 4,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    **common: Unpack[Estimating],
) -> Any:
    """The Kozachenko-Leonenko entropy, in the data's own units whether normalised or not.

    The arguments and the result are those of `mutual_information`.
    """
    return _estimate("entropy", **locals())


def total_correlation(
    x: ArrayLike,
    *,
    k: float = 4,
    algorithm: int = 1,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    **common: Unpack[Estimating],
) -> Any:
    """All that the columns of `x` share: the sum of their entropies, less their joint entropy.

    Each column is a variable. The arguments and the result are those of `mutual_information`.
    """
    return _estimate("tc", **locals())


def dual_total_correlation(
    x: ArrayLike,
    *,
    k: float = 4,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    **common: Unpack[Estimating],
) -> Any:
    """The joint entropy of the columns of `x`, less each one's entropy given all others.

    Each column is a variable. The arguments and the result are those of `entropy`.
    """
    return _estimate("dtc", **locals())


def o_information(
    x: ArrayLike,
    *,
    k: float = 4,
    theiler: int = 0,
    trials: Trials = None,
    normalise: bool = True,
    noise: float | None = None,
    seed: int = 0,
    local: bool = False,
    **common: Unpack[Estimating],
) -> Any:
    """The total correlation less its dual: positive for redundancy, negative for synergy.

    Each column is a variable. The arguments and the result are those of `entropy`.
    """
    return _estimate("oinfo", **locals())


def _estimate(command: str, common: Estimating, **arguments: Any) -> Any:
    data = {name: arguments.pop(name) for name in array_names(command)}
    job, shape = job_with_shape(command, data, add_common(arguments, common))
    results, report = run(job, common)
    if "local_values" not in results:
        return per_chunk(results["estimates"], job.form)
    if shape is None:
        return per_point(results["local_values"], job.form, results["chunk_points"])
    return shape.filled(results["local_values"], job, report.skipped_rows)
