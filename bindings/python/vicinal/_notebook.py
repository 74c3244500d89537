"""A result as a table in a notebook."""

import html
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._text import printable

_MOST_ROWS = 60

# A notebook would take what stands between dollar signs for a formula. These classes stop that.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def html_table(caption: str, columns: Mapping[str, Any], warnings: Iterable[str]) -> str:
    """A table that is too long shows its significant rows, or else its first ones."""
    count = len(next(iter(columns.values())))
    is_significant = np.asarray(columns.get("significant", np.zeros(count)), bool)
    shown = np.sort(np.argsort(~is_significant, kind="stable")[:_MOST_ROWS])
    rows = [_row("td", (column[row] for column in columns.values())) for row in shown]
    notes = [f"Warning: {message}" for message in warnings]
    if len(shown) < count:
        which = ", the significant ones before all others" if is_significant.any() else ""
        notes.insert(0, f"{len(shown)} of {count} rows are shown{which}; to_pandas() has all.")
    return (
        f'<div class="{_NO_FORMULAS}"><p><b>{_text(caption)}</b></p>'
        f"<table><thead>{_row('th', columns)}</thead><tbody>{''.join(rows)}</tbody></table>"
        f"{''.join(f'<p>{_text(note)}</p>' for note in notes)}</div>"
    )


def _row(tag: str, cells: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    if isinstance(value, tuple):
        return ", ".join(map(_text, value))
    return html.escape(printable(value))
