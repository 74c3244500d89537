"""Help, and mistakes in the arguments."""

import re
import unittest
from pathlib import Path

from program import ProgramTest

COMMANDS = ["devices", "selftest", "knn", "count", "neighbours", "mi", "te", "ais", "entropy"]
COMMANDS += ["tc", "dtc", "oinfo", "network", "pairwise", "embedding"]
COMMANDS += ["time-course", "compare", "group"]
MI = "mi six.csv -x 0 -y 1"


class Usage(ProgramTest):
    def test_help_names_every_command_and_the_options_that_all_take(self):
        overview, _ = self.call("--help")
        for command in COMMANDS:
            self.assertIn(f"  {command} ", overview)
            text, _ = self.call(f"{command} --help")
            for option in ["--json", "-o,", "--device", "--precision", "--validate"]:
                self.assertIn(f"  {option} ", text)

    def test_the_manual_has_every_option(self):
        manual = (Path(__file__).parents[2] / "docs/reference/command-line.md").read_text(
            encoding="utf-8"
        )
        for command in COMMANDS:
            for option in re.findall(r"--[a-z-]+", self.call(f"{command} -h")[0]):
                self.assertTrue(re.search(f"{option}(?![a-z-])", manual), option)

    def test_version(self):
        self.assertRegex(self.call("--version")[0], r"^vicinal \d+\.\d+\.\d+\n$")

    def test_mistakes_exit_with_2_and_name_the_cause(self):
        for arguments, message in [
            ("", "no command"),
            ("mutual", "no command mutual"),
            ("--json devices", "the command comes first"),
            ("devices six.csv", "reads no file"),
            ("devices -o d.npy", "cannot be written to a .npy"),
            ("mi -x 0 -y 1", "needs a file"),
            ("mi six.csv -x 0", "needs -y COLS"),
            ("mi six.csv -x 0 1 -y 2", "commas and no spaces"),
            ("knn six.csv", "needs -k K"),
            ("knn six.csv -k 1 --kth --indices", "not both"),
            ("knn - -k 1 --queries -", "only one file"),
            ("count six.csv", "needs --radius"),
            ("count six.csv --radius -1", "not negative"),
            ("count six.csv --radius nan", "not negative"),
            ("entropy six.csv --surrogates 9", "no option --surrogates"),
            (f"{MI} --theil 1", "no option --theil"),
            (f"{MI} -x 2", "-x is given twice"),
            (f"{MI} -k", "needs a value"),
            (f"{MI} -o --json", "needs a value"),
            (f"{MI} -k 0", "from 1 to"),
            (f"{MI} -k 4x", "from 1 to"),
            (f"{MI} -k 99999999999999999999", "from 1 to"),
            (f"{MI} --theiler -1", "from 0 to"),
            (f"{MI} --seed -1", "from 0 to"),
            ("pairwise six.csv --history auto --max-step 2147483647", "from 1 to"),
            ("embedding six.csv --max-history 1000000000", "from 1 to 1023"),
            (f"{MI} --algorithm 3", "takes 1 or 2"),
            (f"{MI} --chunks 3,,3", "lengths such as"),
            (f"{MI} --memory-limit 9999999999G", "a size such as"),
            (f"{MI} --lines 0-3", "lines from 1"),
            (f"{MI} --lines 3", "lines from 1"),
            (f"{MI} --lines 5-3", "lines from 1"),
            (f"{MI} --local=yes", "takes no value"),
            (f"{MI} --scheme shift", "--scheme needs --surrogates"),
            (f"{MI} --surrogates 9 --scheme-size 2", "--scheme-size needs --scheme"),
            (f"{MI} --method walk", "needs --surrogates"),
            (f"{MI} -o r.mat", ".mat files cannot be written"),
            (f"{MI} --local --surrogates 9", "add --json"),
            (f"{MI} --json -o r.npy", "cannot be written to a .npy"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(arguments, message, status=2)

    def test_bad_input_exits_with_1(self):
        for arguments, message in [
            ("mi none.csv -x 0 -y 1", "cannot open none.csv"),
            ("mi . -x 0 -y 1", "cannot read ."),
            ("mi -x 0 -y 1 -- --help", "cannot open --help"),
            ("mi six.csv -x 0 -y w", 'no column "w"'),
            (f"{MI} -k 6", "6"),
            (f"{MI} -k 1 --chunks 4", "do not divide"),
            (f"{MI} -k 1 --chunks 3,4", "add up to 7, but x has 6 rows"),
            (f"{MI} --chunks 2000000000", "cannot be 2000000000 chunks"),
            (f"{MI} --device no-such-card", "no-such-card"),
            ("knn six.csv -k 2000000000", "2000000000"),
        ]:
            with self.subTest(arguments):
                self.assert_fails(arguments, message)

    def test_file_on_its_side(self):
        wide = ("1 " * 1000 + "\n") * 3
        for arguments in ["knn - -k 4", "mi - -x 0 -y 1"]:
            self.assert_fails(arguments, "3 rows and 1000 columns", stdin=wide)


if __name__ == "__main__":
    unittest.main()
