"""Makes the estimators known to IDTxl."""

import importlib
from concurrent.futures import Executor
from typing import Any

from . import _workarounds
from ._estimators import (
    Estimator,
    Kraskov,
    VicinalKraskovAIS,
    VicinalKraskovCMI,
    VicinalKraskovMI,
    VicinalKraskovTE,
)

_OWN = (VicinalKraskovAIS, VicinalKraskovCMI, VicinalKraskovMI, VicinalKraskovTE)
_STAND_INS = {"OpenCLKraskovCMI": VicinalKraskovCMI, "OpenCLKraskovMI": VicinalKraskovMI}

_by_name: dict[str, type[Kraskov]] = {}


def register(*, replace_opencl: bool = False, executor: Executor | None = None) -> None:
    """Lets IDTxl's settings name the estimators, and mends what breaks IDTxl under NumPy 2.

    replace_opencl  also stand in for OpenCLKraskovCMI and OpenCLKraskovMI, from now on; call this
                    before importing those names
    executor        share every estimate out among its workers, until the next `register`
    """
    if Estimator is object:
        raise ImportError(
            "IDTxl could not be imported when vicinal.idtxl was; install it from "
            "https://github.com/pwollstadt/IDTxl, or put it on the path first"
        )
    if not _by_name:
        _workarounds.apply()
        _extend_lookup()
        _by_name.update({estimator.__name__: estimator for estimator in _OWN})
    if replace_opencl:
        vars(_workarounds.import_quietly("idtxl.estimators_opencl")).update(_STAND_INS)
        _by_name.update(_STAND_INS)
    Kraskov.default_executor = executor


def _extend_lookup() -> None:
    """Answers before IDTxl's own search, which imports every back end and fails if one does."""
    module: Any = importlib.import_module("idtxl.estimator")
    search = module._find_estimator

    def find_estimator(est: object) -> Any:
        return _by_name[est] if isinstance(est, str) and est in _by_name else search(est)

    module._find_estimator = find_estimator
