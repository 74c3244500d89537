"""The jobs of the information measures."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from numpy.typing import ArrayLike

from ._chunks import broadcast, check_same_lengths, is_chunk_list
from ._context import Context
from ._job import Job, Results
from ._library import library
from ._local_values import TrialShape
from ._options import Fields
from ._variables import read_variables


@dataclass(frozen=True, eq=False)
class Condition:
    """A series to condition a transfer entropy on: `series[t - delay - i * step]`, i < history."""

    series: ArrayLike
    _: KW_ONLY
    history: int = 1
    delay: int = 1
    step: int | None = None  # by default the target's


Conditional = ArrayLike | Condition | Sequence[Condition] | None


@functools.cache
def array_names(command: str) -> tuple[str, ...]:
    commands = (library().command_at(index).contents for index in itertools.count())
    names = next(info.arrays for info in commands if info.name.decode() == command)
    return tuple(name.decode() for name in itertools.takewhile(bool, names))


def estimate_job(command: str, data: dict[str, Any], fields: Fields) -> Job:
    """It takes over `data`, which has the command's arrays by name. A third one may be None."""
    return job_with_shape(command, data, fields)[0]


def job_with_shape(
    command: str, data: dict[str, Any], fields: Fields
) -> tuple[Job, TrialShape | None]:
    """The same job, and the shape of the data's trials if it has them by itself."""
    if "z" in data and data["z"] is None:
        del data["z"]
    conditional, embeddings = data.pop("conditional", None), {}
    for i, condition in enumerate(() if conditional is None else _conditions(conditional)):
        embedding = embeddings[f"condition {i}"] = dict(condition)
        data[f"condition {i}"] = embedding.pop("series")
    may_be_mistaken = embeddings and "axes" not in fields and is_chunk_list(conditional)
    inputs, shape = read_variables(data, fields)
    chunks, form = broadcast(inputs)
    check_same_lengths(inputs, chunks)
    if may_be_mistaken and inputs["source"].form == inputs["target"].form == "one":
        raise ValueError(
            "conditional is a list of arrays, which would be chunks, but source and target are one "
            "chunk; to condition on several series, make them columns, or each a Condition"
        )
    return Job(_estimate, inputs, chunks, form, fields, (command, embeddings)), shape


def _conditions(conditional: Any) -> list[Fields]:
    """Each has a series, and what a Condition says of its embedding."""
    if isinstance(conditional, Condition):
        return [vars(conditional)]
    if isinstance(conditional, (list, tuple)):
        are_conditions = [isinstance(entry, Condition) for entry in conditional]
        if all(are_conditions):
            return [dict(vars(condition)) for condition in conditional]
        if any(are_conditions):
            raise ValueError("conditional mixes arrays and Conditions; make each one a Condition")
    return [{"series": conditional}]


def _estimate(job: Job, context: Context) -> Results:
    command, embeddings = job.request
    fields, lengths = job.fields, job.points.lengths
    arrays: Fields = {name: variable.view(job.chunks) for name, variable in job.inputs.items()}
    if embeddings == {"condition 0": {}}:
        arrays["conditional"] = arrays.pop("condition 0")
    elif embeddings:
        arrays["conditional"] = [
            {"series": arrays.pop(name), **embedding} for name, embedding in embeddings.items()
        ]
    if job.chunks > 1:
        fields = {**fields, "chunks": job.chunks if lengths is None else lengths}
    tree = context.run(command, arrays, fields)
    wanted = ["estimates"]
    if fields.get("local"):
        wanted += "local_values", "chunk_points"
    if fields.get("null_values"):
        wanted += "p_values", "null_values", "scheme", "scheme_size"
    if fields.get("counts"):
        wanted += [f"{name}_counts" for name in arrays]
    return {name: tree.member(name) for name in wanted}
