"""Feature scores for scikit-learn."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _measures
from ._chunks import as_floats
from ._library import C
from ._options import Common, estimator_fields, integer
from ._run import run

if TYPE_CHECKING:
    from typing_extensions import Unpack


def mutual_info_regression(
    X: ArrayLike,
    y: ArrayLike,
    *,
    n_neighbors: int = 4,
    random_state: int | np.random.RandomState | None = None,
    **common: Unpack[Common],
) -> NDArray[np.float64]:
    """The mutual information of each column of `X` with `y`; a `score_func` for scikit-learn.

    The scores are those of `mutual_information`, with `n_neighbors` for k and `random_state` for
    the seed. So unlike scikit-learn's they are not clipped at 0, the default k is 4 and not 3, and
    without a `random_state` they are the same every time. Features are taken as continuous.
    """
    features, target = as_floats("X", X), as_floats("y", y)
    if features.ndim != 2 or target.ndim not in (1, 2):
        raise ValueError(
            f"X has shape {features.shape} and y {target.shape}; they must be [samples, features] "
            "and [samples]"
        )
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    seed = 0 if random_state is None else integer("random_state", random_state, 0)
    fields = estimator_fields(common, k=integer("n_neighbors", n_neighbors, 1), seed=seed)
    job = _measures.mutual_information(features.T[:, :, None], target, None, fields, False)
    job.unwarned = C.WARN_CONSTANT_DATA  # a constant feature is expected to score 0
    return run(job, common)[0]["estimates"]
