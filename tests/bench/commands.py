"""vicinal-bench and its scripts, on small shapes. Usage: commands.py PROGRAM SCRIPT_FOLDER"""

import array
import csv
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCH, SCRIPTS = sys.argv[1], Path(sys.argv[2])
SMALL = ("-p300", "-d1,1", "-c3", "--repeats=1")


def run(*command, status=0, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode != status:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{result.stderr}")
    return result


def measure(*arguments, status=0):
    return json.loads(run(BENCH, "--json", *arguments, status=status).stdout)


def measure_lines(*lines):
    text = "".join(" ".join(("--json", *line)) + "\n" for line in lines)
    answers = run(BENCH, "--stdin", input=text).stdout.replace("}]\n[{", "}, {")
    return json.loads(answers)


def script(name, *arguments):
    return run(sys.executable, SCRIPTS / name, "--bench", BENCH, *arguments)


def floats_of(path):
    return array.array("f", path.read_bytes()[128:])


class Program(unittest.TestCase):
    def test_a_padded_search_is_validated(self):
        arguments = ("--gpuid", "0", "-p", "1003", "-d", "2", "-c", "2", "-k", "2", "--padding")
        row = run(BENCH, *arguments, "--repeats=1").stdout.splitlines()[-1].split()
        self.assertEqual(row[:5], ["custom", "2", "1003", "2", "2"])
        self.assertEqual(row[-1], "passed")

    def test_an_option_is_never_abbreviated(self):
        self.assertIn("no option --rep\n", run(BENCH, *SMALL, "--rep=1", status=2).stderr)

    def test_the_last_of_an_option_wins_and_defaults_can_be_spelled_out(self):
        (result,) = measure("-p7", "--gpuid=99", "--device=", "--memory-limit=0", *SMALL)
        self.assertEqual(result["chunk_points"], 300)

    def test_the_version_is_that_of_the_results(self):
        (result,) = measure(*SMALL)
        self.assertEqual(run(BENCH, "--version").stdout, f"vicinal-bench {result['version']}\n")

    def test_the_standard_workloads(self):
        results = measure("all", "-p50", "-c2", "-d1,1", "-k4", "--repeats=1")
        self.assertEqual([result["validation"] for result in results], ["passed"] * 7)
        self.assertEqual([result["shared"] for result in results], [True] * 3 + [False] * 4)

    def test_each_method_is_forced_and_gives_the_same_bits(self):
        methods = ["reference", "tree", "tiles", "walk"]
        results = measure_lines(*((*SMALL, "--shared", f"--method={name}") for name in methods))
        self.assertEqual([result["method"] for result in results], methods)
        self.assertEqual(len({result["digest"] for result in results}), 1)
        for result in results:
            self.assertGreater(sum(result["phase_seconds"].values()), 0)
            self.assertGreater(result["peak_device_bytes"], 0)

    def test_each_kind_of_data_differs(self):
        kinds = ("gaussian", "uniform", "heavy-tails", "outlier", "clusters", "quantised")
        kinds += ("collinear", "sorted", "identical")
        results = measure_lines(*((*SMALL, "--theiler=1", f"--data={kind}") for kind in kinds))
        self.assertEqual(len({result["digest"] for result in results}), len(kinds))

    def test_the_coupled_processes_have_their_known_information(self):
        # The stationary correlation of the source's past and the target's present is 0.5112.
        (result,) = measure("long-mi", "-p40000", "--repeats=1", "--no-validate")
        self.assertAlmostEqual(result["mean_result"], 0.1514, delta=0.015)

    def test_saved_arrays_are_those_that_were_searched(self):
        with tempfile.TemporaryDirectory() as folder:
            measure("-p20", "-d2", "-k2", "--repeats=1", "--save", folder)
            x, result = (floats_of(Path(folder, name)) for name in ("x.npy", "result.npy"))
        distances = sorted(max(abs(x[i] - x[0]), abs(x[i + 1] - x[1])) for i in range(2, 40, 2))
        self.assertEqual(list(result[:2]), distances[:2])

    def test_a_time_limit(self):
        (result,) = measure("long-mi", "--method=reference", "--time-limit=0.01")
        self.assertTrue(result["timed_out"])

    def test_failures_and_wrong_usage(self):
        (result,) = measure("-p3", "-d2", status=1)
        self.assertIn("3", result["error"])
        for arguments in ((), ("nothing",), ("-p0", "-d2"), ("all", "--method=guess")):
            self.assertIn("--help", run(BENCH, *arguments, status=2).stderr)


class Scripts(unittest.TestCase):
    def test_grid(self):
        axes = ("--points", "100", "--chunks", "1", "4", "--dims", "1,1", "-k", "4")
        result = script("grid.py", *axes, "--csv", "--limit=0.5", "--seconds=1000")
        rows = list(csv.DictReader(result.stdout.splitlines()))
        self.assertEqual(sorted(row["walk"] != "-" for row in rows), [False, False, True])
        self.assertIn("of 3 shapes", result.stderr)

    def test_hard_data(self):
        result = script("hard_data.py", "--workloads=long-mi", "-p200")
        self.assertEqual(result.stdout.splitlines()[2].count("|"), 10)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
