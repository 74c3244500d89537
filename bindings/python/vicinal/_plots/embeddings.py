"""The picture of the choice of an embedding."""

import numpy as np
from matplotlib.axes import Axes

from .._embedding_result import Embedding
from .._text import duration
from .lines import axes_for_lines, count_in_samples, finish_lines

_SCORES = {"storage": "active information storage (nats)", "ragwitz": "mean squared error"}


def scores(embedding: Embedding, ax: Axes | None) -> Axes:
    ax = axes_for_lines(ax)
    histories = np.arange(len(embedding.scores)) + 1
    for step, scores_of_step in enumerate(embedding.scores.T, 1):
        seconds = f" ({duration(step / embedding.rate)})" if embedding.rate else ""
        ax.plot(histories, scores_of_step, "o-", markersize=3.5, label=f"step {step}{seconds}")
    best = embedding.scores[embedding.history - 1, embedding.step - 1]
    ax.plot(embedding.history, best, "ko", markersize=11, fillstyle="none", label="chosen")
    finish_lines(ax, "history (samples)", _SCORES[embedding.options["criterion"]])
    count_in_samples(ax)
    return ax
