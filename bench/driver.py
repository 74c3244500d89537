"""What the benchmark scripts share: running vicinal-bench, and printing tables."""

import argparse
import json
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Result = dict[str, Any]  # one item of vicinal-bench --json

WORKLOADS = (
    "surrogates-small",
    "surrogates",
    "surrogates-deep",
    "trials",
    "trials-deep",
    "long-mi",
    "huge-knn",
)


def euclidean_search(points: int, columns: int, k: int, data: str) -> tuple[str, ...]:
    shape = f"--points={points}", f"--dims={columns}", "-k", str(k), f"--data={data}"
    return (*shape, "--metric=euclidean", "--indices")


# The searches that other libraries are made for, as arguments of vicinal-bench.
SEARCHES = {
    "uniform-4": euclidean_search(10**6, 3, 4, "uniform"),
    "uniform-30": euclidean_search(10**6, 3, 30, "uniform"),
    "huge-uniform-30": euclidean_search(10**7, 3, 30, "uniform"),
    "knn-32": euclidean_search(100_000, 32, 10, "gaussian"),
    "knn-128": euclidean_search(100_000, 128, 10, "gaussian"),
}

# The group "searches" of vicinal-bench: three on a kept index, and neighbour lists.
INDEX_SEARCHES = ("nearest-1", "nearest-1000", "nearest-million", "neighbours")


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description,
        epilog="Further options, such as --device=cpu or --defaults, go to vicinal-bench.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    default = Path(__file__).resolve().parent.parent / "build/vicinal-bench"
    parser.add_argument("--bench", default=default, help="the program (build/vicinal-bench)")
    return parser


class Bench:
    """One vicinal-bench process, which keeps its kernels from one measurement to the next."""

    def __init__(self, program: str | Path, options: Sequence[str] = ()) -> None:
        self._options = [*options, "--json"]
        try:
            self._process = subprocess.Popen(
                [program, "--stdin"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
        except OSError as error:
            raise SystemExit(f"{error}; run `make build`, or give --bench") from error

    def __enter__(self) -> "Bench":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.communicate()

    def measure(self, *arguments: object) -> Result:
        """Measure one workload. A failure ends the script, after vicinal-bench has said why."""
        assert self._process.stdin
        assert self._process.stdout
        print(*self._options, *arguments, sep="\t", file=self._process.stdin, flush=True)
        text = ""
        for line in self._process.stdout:
            text += line
            if line == "}]\n":
                result: Result = json.loads(text)[0]
                if "error" not in result:
                    return result
                break
        raise SystemExit(f"vicinal-bench failed on: {' '.join(map(str, arguments))}")


def seconds_without_transfers(result: Result) -> float:
    phases: dict[str, float] = result["phase_seconds"]
    return sum(seconds for name, seconds in phases.items() if name not in ("upload", "download"))


def duration(seconds: float) -> str:
    value, unit = (seconds, "s") if seconds >= 1 else (seconds * 1e3, "ms")
    return f"{significant(value)} {unit}"


def significant(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{float(f'{value:.3g}'):,g}"


def markdown_row(cells: Iterable[object]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def markdown_head(titles: Sequence[str]) -> str:
    return markdown_row(titles) + "\n|" + "---|" * len(titles)
