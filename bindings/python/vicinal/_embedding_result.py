"""The result of choosing an embedding."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ._analysis_job import Document
from ._chunks import Array
from ._results import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Embedding(Result, kind="embedding"):
    """What `choose_embedding` has found.

    history, step  of the best embedding
    scores         [history - 1, step - 1]: the storage in nats, or the mean squared error
    """

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.history: int = document["history"]
        self.step: int = document["step"]
        self.scores: Array = document["scores"].copy()

    def __repr__(self) -> str:
        return f"Embedding with history {self.history} and step {self.step}"

    def plot(self, *, ax: Axes | None = None) -> Axes:
        """The scores over the history, with a line for each step."""
        from ._plots import embeddings

        return embeddings.scores(self, ax)
