"""One set of calls, which each interface must answer with the same bits."""

from dataclasses import dataclass, field

import numpy as np

ROWS, CHANNELS = 480, 3
SOURCE, TARGET = 0, 2


def recording():
    """SOURCE drives TARGET after two samples, and nothing else is linked."""
    data = np.random.default_rng(1).normal(size=(ROWS, CHANNELS))
    data[2:, TARGET] += data[:-2, SOURCE]
    return data


@dataclass(frozen=True)
class Part:
    """Some adjacent rows and columns of the recording, counted from 0."""

    columns: range = range(CHANNELS)
    rows: range = range(ROWS)

    @property
    def file(self):
        return f"rows-{self.rows.start}-{self.rows.stop}.csv"


def column(place):
    return Part(range(place, place + 1))


@dataclass
class Call:
    function: str
    command: str
    arrays: dict  # by the command's names; a list is a group
    options: dict
    keys: list[str]  # of the results to compare
    # Python gives the searches and the estimates no keys. This has their values, in order.
    in_python: object = None
    positional: list = field(default_factory=list)  # the options that follow the first array

    @property
    def is_saved(self):
        return self.in_python is None


# These options and keys count from the host's base.
PLACES = {"targets", "sources", "links", "indices", "offsets"}

WHOLE = Part()
X, Z, Y = map(column, range(CHANNELS))
HALVES = [Part(rows=range(start, start + ROWS // 2)) for start in (0, ROWS // 2)]
SUBJECTS = [Part(rows=range(start, start + ROWS // 6)) for start in range(0, ROWS, ROWS // 6)]
LINKS = [[SOURCE, TARGET], [TARGET, SOURCE], [1, TARGET]]
STUDY = {"delays": [2], "surrogates": 99}
ESTIMATE = {"keys": ["estimates"], "in_python": lambda estimate: [estimate]}

CALLS = [
    Call("knn", "knn", {"points": WHOLE}, {"k": 3, "metric": "euclidean", "theiler": 2},
         ["distances", "indices"], lambda found: found, ["k"]),
    Call("range_count", "count", {"points": WHOLE}, {"radii": 0.75},
         ["counts"], lambda counts: [counts], ["radii"]),
    Call("neighbours", "neighbours", {"points": WHOLE},
         {"radii": 0.75, "metric": "manhattan", "distances": True},
         ["offsets", "indices", "distances"], lambda lists: lists, ["radii"]),
    Call("mutual_information", "mi", {"x": X, "y": Y, "z": Z}, {"lag": 2, "seed": 5}, **ESTIMATE),
    Call("transfer_entropy", "te", {"source": X, "target": Y}, {"delay": 2, "k": 6}, **ESTIMATE),
    Call("transfer_entropy", "te", {"source": X, "target": Y, "conditional": Z},
         {"delay": 2, "trials": 4, "surrogates": 19, "null_values": True},
         ["estimates", "p_values", "null_values"],
         lambda test: [test.estimate, test.p_value, test.null_values]),
    Call("active_information_storage", "ais", {"series": Y}, {"history": 2}, **ESTIMATE),
    Call("entropy", "entropy", {"x": WHOLE}, {"noise": 0.0}, **ESTIMATE),
    Call("total_correlation", "tc", {"x": WHOLE}, {}, **ESTIMATE),
    Call("dual_total_correlation", "dtc", {"x": WHOLE}, {}, **ESTIMATE),
    Call("o_information", "oinfo", {"x": WHOLE}, {"transform": "ranks"}, **ESTIMATE),
    Call("infer_network", "network", {"data": WHOLE}, {"max_lag": 3, "seed": 7},
         ["p_values", "strengths"]),
    Call("pairwise", "pairwise", {"data": WHOLE},
         {"delays": [1, 2], "targets": [1, 2], "surrogates": 99, "noise": 0.0},
         ["estimates", "best_delays", "p_values", "adjacency"]),
    Call("choose_embedding", "embedding", {"series": X}, {"max_history": 3, "max_step": 2},
         ["scores", "history", "step"]),
    Call("time_course", "time-course", {"data": WHOLE},
         {"window": 6, "trials": 24, "links": LINKS, **STUDY},
         ["estimates", "p_values", "significant", "times", "histories"]),
    Call("compare_conditions", "compare", {"a": HALVES[0], "b": HALVES[1]},
         {"trials": 8, "links": LINKS, **STUDY}, ["differences", "p_values"]),
    Call("compare_groups", "group", {"a": SUBJECTS[:3], "b": SUBJECTS[3:]},
         {"alpha": 0.1, **STUDY},
         ["differences", "p_values", "recordings_b"]),
    Call("group_links", "group", {"a": SUBJECTS}, {"links": LINKS, **STUDY},
         ["differences", "significant"]),
]  # fmt: skip
