"""Renders the manual with Sphinx, and fails on a broken link or a page that nothing lists.

    python scripts/build_manual.py CHECKOUT FOLDER

The pages are plain Markdown, whose links also work in a checkout. They are copied to FOLDER/source,
where each file that they link to becomes a page too, and the result is FOLDER/html. The headings
and links of docs/README.md are the table of contents. It needs the package installed, and the
group "docs" of pyproject.toml; `make manual` sees to both.
"""

import importlib
import os
import pkgutil
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

CONTENTS = Path("docs/README.md")
HEADER = Path("include/vicinal.h")
PACKAGE = Path("bindings/python/vicinal/__init__.py")
RENAMED = {
    Path("README.md"): Path("index.md"),
    HEADER: CONTENTS.parent / "reference/c-interface.md",
    PACKAGE: CONTENTS.parent / "reference/python-interface.md",
}
PROJECT_PAGES = [Path("CHANGELOG.md"), Path("CONTRIBUTING.md")]
IMAGES = {".png", ".svg"}
LANGUAGES = {".c": "c", ".h": "c", ".cl": "c", ".py": "python", ".slurm": "sh", ".m": "matlab"}
WITH_METHODS = "\n   :members:\n   :undoc-members:\n   :inherited-members:"
# The target of a link or an image within the checkout, without its anchor.
LINK = re.compile(r'(?:(?<=\]\()|(?<=<img src="))(?!\w+:)[^)"#\s]+')
# The parts of a Markdown text that are code, where brackets make no link.
CODE = re.compile(r"(^```.*?^```$|`[^`\n]*`)", re.DOTALL | re.MULTILINE)


def fenced(language: str, code: str) -> str:
    return f"````{language}\n{code.rstrip()}\n````\n\n"


def prose(comment: str) -> str:
    """A C comment as Markdown. What is indented in it is an example or a table, and stays so."""
    lines = re.sub(r"^(/\*| \*(?!/)) ?| ?\*/$", "", comment, flags=re.MULTILINE)
    text = ""
    for place, part in enumerate(re.split(r"((?:^  .*\n?)+)", lines, flags=re.MULTILINE)):
        if place % 2:
            text += fenced("c" if part.startswith("    ") else "text", textwrap.dedent(part))
        else:
            text += re.sub(r"([*<\[])", r"\\\1", part) + "\n\n"
    return re.sub(r"\A\s+", "", text)


def c_reference(header: str) -> str:
    """Each paragraph of the header is a comment, declarations, or the one about the others."""
    header = re.sub(r"^#ifndef VICINAL_H\n.*\n|^#include.*\n|^#endif\n\Z", "", header, flags=re.M)
    header = re.sub(r"^#if.*?^#endif\n", "", header, flags=re.DOTALL | re.MULTILINE)
    page = "# The C interface\n\n## Overview\n\n"
    for paragraph in filter(None, (part.strip("\n") for part in header.split("\n\n"))):
        if section := re.fullmatch(r"/\* -+ (.*?) -+ \*/", paragraph):
            page += f"## {section[1]}\n\n"
            continue
        comment = re.match(r"(/\*.*?\*/\n?)?", paragraph, re.DOTALL)
        assert comment
        code = re.sub(r"VICINAL_API\s", "", paragraph[comment.end() :])
        bare = re.sub(r"/\*.*?\*/", "", code, flags=re.DOTALL)
        declared = re.findall(r"(?:typedef \w+ (?:\(\*)?|\b(?=\w+\())(vicinal_\w+)", bare)
        if declared:
            page += "### " + ", ".join(f"`{name}`" for name in declared) + "\n\n"
        page += prose(comment[0].rstrip()) + (fenced("c", code) if code else "")
    return page


def python_reference() -> str:
    """Each public module has its functions, then its classes, then its errors and warnings."""
    found = pkgutil.iter_modules(importlib.import_module("vicinal").__path__)
    public = [module.name for module in found if not module.name.startswith(("_", "libvicinal"))]
    page = "# The Python interface\n\n"
    for name in ["vicinal", *(f"vicinal.{name}" for name in public)]:
        module = importlib.import_module(name)
        directives = [f".. automodule:: {name}"]
        for kind, options in (("function", ""), ("class", WITH_METHODS), ("exception", "")):
            members = [member for member in module.__all__ if kind_of(module, member) == kind]
            directives += [f".. auto{kind}:: {member}{options}" for member in members]
        page += f"## {name}\n\n" + fenced("{eval-rst}", "\n".join(directives))
    return page


