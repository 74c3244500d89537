"""Sphinx's settings for the manual, which scripts/build_manual.py renders."""

import re
from typing import Any

project = html_title = "Vicinal"
extensions = ["myst_parser", "sphinx.ext.autodoc"]

myst_heading_anchors = 4
myst_enable_extensions = ["html_image"]
highlight_language = "text"
smartquotes = False  # It would turn the dashes of --option into one.

default_role = "code"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_typehints = "description"
autodoc_typehints_description_target = "documented"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
# The sources' lines of 100 characters then fit.
html_theme_options = {"light_css_variables": {"code-font-size": "0.7rem"}}
html_copy_source = html_show_copyright = False


def keep_tables(app: Any, kind: str, name: str, _: Any, options: Any, lines: list[str]) -> None:
    """Docstrings are plain text, so a paragraph with columns or indented lines stays as it is."""
    paragraphs = "\n".join(lines).split("\n\n")
    lines.clear()
    for paragraph in paragraphs:
        if re.search(r"\S {2,}\S|^ ", paragraph, re.MULTILINE):
            lines += ["::", "", *(f"    {line}" for line in paragraph.splitlines()), ""]
        else:
            lines += [*paragraph.splitlines(), ""]


def skip_foreign(app: Any, kind: str, name: str, member: Any, skip: bool, options: Any) -> bool:
    """Leaves out what a class inherits from other packages, and fields, which its text names."""
    module = getattr(getattr(member, "fget", member), "__module__", None) or ""
    return skip or not module.startswith("vicinal")


def setup(app: Any) -> None:
    app.connect("autodoc-process-docstring", keep_tables)
    app.connect("autodoc-skip-member", skip_foreign)
