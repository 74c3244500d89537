"""Does one signal drive another, and after how long? Transfer entropy over delays, with its null.

python transfer_entropy_delays.py                  a simulated recording, whose delay is 5
python transfer_entropy_delays.py recording.csv    yours: a header, then source and target
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from numpy.typing import NDArray

import vicinal

TRUE_DELAY = 5


def simulate(samples: int = 1000) -> NDArray[np.float64]:
    """The target follows the square of the source, a coupling that correlation cannot see."""
    recording = np.random.default_rng(0).standard_normal((samples, 2))
    source, target = recording.T
    for t in range(TRUE_DELAY, samples):
        source[t] += 0.6 * source[t - 1]
        target[t] += 0.5 * target[t - 1] + 0.3 * source[t - TRUE_DELAY] ** 2
    return recording


def main() -> None:
    parser = argparse.ArgumentParser(description="Plots transfer entropy over delays.")
    parser.add_argument("recording", nargs="?", type=Path, help="CSV: a header, source, target")
    parser.add_argument("--longest-delay", type=int, default=10)
    parser.add_argument("--surrogates", type=int, default=499)
    parser.add_argument("--plot", type=Path, default="delays.png")
    arguments = parser.parse_args()

    if arguments.recording:
        recording = np.loadtxt(arguments.recording, delimiter=",", skiprows=1, usecols=(0, 1))
    else:
        recording = simulate()

    scan = vicinal.pairwise(
        recording,
        names=["source", "target"],
        targets="target",
        delays=range(1, arguments.longest_delay + 1),
        history=2,
        surrogates=arguments.surrogates,
    )
    assert scan.p_values is not None
    nats, p_value = scan.estimates[0, 1].max(), scan.p_values[0, 1]
    print(f"strongest at delay {scan.best_delays[0, 1]}: {nats:.3f} nats, p = {p_value:.3f}")
    scan.plot("delays")
    pyplot.savefig(arguments.plot, dpi=120)
    print(f"plotted in {arguments.plot}")


if __name__ == "__main__":
    main()
