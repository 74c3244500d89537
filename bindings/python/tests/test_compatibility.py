"""The released names and arguments. A later release may add to these, and never change them."""

import inspect
from operator import attrgetter

import pytest

import vicinal
import vicinal.idtxl
from vicinal._index import Searching
from vicinal._options import Common, Estimating
from vicinal._studies import Studying

WINDOW = "theiler=0 trials=None"
ESTIMATOR = f"k=4 {WINDOW} normalise=True noise=None seed=0"
KRASKOV = f"{ESTIMATOR} algorithm=1"
ANALYSIS = (
    f"{KRASKOV} measure='te' alpha=0.05 scheme=None scheme_size=None correction='fdr' "
    "checkpoint=None names=None rate=None step=None source_step=None max_history=None "
    "targets=None sources=None conditional=None instantaneous=False"
)
FEATURES = "discrete_features='auto' copy=True random_state=None n_jobs=None"
SEARCH = f"queries=None {WINDOW} metric='chebyshev' box=None"
STUDY = (
    "links=None measure='te' delays=(1,) history=None source_history=1 conditional=None "
    "surrogates=999 alpha=0.05"
)

# The arguments that may be given by position, in order, and those that are given by name.
SIGNATURES = {
    "knn": ("points k", f"{SEARCH} upper_bound=None indices=True out=None"),
    "range_count": ("points radius", f"{SEARCH} inclusive=False out=None"),
    "neighbours": (
        "points radius",
        f"{SEARCH} inclusive=False distances=False each_pair_once=False",
    ),
    "Index": ("points", "metric='chebyshev' box=None device=None precision=None"),
    "entropy": ("x", f"{ESTIMATOR} local=False"),
    "mutual_information": ("x y z=None", f"{KRASKOV} local=False lag=0"),
    "total_correlation": ("x", f"{KRASKOV} local=False"),
    "dual_total_correlation": ("x", f"{ESTIMATOR} local=False"),
    "o_information": ("x", f"{ESTIMATOR} local=False"),
    "active_information_storage": ("series", f"{KRASKOV} local=False history=1 step=1"),
    "transfer_entropy": (
        "source target conditional=None",
        f"{KRASKOV} local=False history=1 source_history=1 delay=1 step=1 source_step=None",
    ),
    "permutation_test": (
        "x y=None z=None",
        f"{KRASKOV} measure='mi' surrogates=1000 scheme='auto' scheme_size=None",
    ),
    "infer_network": (
        "data",
        f"{ANALYSIS.replace('k=4', 'k=None')} multivariate=True min_lag=1 max_lag=5 "
        "surrogates=None procedure=None",
    ),
    "pairwise": (
        "data",
        f"{ANALYSIS} delays=(1,) history=1 source_history=1 surrogates=0 max_step=None",
    ),
    "choose_embedding": (
        "series",
        f"{KRASKOV} criterion='storage' max_history=8 max_step=4 rate=None",
    ),
    "time_course": ("data", f"{STUDY} window hop=None correction='cluster' start_time=None"),
    "compare_conditions": ("a b", f"{STUDY} paired=False correction='max'"),
    "compare_groups": ("a b", f"{STUDY} paired=False correction='max'"),
    "group_links": ("recordings", f"{STUDY} correction='max' scheme=None scheme_size=None"),
    "load": ("path", ""),
    "mutual_info_regression": ("X y", f"{FEATURES} n_neighbors=3"),
    "mutual_info_classif": ("X y", f"{FEATURES} n_neighbors=3"),
    "devices": ("", ""),
    "last_report": ("", ""),
    "release": ("", ""),
    "Condition": ("series", "history=1 delay=1 step=None"),
    "PermutationTest": ("", "estimate p_value null_values scheme scheme_size"),
    "Network": ("document", ""),
    "Pairwise": ("document", ""),
    "Embedding": ("document", ""),
    "TimeCourse": ("document", ""),
    "Comparison": ("document", ""),
    "Cluster": ("source target link first last start end mass p_value seconds=None", ""),
    "Link": ("source target lags estimate p_value", ""),
    "Variable": ("channel lag estimate p_value", ""),
    "Target": ("", "channel significant past sources estimate p_value schemes"),
    "Device": (
        "",
        "index gpu float64 name vendor platform version driver compute_units alignment_bytes "
        "memory_bytes largest_allocation_bytes local_memory_bytes work_group_limit "
        "board_name=''",
    ),
    "Report": (
        "",
        "device_name device_reason precision method device batches launches peak_device_bytes "
        "validated_queries points skipped_rows zero_radii constant_chunks compile_seconds "
        "k=0 algorithm=0 noise=0 history=0 source_history=0 delay=0 step=0 source_step=0 "
        "dropped_points=0 lone_points=0",
    ),
}
METHODS = {
    "Index.knn": (
        "self k queries=None upper_bound=None theiler=0 out=None",
        "metric=None indices=True",
    ),
    "Index.range_count": (
        "self radius queries=None inclusive=False theiler=0",
        "metric=None out=None",
    ),
    "Index.neighbours": (
        "self radius queries=None inclusive=False theiler=0 distances=False",
        "each_pair_once=False metric=None",
    ),
}
BASES = {
    "CheckpointError": ValueError,
    "DeviceError": RuntimeError,
    "ForkedError": vicinal.DeviceError,
    "NoDeviceError": vicinal.DeviceError,
    "OutOfMemoryError": vicinal.DeviceError,
    "ValidationError": vicinal.DeviceError,
    "MisleadingResultWarning": RuntimeWarning,
    "ConstantDataWarning": vicinal.MisleadingResultWarning,
    "OutlierWarning": vicinal.MisleadingResultWarning,
    "QuantisedDataWarning": vicinal.MisleadingResultWarning,
    "SidewaysDataWarning": vicinal.MisleadingResultWarning,
    "FewSurrogatesWarning": vicinal.MisleadingResultWarning,
    "NonstationaryDataWarning": vicinal.MisleadingResultWarning,
    "ImperfectConditioningWarning": vicinal.MisleadingResultWarning,
    "DuplicateChannelWarning": vicinal.MisleadingResultWarning,
    "LonePointsWarning": vicinal.MisleadingResultWarning,
    "FewPointsWarning": vicinal.MisleadingResultWarning,
    "SharedDriverWarning": vicinal.MisleadingResultWarning,
    "TimeColumnWarning": vicinal.MisleadingResultWarning,
    "ZeroRadiusWarning": vicinal.MisleadingResultWarning,
}


