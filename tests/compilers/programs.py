"""The programs that the library builds for a card, and a sample that has every kind of them."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path


@dataclass(frozen=True)
class Program:
    is_common: bool
    call: str  # the first that needs it
    options: str
    source: str

    @cached_property
    def files(self) -> tuple[str, ...]:
        return tuple(re.findall(r'^#line 1 "(.*)"', self.source, re.MULTILINE))

    @cached_property
    def settings(self) -> dict[str, str]:
        head = self.source[: self.source.index("#line")]
        return dict(re.findall(r"^#define ([A-Z_0-9]+) (\d+)$", head, re.MULTILINE))

    @cached_property
    def traits(self) -> set[tuple[object, ...]]:
        """Each setting, in this list of files and this precision. Settings that differ by less than
        a factor of two count as one."""
        kind = self.files, self.settings["PRECISION"], self.settings.get("REFINES")
        return {(kind, name, int(value).bit_length()) for name, value in self.settings.items()}


@cache
def capture(build: Path, card: str) -> list[Program]:
    """Without repeats, the common ones first."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "programs")
        environment = os.environ | {"CARD": card, "PROGRAMS": str(path), "VICINAL_DEVICE": ""}
        command = [build / "tests/test_capture"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise SystemExit(f"{done.stdout}{done.stderr}capturing the programs of {card} failed")
        fields = iter(path.read_text(encoding="utf-8").split("\0")[:-1])
    programs: dict[str, Program] = {}
    for rarity, call, options, source in zip(fields, fields, fields, fields, strict=True):
        programs.setdefault(source, Program(rarity == "common", call, options, source))
    return list(programs.values())


def sample(programs: list[Program]) -> list[Program]:
    """All common programs, and few others that have the remaining traits between them."""
    chosen = [program for program in programs if program.is_common]
    missing = set().union(*(program.traits for program in programs))
    missing.difference_update(*(program.traits for program in chosen))
    while missing:
        chosen.append(max(programs, key=lambda program: len(program.traits & missing)))
        missing -= chosen[-1].traits
    return chosen
