"""Runs the program that the environment's VICINAL names, in a new folder for each test."""

import json
import os
import random
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

VICINAL = os.path.abspath(os.environ["VICINAL"])
EMULATOR = os.environ.get("EMULATOR", "").split()
SIX_POINTS = [(0, 0, 2), (1, 5, 0), (3, 1, 7), (7, 9, 3), (12, 4, 8), (20, 11, 1)]


def coupled_series(rows):
    """Rows of x, y and z, where x drives y two steps later and z is apart."""
    draw = random.Random(1).gauss
    x = [draw(0, 1) for _ in range(rows + 2)]
    return [(x[t + 2], x[t] + 0.5 * draw(0, 1), draw(0, 1)) for t in range(rows)]


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.environment = dict(os.environ)
        self.save("six.csv", SIX_POINTS)

    def save(self, name, rows, header="x,y,z"):
        lines = [header, *(",".join(map(repr, row)) for row in rows)]
        (self.folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def start(self, arguments, **options):
        command = [*EMULATOR, VICINAL, *shlex.split(arguments)]
        process = subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def call(self, arguments, status=0, stdin="", **options):
        """Returns standard output and standard error."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = self.start(arguments, encoding="utf-8", **{**pipes, **options})
        out, err = process.communicate(stdin)
        self.assertEqual(process.returncode, status, f"vicinal {arguments}\n{out}{err}")
        return out, err

    def table(self, arguments, **options):
        out, _ = self.call(arguments, **options)
        return [[float(cell) for cell in line.split("\t")] for line in out.splitlines()]

    def column(self, arguments, **options):
        return [value for (value,) in self.table(arguments, **options)]

    def json(self, arguments, **options):
        out, _ = self.call(f"{arguments} --json", **options)
        return json.loads(out, parse_constant=refuse_constant)

    def assert_fails(self, arguments, message, status=1, **options):
        out, err = self.call(arguments, status, **options)
        self.assertIn(message, err)
        self.assertFalse(out)
