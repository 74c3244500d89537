"""Options go to the library by name, which has their defaults, checks and limits."""

import inspect
import itertools
import tracemalloc

import numpy as np
import pytest
from support import chain

import vicinal
from vicinal._library import C, library

DATA = chain(300)
X, Y = DATA[:, 0], DATA[:, 1]
COMMANDS = {
    "mi": vicinal.mutual_information,
    "te": vicinal.transfer_entropy,
    "ais": vicinal.active_information_storage,
    "entropy": vicinal.entropy,
    "tc": vicinal.total_correlation,
    "dtc": vicinal.dual_total_correlation,
    "oinfo": vicinal.o_information,
    "network": vicinal.infer_network,
    "pairwise": vicinal.pairwise,
    "embedding": vicinal.choose_embedding,
    "time-course": vicinal.time_course,
    "compare": vicinal.compare_conditions,
    "group": vicinal.compare_groups,
}
# `permutation_test` and `Condition` have these.
ELSEWHERE = {"surrogates", "scheme", "scheme_size", "first_surrogate", "null_values"}


def rows(function, *arguments):
    pointers = (function(*arguments, index) for index in itertools.count())
    return {row[0].name.decode(): row[0] for row in itertools.takewhile(bool, pointers)}


def as_text(default):
    return ",".join(str(entry).lower() for entry in np.atleast_1d(default))


def test_every_command_has_a_function():
    commands = rows(library().command_at)
    searches = {name for name in commands if commands[name].flags & C.COMMAND_SEARCH}
    assert set(commands) - searches == set(COMMANDS)
    assert {{"count": "range_count"}.get(name, name) for name in searches} <= set(vicinal.__all__)


@pytest.mark.parametrize("command", COMMANDS)
def test_a_signature_shows_the_librarys_options_and_defaults(command):
    options = rows(library().option_at, command.encode())
    parameters = inspect.signature(COMMANDS[command]).parameters
    shown = {n: each.default for n, each in parameters.items() if each.kind is each.KEYWORD_ONLY}
    for name, default in shown.items():
        text = as_text(default)
        is_required = default is inspect.Parameter.empty
        assert is_required == bool(options[name].flags & C.REQUIRED), name
        assert (
            default is None
            or is_required
            or text == (options[name].by_default or b"false").decode()
        ), name
    for_users = {name for name, option in options.items() if not option.flags & C.FOR_PROGRAMS}
    is_study = rows(library().command_at)[command].flags & C.COMMAND_STUDY
    common = vicinal._studies.Studying if is_study else vicinal._options.Estimating
    lacking = for_users - {*shown, *common.__annotations__, "chunks"}
    assert {name for name in lacking if not name.startswith("conditional_")} <= ELSEWHERE


@pytest.mark.parametrize(
    ("function", "command", "prefix"),
    [
        *((vicinal.permutation_test, measure, "") for measure in ("mi", "te", "ais", "tc")),
        (vicinal.Condition, "te", "conditional_"),
        (vicinal.group_links, "group", ""),
    ],
)
def test_the_further_functions_of_a_command_show_its_defaults_too(function, command, prefix):
    options = rows(library().option_at, command.encode())
    # An estimate has no test unless it is asked for, and its measure is its command.
    not_the_librarys = {"measure", "surrogates"} if function is vicinal.permutation_test else set()
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.KEYWORD_ONLY and name not in not_the_librarys:
            by_default = options[prefix + name].by_default
            assert parameter.default is None or as_text(parameter.default) == by_default.decode()


def test_numpys_scalars_are_taken():
    options = {
        "k": np.int8(3),
        "normalise": np.False_,
        "noise": np.float32(0.5),
        "trials": np.int64(2),
    }
    plain = {name: value.item() for name, value in options.items()}
    assert vicinal.mutual_information(X, Y, **options) == vicinal.mutual_information(X, Y, **plain)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 1.0}, "fraction"),
        ({"k": True}, "k is true"),
        ({"k": 10**400}, "k is"),
        ({"lag": 2**63}, "lag is 9223372036854775808"),
        ({"seed": 2**64}, "seed"),
        ({"theiler": "1"}, "theiler is '1'"),
        ({"theiler": object()}, "theiler is <object"),
        ({"trials": []}, "not empty"),
        ({"trials": [[150, 150]]}, "one axis"),
        ({"device": "c\0pu"}, "null character"),
    ],
)
def test_a_value_of_the_wrong_type_is_named(options, message):
    vicinal.mutual_information(X, Y, k=1)  # 1, 1.0 and True are equal, and must not be confused
    with pytest.raises(ValueError, match=message):
        vicinal.mutual_information(X, Y, **options)


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (vicinal.pairwise, {"delays": range(3 * 10**5)}, "delays has more than 65536"),
        (vicinal.pairwise, {"delays": range(10**9)}, "delays has more than 65536"),
        (vicinal.pairwise, {"delays": range(65536)}, "too few points"),
        (vicinal.pairwise, {"names": range(10**9)}, "names has more than"),
        (vicinal.pairwise, {"discrete": range(10**9)}, "discrete has more than"),
        (vicinal.infer_network, {"targets": range(10**9)}, "targets has more than"),
        (vicinal.infer_network, {"sources": itertools.count()}, "sources has more than"),
        (vicinal.pairwise, {"history": "auto", "max_step": 2**31 - 1}, "at most 65536"),
        (vicinal.choose_embedding, {"max_history": 10**9}, "at most 1023"),
    ],
)
def test_input_past_a_limit_is_refused_without_being_read(function, options, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            function(DATA, **options)
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()


def test_a_result_is_a_view_that_outlives_its_context():
    local = vicinal.mutual_information(X, Y, local=True)
    expected = local.copy()
    vicinal.release()
    vicinal.mutual_information(Y, X**2, local=True)
    assert not local.flags.owndata
    assert local.flags.writeable
    assert local.tolist() == expected.tolist()