def arguments(function, kind):
    return [
        str(each.replace(annotation=each.empty))
        for each in inspect.signature(function).parameters.values()
        if each.kind is kind
    ]


def test_every_public_name_is_pinned():
    assert set(vicinal.__all__) == {*SIGNATURES, *BASES}
    estimators = {f"VicinalKraskov{measure}" for measure in ("MI", "CMI", "TE", "AIS")}
    networks = {f"{kind}variate{measure}" for kind in ("Multi", "Bi") for measure in ("MI", "TE")}
    others = {"ActiveInformationStorage", "UnknownIDTxlWarning", "register"}
    assert set(vicinal.idtxl.__all__) == {*estimators, *networks, *others}


@pytest.mark.parametrize("name", [*SIGNATURES, *METHODS])
def test_signatures(name):
    function, (by_position, by_name) = attrgetter(name)(vicinal), (SIGNATURES | METHODS)[name]
    assert arguments(function, inspect.Parameter.POSITIONAL_OR_KEYWORD) == by_position.split()
    assert set(arguments(function, inspect.Parameter.KEYWORD_ONLY)) == set(by_name.split())


def test_arguments_of_every_call():
    common = {"device", "precision", "validate", "progress", "executor", "memory_limit", "method"}
    assert set(Common.__annotations__) == common
    of_data = {"axes", "missing", "discrete", "transform", "as_given"}
    assert set(Estimating.__annotations__) == {*common, *of_data}
    of_studies = "checkpoint names rate trials instantaneous step source_step k algorithm theiler"
    of_studies += " normalise noise seed"
    assert set(Studying.__annotations__) == {*common, *of_data, *of_studies.split()}
    of_an_index = {"trials", "validate", "progress", "memory_limit", "method"}
    assert set(Searching.__annotations__) == of_an_index


@pytest.mark.parametrize("name", BASES)
def test_exceptions(name):
    assert issubclass(getattr(vicinal, name), BASES[name])
