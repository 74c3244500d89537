"""Exact neighbour searches and Kraskov information estimators on OpenCL devices.

    >>> vicinal.mutual_information(x, y)  # in nats
    >>> vicinal.infer_network(recording).links  # of [samples, channels]

Shapes
    `[points]` or `[points, dims]` is one chunk, `[chunks, points, dims]` is many, and a list of
    NumPy arrays is chunks of unequal length. One chunk beside many is shared by them all.
    Estimators and analyses also take MNE's Raw and Epochs, xarray and data frames as they are.

Every search, estimator and analysis also takes
    device        an index into `devices()`, "cpu", "gpu" or part of a name
    precision     "float64" or "float32"
    validate      True to repeat the call with the reference scan on PoCL and compare
    progress      True for a tqdm bar, or a function of the part done, from 0 to 1
    executor      a `concurrent.futures.Executor` whose workers share the call
    memory_limit  bytes of device memory
    method        "reference", "tree", "tiles" or "walk", for benchmarks; all give the same bits

Every estimator and analysis also takes
    axes          the names of the data's axes, from "chunks", "trials", "samples" and "channels"
    missing       "drop" to leave out the points that touch a NaN or a masked value
    discrete      the variables or channels that hold classes
    transform     "ranks" to replace each column by its ranks
    as_given      True to apply the formula to the data as it is, whatever is found in it
"""

from ._analyses import choose_embedding, infer_network, pairwise
from ._context import release
from ._devices import Device, devices
from ._embedding_result import Embedding
from ._errors import (
    CheckpointError,
    DeviceError,
    ForkedError,
    NoDeviceError,
    OutOfMemoryError,
    ValidationError,
)
from ._estimators import (
    active_information_storage,
    dual_total_correlation,
    entropy,
    mutual_information,
    o_information,
    total_correlation,
    transfer_entropy,
)
from ._features import mutual_info_classif, mutual_info_regression
from ._index import Index
from ._library import VERSION as _VERSION
from ._measures import Condition
from ._network_result import Link, Network, Target, Variable
from ._pairwise_result import Pairwise
from ._permutation import PermutationTest, permutation_test
from ._report import Report, last_report
from ._results import load
from ._searches import knn, neighbours, range_count
from ._studies import compare_conditions, compare_groups, group_links, time_course
from ._study_results import Cluster, Comparison, TimeCourse
from ._warnings import (
    ConstantDataWarning,
    DuplicateChannelWarning,
    FewPointsWarning,
    FewSurrogatesWarning,
    ImperfectConditioningWarning,
    LonePointsWarning,
    MisleadingResultWarning,
    NonstationaryDataWarning,
    OutlierWarning,
    QuantisedDataWarning,
    SharedDriverWarning,
    SidewaysDataWarning,
    TimeColumnWarning,
    ZeroRadiusWarning,
)

__version__ = _VERSION

__all__ = [
    "CheckpointError",
    "Cluster",
    "Comparison",
    "Condition",
    "ConstantDataWarning",
    "Device",
    "DeviceError",
    "DuplicateChannelWarning",
    "Embedding",
    "FewPointsWarning",
    "FewSurrogatesWarning",
    "ForkedError",
    "ImperfectConditioningWarning",
    "Index",
    "Link",
    "LonePointsWarning",
    "MisleadingResultWarning",
    "Network",
    "NoDeviceError",
    "NonstationaryDataWarning",
    "OutOfMemoryError",
    "OutlierWarning",
    "Pairwise",
    "PermutationTest",
    "QuantisedDataWarning",
    "Report",
    "SharedDriverWarning",
    "SidewaysDataWarning",
    "Target",
    "TimeColumnWarning",
    "TimeCourse",
    "ValidationError",
    "Variable",
    "ZeroRadiusWarning",
    "active_information_storage",
    "choose_embedding",
    "compare_conditions",
    "compare_groups",
    "devices",
    "dual_total_correlation",
    "entropy",
    "group_links",
    "infer_network",
    "knn",
    "last_report",
    "load",
    "mutual_info_classif",
    "mutual_info_regression",
    "mutual_information",
    "neighbours",
    "o_information",
    "pairwise",
    "permutation_test",
    "range_count",
    "release",
    "time_course",
    "total_correlation",
    "transfer_entropy",
]
