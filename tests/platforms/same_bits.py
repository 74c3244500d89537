"""Has another system's command and package give the results of this machine's command."""

import json
import math
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from machine import BUILD, HOST, Machine, require

# Between them they reach the host's arithmetic: noise, ranks, digammas, logarithms, each scheme of
# surrogates, and the choice of a scheme. JSON holds every bit of a number.
NETWORK = "network series.csv -x a,b,c --max-lag 2 --surrogates 59"
COMMANDS = [
    NETWORK,
    "knn series.csv -x a,b,c -k 3 --indices --metric euclidean --precision float32",
    "count series.csv -x a,b --radius 0.5 --theiler 2",
    "entropy series.csv -x a,b --local",
    "mi series.csv -x a -y b -z c --local --algorithm 2",
    "mi series.csv -x a -y b --transform ranks --precision float32",
    "mi series.csv -x a -y class --discrete class --local",
    "mi series.csv -x wave -y c --surrogates 19 --null-values",
    *(
        f"te series.csv --source a --target b --delay 2 --surrogates 19 --null-values {scheme}"
        for scheme in ["--scheme local", "--scheme blocks", "--scheme shift", "--trials 10"]
    ),
    "pairwise series.csv -x a,b,c --delays 1-2 --surrogates 19",
    "embedding series.csv -x wave --max-history 2 --max-step 2",
]

# These describe the run, and not its result.
OF_THE_RUN = {"device", "device_name", "method", "seconds"}

ANALYSIS = """
import numpy, vicinal
series = numpy.loadtxt("series.csv", delimiter=",", skiprows=1)[:, :3]
vicinal.infer_network(series, max_lag=2, surrogates=59, names=["a", "b", "c"]).save("network.json")
"""


@contextmanager
def folder_with_series() -> Iterator[Path]:
    """In series.csv, a drives b after two samples."""
    draw = random.Random(1).gauss
    a = [draw(0, 1) for _ in range(302)]
    lines = ["a,b,c,wave,class"]
    for t in range(300):
        row = a[t + 2], a[t] + draw(0, 0.5), draw(0, 1), math.sin(t / 3) + draw(0, 0.2)
        lines.append(",".join(map(repr, [*row, int(a[t + 2] + draw(0, 1) > 0)])))
    with tempfile.TemporaryDirectory() as name:
        Path(name, "series.csv").write_text("\n".join(lines) + "\n")
        yield Path(name)


def result_of(machine: Machine, program: Path, command: str, folder: Path) -> dict[str, Any]:
    document = json.loads(machine.output(program, *command.split(), "--json", folder=folder))
    return {key: value for key, value in document.items() if key not in OF_THE_RUN}


def compare_command(machine: Machine, program: Path) -> None:
    with folder_with_series() as folder:
        for command in COMMANDS:
            ours = result_of(HOST, BUILD / "vicinal", command, folder)
            theirs = result_of(machine, program, command, folder)
            differing = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
            require(not differing, f"{program} {command}: {differing} differ")
    print(f"{program}: the same bits from {len(COMMANDS)} commands", flush=True)


def compare_package(machine: Machine, python: Path) -> None:
    with folder_with_series() as folder:
        ours = result_of(HOST, BUILD / "vicinal", NETWORK, folder)["targets"]
        require(any(target["links"] for target in ours), "the network has no link to compare")
        (folder / "analysis.py").write_text(ANALYSIS)
        machine.output(python, "analysis.py", folder=folder)
        theirs = json.loads((folder / "network.json").read_text())["targets"]
        require(theirs == ours, f"{python} finds {theirs}, not {ours}")
    print(f"{python}: the same network", flush=True)
