"""Named options as a vicinal_options, since the searches fill the caller's arrays by typed calls.

Only what C cannot see is checked here: a 0 that it would take for "the default", and a number that
would wrap on its way into the struct.
"""

import ctypes
from typing import Any

import numpy as np

from ._chunks import as_floats
from ._job import Job
from ._library import C, members, sized
from ._options import Fields, choice, integer

_CHOICES = {
    "method": members("method", "METHOD_"),
    "metric": members("metric"),
    "precision": {"float64": C.FLOAT64, "float32": C.FLOAT32},
}
_FLAGS = {"validate": C.VALIDATE, "inclusive": C.INCLUSIVE}


def real(name: str, value: Any) -> float:
    number = value if isinstance(value, float) else as_floats(name, value)
    if isinstance(number, np.ndarray) and number.ndim:
        raise ValueError(f"{name} must be one number, but has shape {number.shape}")
    return float(number)


def options_struct(fields: Fields) -> ctypes.Structure:
    """It points into `fields`, where a list may be replaced by an equal array."""
    options = sized(C.options)
    for name, value in fields.items():
        if value is None and name in ("trials", "box", "upper_bound"):
            continue
        if name in _CHOICES:
            setattr(options, name, choice(name, value, _CHOICES[name]))
        elif name in _FLAGS:
            options.flags |= _FLAGS[name] if value else 0
        elif name == "device":
            if "\0" in value:
                raise ValueError(f"device is {value!r}; a name cannot hold a null character")
            options.device = value.encode()
        elif name == "box":
            periods = fields[name] = np.ascontiguousarray(as_floats(name, value), np.float64)
            if periods.ndim != 1 or periods.size == 0:
                raise ValueError("box must be one period, or a list with one for each column")
            options.box_count, options.box = len(periods), periods.ctypes.data
        elif name == "upper_bound":
            options.upper_bound = real(name, value)
            options.flags |= 0 if options.upper_bound else C.ZERO_UPPER_BOUND
        elif name == "trials" and isinstance(value, np.ndarray):
            if value.ndim != 1 or value.size == 0 or value.dtype.kind not in "iu":
                raise ValueError("trials must be a list of the trials' lengths, which are integers")
            lengths = fields[name] = np.ascontiguousarray(value, np.int64)
            options.trials, options.trial_lengths = len(lengths), lengths.ctypes.data
        else:
            least = 1 if name in ("trials", "memory_limit") else 0
            setattr(options, name, integer(name, value, least))
    return options


def search_options(job: Job) -> ctypes.Structure:
    """With the job's chunks."""
    options = options_struct(job.fields)
    options.chunks = job.chunks
    if (lengths := job.points.lengths) is not None:
        options.chunk_lengths = lengths.ctypes.data
    if (queries := job.inputs.get("queries")) and queries.lengths is not None:
        options.query_lengths = queries.lengths.ctypes.data
    return options
