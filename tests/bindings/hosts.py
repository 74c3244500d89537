"""Runs code in Octave and in R, with the installed packages."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["VICINAL_BUILD"]).resolve()


def run(*command, cwd, **environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@dataclass
class Octave:
    folder: Path
    print_form_feed = r"printf('\f');"

    def command(self):
        return ["octave-cli", "--quiet", "--norc", "--path", str(self.folder)]

    def run(self, code, cwd):
        """Figures are drawn by gnuplot, which needs no display."""
        figures = (
            "warning('off', 'Octave:gnuplot-graphics'); graphics_toolkit gnuplot;"
            "set(0, 'DefaultFigureVisible', 'off');\n"
        )
        Path(cwd, "test_script.m").write_text(figures + code, encoding="utf-8")
        return run(*self.command(), "test_script.m", cwd=cwd)


@dataclass
class R:
    folder: Path
    print_form_feed = r"cat('\f')"

    def command(self):
        paths = f".libPaths('{self.folder}')"
        return ["Rscript", "--vanilla", "-e", paths, "-e", "source('script.R', print.eval = TRUE)"]

    def run(self, code, cwd):
        Path(cwd, "script.R").write_text(code, encoding="utf-8")
        return run(*self.command(), cwd=cwd)
