"""The installed man pages and completions, in man, bash, zsh and fish.

Usage: shells.py CMAKE BUILD
"""

import os
import pty
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CMAKE, BUILD = sys.argv[1:]
COMPLETIONS = {
    "vicinal pairw": "vicinal pairwise",
    "vicinal te --source-h": "vicinal te --source-history",
    "vicinal knn --metric eu": "vicinal knn --metric euclidean",
    "vicinal network --correction bon": "vicinal network --correction bonferroni",
    "vicinal mi rec": "vicinal mi recording.csv",
    "vicinal mi -o rec": "vicinal mi -o recording.csv",
}


class Shells(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.prefix = Path(temporary.name)
        os.environ["PATH"] = f"{cls.prefix}/bin:{os.environ['PATH']}"
        os.environ["HOME"] = temporary.name
        cls.output(CMAKE, "--install", BUILD, "--prefix", cls.prefix)
        (cls.prefix / "recording.csv").touch()

    @classmethod
    def output(cls, *command):
        return subprocess.check_output(command, cwd=cls.prefix, text=True, stderr=subprocess.STDOUT)

    def assert_completes_on_a_terminal(self, shell, set_up):
        """Types each line and a tab, and then has the shell write the line to a file."""
        keys = "".join(f"{line}\t >> {shell[0]}.txt\x01echo \n" for line in COMPLETIONS)
        terminal, device = pty.openpty()
        self.addCleanup(os.close, terminal)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], device)
        with subprocess.Popen(shell, cwd=self.prefix, start_new_session=True, **streams):
            os.close(device)
            os.write(terminal, f"{set_up}\n{keys}exit\n".encode())
            with self.assertRaises(OSError):  # The terminal is closed when the shell ends.
                while os.read(terminal, 4096):
                    pass
        lines = (self.prefix / f"{shell[0]}.txt").read_text().splitlines()
        self.assertEqual(lines, list(COMPLETIONS.values()))

    def test_bash(self):
        set_up = "source share/bash-completion/completions/vicinal"
        self.assert_completes_on_a_terminal(["bash", "--norc"], set_up)

    def test_zsh(self):
        set_up = "bindkey -e; fpath+=$PWD/share/zsh/site-functions; autoload compinit; compinit -uD"
        self.assert_completes_on_a_terminal(["zsh", "--no-rcs"], set_up)

    def test_fish(self):
        set_up = "source share/fish/vendor_completions.d/vicinal.fish"
        for line, completed in COMPLETIONS.items():
            offered = self.output("fish", "--no-config", "-c", f"{set_up}; complete -C '{line}'")
            self.assertEqual(re.findall(r"(?m)^[^\t\n]+", offered), completed.split()[-1:])

    def test_each_command_has_a_sound_man_page_with_all_its_options(self):
        def page(name):
            path = self.prefix / f"share/man/man1/{name}.1"
            self.assertEqual(self.output("groff", "-man", "-ww", "-z", path), "")
            return self.output("groff", "-man", "-Tutf8", "-P-cbou", path)

        overview = page("vicinal")
        commands = re.findall(r"(?m)^  (\S+)", self.output("vicinal", "--help"))
        self.assertIn("network", commands)
        for command in commands:
            self.assertIn(f"vicinal-{command}(1)", overview)
            words = re.findall(r"--[a-z-]+", page(f"vicinal-{command}"))
            options = re.findall(r"--[a-z-]+", self.output("vicinal", command, "--help"))
            self.assertEqual(words, options)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
