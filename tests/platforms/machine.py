"""A system on which programs run, natively or under an emulator."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
FOLDER = BUILD / "platforms"


@dataclass(frozen=True)
class Machine:
    emulator: Sequence[str] = ()
    environment: Mapping[str, str] = field(default_factory=dict)

    def output(self, *command: object, folder: Path | None = None) -> str:
        """What a program of this system prints. It must succeed."""
        done = subprocess.run(
            [*self.emulator, *map(str, command)],
            cwd=folder,
            env={**os.environ, **self.environment},
            input="",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        require(done.returncode == 0, f"{done.args} failed:\n{done.stdout}{done.stderr}")
        return done.stdout


HOST = Machine()


class Failure(Exception):
    pass


def require(holds: bool, complaint: str) -> None:
    if not holds:
        raise Failure(complaint)
