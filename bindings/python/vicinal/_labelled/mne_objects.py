"""MNE's Raw, Epochs and Evoked."""

import sys
from typing import Any

import numpy as np

from .._chunks import Lengths
from .._times import Times
from .form import Labelled

# These record the apparatus and not the subject.
_TYPES_OF_APPARATUS = {"stim", "chpi", "exci", "ias", "syst", "ref_meg"}
# With these words MNE, EEGLAB and BrainVision mark a place where the recording was interrupted.
_MARKS_OF_EDGES = "edge", "boundary", "new segment"


def read(name: str, data: Any) -> Labelled:
    mne = sys.modules["mne"]
    if not isinstance(data, (mne.io.BaseRaw, mne.BaseEpochs, mne.Evoked)):
        raise ValueError(
            f"{name} is MNE's {type(data).__name__}, and only Raw, Epochs and Evoked are read as "
            "they are; give its values as an array, with axes"
        )
    is_raw, has_trials = isinstance(data, mne.io.BaseRaw), isinstance(data, mne.BaseEpochs)
    types, bad_names = data.get_channel_types(), frozenset(data.info["bads"])
    options = {"reject_by_annotation": "NaN", "verbose": "error"} if is_raw else {}
    values = data.get_data(picks=np.arange(len(types)), **options)
    if not values.size:
        raise ValueError(f"{name} is empty; were all of its epochs rejected?")
    trials = _pieces_between_edges(data) if is_raw else None
    if has_trials:
        trials = np.full(len(values), len(data.times))
    return Labelled(
        samples=np.swapaxes(values, -1, -2).reshape(-1, len(types)),
        names=list(data.ch_names),
        trials=trials,
        trial_labels=[(int(number),) for number in data.selection] if has_trials else None,
        rate=float(data.info["sfreq"]),
        times=Times(np.tile(data.times, len(values) if has_trials else 1), 1.0),
        asides=frozenset(
            place
            for place, channel in enumerate(data.ch_names)
            if channel in bad_names or types[place] in _TYPES_OF_APPARATUS
        ),
        bad_names=bad_names,
        discrete=frozenset(place for place, kind in enumerate(types) if kind == "stim"),
        has_bad_spans=is_raw and bool(np.isnan(values).all(axis=0).any()),
        rows=None if has_trials else np.arange(len(data.times)),
    )


def _pieces_between_edges(raw: Any) -> Lengths | None:
    """No lag may reach across an edge."""
    annotations = raw.annotations
    is_edge = [text.lower().startswith(_MARKS_OF_EDGES) for text in annotations.description]
    onsets = annotations.onset[np.array(is_edge, bool)] - raw.first_time
    edges = np.clip(np.round(onsets * raw.info["sfreq"]), 0, raw.n_times)
    lengths = np.diff(np.unique([0, *edges, raw.n_times])).astype(np.int64)
    return lengths if len(lengths) > 1 else None
