"""What a call did, and the warnings that follow from it."""

import operator
import sys
import threading
import warnings
from collections.abc import Sequence
from types import FrameType
from typing import Any, NamedTuple

from ._context import Context
from ._errors import ConstantDataWarning, ZeroRadiusWarning
from ._library import C, library, members, sized


class Report(NamedTuple):
    """See vicinal_report in vicinal.h. With an executor, the names are those of the first batch."""

    device_name: str
    device_reason: str
    precision: str
    method: str
    scheme: str
    scheme_size: int
    device: int
    batches: int
    launches: int
    peak_device_bytes: int
    validated_queries: int
    points: int
    skipped_rows: int
    zero_radii: int
    constant_chunks: int
    compile_seconds: float


_numbers = operator.attrgetter(*Report._fields[5:])
_PRECISIONS = {value: name for name, value in members("type").items()}
_METHODS = {value: name for name, value in members("method", "METHOD_").items()}
_SCHEMES = {value: name for name, value in members("scheme", "SCHEME_").items()}

_thread = threading.local()


def read_report(context: Context) -> Report:
    report = sized(C.report)
    context.check(library().last_report(context.handle, report))
    return Report(
        (report.device_name or b"").decode(errors="replace"),
        (report.device_reason or b"").decode(errors="replace"),
        _PRECISIONS[report.precision],
        _METHODS[report.method],
        _SCHEMES[report.scheme],
        *_numbers(report),
    )


def merge_reports(reports: Sequence[Report], same_points: bool) -> Report:
    """One report for the batches of a call, which share out either its points or its surrogates."""
    summed = ["batches", "launches", "validated_queries", "compile_seconds"]
    if not same_points:
        summed += ["points", "zero_radii", "constant_chunks"]
    totals: dict[str, Any] = {name: sum(getattr(each, name) for each in reports) for name in summed}
    totals["peak_device_bytes"] = max(report.peak_device_bytes for report in reports)
    return reports[0]._replace(**totals)


def remember(report: Report) -> None:
    _thread.report = report


def last_report() -> Report | None:
    """What this thread's last successful search or estimate did: which device and why, and more."""
    return getattr(_thread, "report", None)


def warn_of_zero_radii(report: Report) -> None:
    if report.zero_radii:
        _warn(
            ZeroRadiusWarning(
                f"{report.zero_radii} of {report.points} points have a zero radius: they coincide "
                "with their k-th neighbour, which spoils the estimate; use noise, or more of it"
            )
        )


def warn_of_constant_data(report: Report) -> None:
    if report.constant_chunks:
        _warn(
            ConstantDataWarning(
                f"a variable is constant in {report.constant_chunks} of the chunks, so the "
                "information there is 0"
            )
        )


def _warn(warning: Warning) -> None:
    """Warns at the line that called into the package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__name__", "").startswith("vicinal."):
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)
