"""Exact neighbour searches and Kraskov information estimators on OpenCL devices.

    >>> vicinal.mutual_information(x, y)  # in nats

Shapes
    `[points]` or `[points, dims]` is one chunk, `[chunks, points, dims]` is many, and a list of
    NumPy arrays is chunks of unequal length. One chunk beside many is shared by them all.

Every search and estimator also takes
    device        an index into `devices()`, "cpu", "gpu" or part of a name
    precision     "float64" or "float32"
    validate      True to repeat the call with the reference scan on PoCL and compare
    progress      True for a tqdm bar, or a function of the part done, from 0 to 1
    executor      a `concurrent.futures.Executor` whose workers share the call
    memory_limit  bytes of device memory
    method        "reference", "tree", "tiles" or "walk", for benchmarks; all give the same bits
"""

from ._context import release
from ._devices import Device, devices
from ._errors import DeviceError, ForkedError, NoDeviceError, OutOfMemoryError, ValidationError
from ._estimators import (
    active_information_storage,
    entropy,
    mutual_information,
    transfer_entropy,
)
from ._features import mutual_info_regression
from ._library import C as _C
from ._measures import Condition
from ._permutation import PermutationTest, permutation_test
from ._report import Report, last_report
from ._searches import knn, range_count
from ._warnings import (
    ConstantDataWarning,
    DuplicateChannelWarning,
    FewSurrogatesWarning,
    ImperfectConditioningWarning,
    MisleadingResultWarning,
    NonstationaryDataWarning,
    OutlierWarning,
    QuantisedDataWarning,
    SidewaysDataWarning,
    ZeroRadiusWarning,
)

__version__ = f"{_C.VERSION_MAJOR}.{_C.VERSION_MINOR}.{_C.VERSION_PATCH}"

__all__ = [
    "Condition",
    "ConstantDataWarning",
    "Device",
    "DeviceError",
    "DuplicateChannelWarning",
    "FewSurrogatesWarning",
    "ForkedError",
    "ImperfectConditioningWarning",
    "MisleadingResultWarning",
    "NoDeviceError",
    "NonstationaryDataWarning",
    "OutOfMemoryError",
    "OutlierWarning",
    "PermutationTest",
    "QuantisedDataWarning",
    "Report",
    "SidewaysDataWarning",
    "ValidationError",
    "ZeroRadiusWarning",
    "active_information_storage",
    "devices",
    "entropy",
    "knn",
    "last_report",
    "mutual_info_regression",
    "mutual_information",
    "permutation_test",
    "range_count",
    "release",
    "transfer_entropy",
]
