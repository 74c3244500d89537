"""What a call did, and the warnings that follow from it."""

import sys
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, fields
from types import FrameType, SimpleNamespace
from typing import Any

from ._errors import ConstantDataWarning, ZeroRadiusWarning
from ._library import members


@dataclass(frozen=True, kw_only=True)
class Report:
    """See vicinal_report in vicinal.h. With an executor, the names are those of the first batch."""

    device_name: str
    device_reason: str
    precision: str
    method: str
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


# A vicinal_report, or a copy of its fields. Most calls never need it as a Report.
RawReport = Any

_FIELDS = tuple(field.name for field in fields(Report))
_ENUMS = {
    "precision": {value: name for name, value in members("type").items()},
    "method": {value: name for name, value in members("method", "METHOD_").items()},
}

this_thread = threading.local()  # its `report` is the last one


def as_report(raw: RawReport) -> Report:
    values = {name: getattr(raw, name) for name in _FIELDS}
    for name, names in _ENUMS.items():
        values[name] = names[values[name]]
    for name in ("device_name", "device_reason"):
        values[name] = (values[name] or b"").decode(errors="replace")
    return Report(**values)


def portable(raw: RawReport) -> RawReport:
    """A copy that can be pickled."""
    return SimpleNamespace(
        **{name: getattr(raw, name) for name in (*_FIELDS, "scheme", "scheme_size")}
    )


def merge_reports(reports: Sequence[RawReport], same_points: bool) -> RawReport:
    """One report for the batches of a call, which share out either its points or its surrogates."""
    summed = ["batches", "launches", "validated_queries", "compile_seconds"]
    if not same_points:
        summed += ["points", "zero_radii", "constant_chunks"]
    merged = portable(reports[0])
    for name in summed:
        setattr(merged, name, sum(getattr(report, name) for report in reports))
    merged.peak_device_bytes = max(report.peak_device_bytes for report in reports)
    return merged


def last_report() -> Report | None:
    """What this thread's last successful search or estimate did: which device and why, and more."""
    return as_report(this_thread.report) if hasattr(this_thread, "report") else None


def warn_of_data(report: RawReport, constant_too: bool = True) -> None:
    if report.zero_radii:
        _warn(
            ZeroRadiusWarning(
                f"{report.zero_radii} of {report.points} points have a zero radius: they coincide "
                "with their k-th neighbour, which spoils the estimate; use noise, or more of it"
            )
        )
    if report.constant_chunks and constant_too:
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
