"""From MNE's Epochs, some of them rejected, to a picture of the network.

    python mne_network.py [recording-epo.fif]

Without a file it simulates EEG in which Fz drives Cz after 20 ms, and Cz drives Pz after 10 ms.
"""

import sys
from typing import Any

import mne
import numpy as np
from matplotlib import pyplot

import vicinal


def simulated_epochs() -> Any:
    random = np.random.default_rng(0)
    volts = 10e-6 * random.standard_normal((4, 3000))
    volts[1, 2:] += 0.8 * volts[0, :-2]
    volts[2, 1:] += 0.8 * volts[1, :-1]
    volts[0, [420, 1730, 2310]] += 400e-6  # blinks
    raw = mne.io.RawArray(volts, mne.create_info(["Fz", "Cz", "Pz", "Oz"], 100, "eeg"))
    raw.set_montage("biosemi32")
    events = mne.make_fixed_length_events(raw, duration=1)
    return mne.Epochs(raw, events, tmin=0, tmax=0.49, baseline=None, preload=True)


def main() -> None:
    mne.set_log_level("warning")
    epochs = mne.read_epochs(sys.argv[1]) if sys.argv[1:] else simulated_epochs()
    epochs.pick("eeg").drop_bad(reject={"eeg": 200e-6})
    print(f"kept {len(epochs)} of {len(epochs.drop_log)} epochs")

    network = vicinal.infer_network(epochs, max_lag=3)
    print(network)
    network.plot(positions=epochs if epochs.get_montage() else None)
    pyplot.savefig("network.png")


if __name__ == "__main__":
    main()
