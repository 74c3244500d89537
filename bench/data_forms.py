#!/usr/bin/env python3
"""Times calls on data with gaps, classes, ranks or unequal trials, over those on plain data."""

import argparse
import timeit
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from networks import simulate

import vicinal

Table = np.ndarray[Any, Any]


def forms_of(table: Table) -> dict[str, tuple[Table, dict[str, Any]]]:
    """Classes are given by the place of their column."""
    rows = len(table)
    gaps = np.where(np.random.default_rng(0).random(table.shape) < 0.002, np.nan, table)
    forms: dict[str, tuple[Table, dict[str, Any]]] = {
        "plain": (table, {}),
        "trials": (table, {"trials": [rows // 5, rows // 2, rows - rows // 5 - rows // 2]}),
        "gaps": (gaps, {"missing": "drop"}),
        "ranks": (table, {"transform": "ranks"}),
        "fraction": (table, {"k": 4.5 / (rows - 5)}),
    }
    for column, name in enumerate("xyz"):
        labelled = table.copy()
        labelled[:, column] = table[:, column] > np.median(table[:, column])
        forms[f"discrete {name}"] = labelled, {"discrete": column}
    return forms


def on_columns(call: Callable[..., object], table: Table, **options: Any) -> None:
    if "discrete" in options:
        options["discrete"] = "xyz"[options["discrete"]]
    call(*table.T[:3], **options)


def network(table: Table, **options: Any) -> None:
    if "discrete" in options:
        options["discrete"] = [options["discrete"]]
    vicinal.infer_network(table, max_lag=2, **options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000, help="a network has a tenth as many")
    rows = parser.parse_args().rows
    warnings.simplefilter("ignore", vicinal.MisleadingResultWarning)

    test = partial(vicinal.permutation_test, surrogates=200, scheme="shift")
    jobs: dict[str, tuple[Callable[..., None], int]] = {
        "estimate": (partial(on_columns, vicinal.mutual_information), rows),
        "test": (partial(on_columns, test), rows),
        "network": (network, rows // 10),
    }
    for job, (call, length) in jobs.items():
        seconds = {
            form: min(timeit.repeat(partial(call, table, **options), number=1, repeat=3))
            for form, (table, options) in forms_of(simulate("linear", 4, length).recording).items()
        }
        plain = seconds.pop("plain")
        ratios = ", ".join(f"{form} {each / plain:.1f}" for form, each in seconds.items())
        print(f"{job}: plain {plain:.4f} s; {ratios}", flush=True)


if __name__ == "__main__":
    main()
