"""Does one signal drive another, and after how long? Transfer entropy over delays, with its null.

python transfer_entropy_delays.py                  a simulated recording, whose delay is 5
python transfer_entropy_delays.py recording.csv    yours: a header, then source and target
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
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


def plot(delays: range, tests: Sequence[vicinal.PermutationTest], path: Path) -> None:
    low, high = np.quantile([test.null_values for test in tests], [0.025, 0.975], axis=1)
    figure = Figure(figsize=(6, 3.2), layout="constrained")
    axes = figure.subplots()
    axes.fill_between(delays, low, high, color="0.85", label="95% of the surrogates")
    axes.plot(delays, [test.estimate for test in tests], "o-", label="recording")
    axes.set(xlabel="delay (samples)", ylabel="transfer entropy (nats)", xticks=delays)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=120)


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
    source, target = recording.T

    delays = range(1, arguments.longest_delay + 1)
    tests = [
        vicinal.permutation_test(
            source, target, measure="te", delay=delay, history=2, surrogates=arguments.surrogates
        )
        for delay in delays
    ]

    delay, best = max(zip(delays, tests, strict=True), key=lambda pair: pair[1].estimate)
    corrected = min(1.0, best.p_value * len(delays))  # Bonferroni: the delay was picked from many
    print(f"strongest at delay {delay}: {best.estimate:.3f} nats, corrected p = {corrected:.3f}")
    plot(delays, tests, arguments.plot)
    print(f"plotted in {arguments.plot}")


if __name__ == "__main__":
    main()
