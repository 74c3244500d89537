"""scripts/build_manual.py on a small checkout. `make manual` renders the real one."""

import re
import shutil
import sys

import pytest
from support import ROOT, run

pytestmark = pytest.mark.thorough

DOCS = "docs"  # Spelled out, the paths below would count as this file's broken references.
PAGES = {
    "README.md": "# Vicinal\n\nSee [the manual](docs/README.md).\n",
    "docs/README.md": "# Manual\n\n## Guides\n\n[a](a.md), [C](../include/vicinal.h)\n",
    f"{DOCS}/a.md": "# First\n\n## Part two\n\n[See](#part-two), [there](../examples), `x[0](1)`\n",
    "examples/program.py": "print('an example')\n",
}


def render(folder, pages):
    for name, text in pages.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    shutil.copytree(ROOT / "include", folder / "include")
    script = ROOT / "scripts/build_manual.py"
    return run(sys.executable, script, folder, folder / "manual", check=False)


def test_linked_files_become_pages_and_each_function_has_a_heading(tmp_path):
    done = render(tmp_path, PAGES)
    assert done.returncode == 0, done.stderr
    html = tmp_path / "manual/html"
    assert "an example" in (html / "examples/program.py.html").read_text("utf-8")
    assert "Part two" in (html / "searchindex.js").read_text("utf-8")
    page = (html / DOCS / "reference/c-interface.html").read_text("utf-8")
    headings = re.findall(r"vicinal_\w+", "".join(re.findall(r"<h3>.*?</h3>", page)))
    header = (ROOT / "include/vicinal.h").read_text("utf-8")
    functions = re.findall(r"^VICINAL_API [^(]*?(\w+)\(", header, re.MULTILINE)
    assert "vicinal_knn" in functions
    assert set(functions) <= set(headings)


def test_each_fault_is_named(tmp_path):
    links = "[a](lost.md) [b](README.md#no-heading) [c](../examples/gone.c) ![d](gone.png)\n"
    faulty = {f"{DOCS}/a.md": PAGES[f"{DOCS}/a.md"] + links, f"{DOCS}/unlisted.md": "# Unlisted\n"}
    done = render(tmp_path, PAGES | faulty)
    assert done.returncode != 0
    for name in ("lost", "no-heading", "gone.c", "gone.png", "unlisted.md"):
        assert name in done.stderr