def kind_of(module: object, name: str) -> str:
    member = getattr(module, name)
    if not isinstance(member, type):
        return "function"
    return "exception" if issubclass(member, Exception) else "class"


class Manual:
    """Paths are relative to the checkout, or to the folder of the pages, which has its layout."""

    def __init__(self, checkout: Path, folder: Path) -> None:
        self.checkout, self.folder = checkout, folder
        self.added: set[Path] = set()

    def page_of(self, path: Path) -> Path:
        if path in RENAMED or path.suffix in (".md", *IMAGES):
            return RENAMED.get(path, path)
        return path / "index.md" if (self.checkout / path).is_dir() else Path(f"{path}.md")

    def targets(self, path: Path, text: str) -> list[Path]:
        return [Path(os.path.normpath(path.parent / link)) for link in LINK.findall(text)]

    def table_of_contents(self) -> str:
        sections = re.split(r"^## ", (self.checkout / CONTENTS).read_text("utf-8"), flags=re.M)
        lists = {"Start": [*self.targets(CONTENTS, sections[0]), CONTENTS]}
        lists |= {text.split("\n")[0]: self.targets(CONTENTS, text) for text in sections[1:]}
        lists["Project"] = [path for path in PROJECT_PAGES if (self.checkout / path).exists()]
        text = "\n"
        for caption, paths in lists.items():
            for path in paths:
                self.add(path)
            pages = "\n".join(dict.fromkeys(self.page_of(path).as_posix() for path in paths))
            text += fenced("{toctree}", f":hidden:\n:caption: {caption}\n\n{pages}")
        return text

    def as_markdown(self, path: Path) -> str:
        source = self.checkout / path
        if source.is_dir():
            names = sorted(file.name for file in source.iterdir() if file.suffix in LANGUAGES)
            return f"# {path}/\n\n" + "".join(f"- [{name}]({path.name}/{name})\n" for name in names)
        text = source.read_text("utf-8")
        if path == HEADER:
            return c_reference(text)
        if path == PACKAGE:
            return python_reference()
        if path.suffix == ".md":
            return text
        return f"# {path.name}\n\n" + fenced(LANGUAGES.get(path.suffix, "text"), text)

    def add(self, path: Path) -> None:
        """Adds a page with all that it links to. Sphinx reports a file that does not exist."""
        if path in self.added or not (self.checkout / path).exists():
            return
        self.added.add(path)
        page = self.page_of(path)
        (self.folder / page).parent.mkdir(parents=True, exist_ok=True)
        if path.suffix in IMAGES:
            shutil.copy(self.checkout / path, self.folder / page)
            return

        def follow(link: re.Match[str]) -> str:
            target = Path(os.path.normpath(path.parent / link[0]))
            self.add(target)
            return Path(os.path.relpath(self.page_of(target), page.parent)).as_posix()

        parts = CODE.split(self.as_markdown(path))
        parts[::2] = [LINK.sub(follow, part) for part in parts[::2]]
        if page == Path("index.md"):
            parts.append(self.table_of_contents())
        elif path.parts[0] != "docs":  # Only the pages of docs/ have to be listed.
            parts.insert(0, "---\norphan: true\n---\n")
        (self.folder / page).write_text("".join(parts), "utf-8")


def main(checkout: Path, folder: Path) -> int:
    for part in ("source", "html"):
        shutil.rmtree(folder / part, ignore_errors=True)
    manual = Manual(checkout, folder / "source")
    for path in [checkout / "README.md", *sorted(checkout.glob("docs/**/*.md"))]:
        manual.add(path.relative_to(checkout))
    settings = Path(__file__).parents[1] / "docs"
    options = ["--quiet", "--fail-on-warning", "--conf-dir", str(settings)]
    folders = [str(manual.folder), str(folder / "html")]
    return subprocess.run([sys.executable, "-m", "sphinx", *options, *folders]).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
