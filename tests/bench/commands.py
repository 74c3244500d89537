"""vicinal-bench and its scripts, on small shapes. Usage: commands.py PROGRAM SCRIPT_FOLDER"""

import array
import csv
import json
import os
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


def floats_of(path, code="f"):
    return array.array(code, path.read_bytes()[128:])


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
        kinds += ("collinear", "sorted", "identical", "independent")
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
        (result,) = measure("long-mi", "--method=reference", "--time-limit=1e-9")
        self.assertTrue(result["timed_out"])

    def test_failures_and_wrong_usage(self):
        (result,) = measure("-p3", "-d2", status=1)
        self.assertIn("3", result["error"])
        for arguments in ((), ("nothing",), ("-p0", "-d2"), ("all", "--method=guess")):
            self.assertIn("--help", run(BENCH, *arguments, status=2).stderr)


class Searches(unittest.TestCase):
    def test_the_named_searches_are_validated(self):
        results = measure("searches", "-p2000", "--queries=50", "--repeats=1")
        self.assertEqual([result["job"] for result in results], ["knn"] * 3 + ["neighbours"])
        self.assertEqual([result["index"] for result in results], [True] * 3 + [False])
        for result in results:
            self.assertEqual((result["validation"], result["queries"]), ("passed", 50))
            self.assertGreaterEqual(result["validated_queries"], 50)

    def test_an_index_gives_the_same_bits(self):
        for job in (("--indices", "--upper-bound=0.05"), ("--radius=0.1",)):
            search = ("-p300", "-d2", "--queries=20", "--repeats=1", *job)
            plain, kept, boxed = measure_lines(search, (*search, "--index"), (*search, "--box=1"))
            self.assertEqual(plain["digest"], kept["digest"])
            self.assertNotEqual(plain["digest"], boxed["digest"])

    def test_each_metric_gives_other_distances(self):
        metrics = ["chebyshev", "euclidean", "manhattan"]
        results = measure_lines(*(("nearest-1", "-p100", f"--metric={name}") for name in metrics))
        self.assertEqual([result["metric"] for result in results], metrics)
        distances = [result["mean_result"] for result in results]
        self.assertEqual(distances, sorted(set(distances)))

    def test_counts_and_lists_find_the_expected_number(self):
        # A square of side 0.2 on the unit torus holds 4% of the 999 other points.
        search = ("-p1000", "-d2", "--radius=0.1", "--box=1", "--index", "--repeats=1")
        lists, counts = measure_lines(search, (*search, "--count"))
        self.assertEqual(lists["mean_result"], counts["mean_result"])
        self.assertAlmostEqual(counts["mean_result"], 40, delta=1)


class WholeTests(unittest.TestCase):
    def test_the_named_tests_take_the_defaults_and_are_validated(self):
        results = measure("tests", "-p200", "-c2", "-d1,1,2", "--surrogates=9", "--repeats=1")
        schemes = ["shift", "samples", "local", "samples", "shift", "samples", "samples"]
        self.assertEqual([result["scheme"] for result in results], schemes)
        self.assertEqual([result["job"] for result in results], ["te"] * 5 + ["cmi"] * 2)
        for result in results:
            self.assertEqual((result["input"], result["precision"]), ("float64", "float64"))
            self.assertTrue(result["defaults"])
            self.assertEqual(result["validation"], "passed")

    def test_only_the_first_source_drives_the_target(self):
        shape = ("-p3000", "-c3", "-d1,1,2", "--measure=te", "--shared", "--surrogates=19")
        with tempfile.TemporaryDirectory() as folder:
            (result,) = measure(*shape, "--scheme=shift", "--repeats=1", "--save", folder)
            saved = {path.stem: floats_of(path, "d") for path in Path(folder).iterdir()}
        sizes = {"x": 9000, "y": 3000, "result": 3, "p_values": 3, "null_values": 57}
        self.assertEqual({name: len(values) for name, values in saved.items()}, sizes)
        self.assertEqual(result["min_p_value"], 1 / 20)
        # The coupled processes have a transfer entropy of 0.10 nats.
        for estimate, expected in zip(saved["result"], (0.1, 0, 0), strict=True):
            self.assertAlmostEqual(estimate, expected, delta=0.035)

    def test_the_digest_covers_the_surrogates(self):
        test = ("long-test", "-p200", "--surrogates=9", "--repeats=1")
        samples, blocks = measure_lines(test, (*test, "--scheme=blocks", "--scheme-size=20"))
        self.assertEqual((blocks["scheme"], blocks["scheme_size"]), ("blocks", 20))
        self.assertEqual(samples["mean_result"], blocks["mean_result"])
        self.assertNotEqual(samples["digest"], blocks["digest"])

    def test_wrong_usage(self):
        for arguments, message in (
            (("huge-knn", "--surrogates=9"), "are for estimates"),
            (("long-mi", "--scheme=auto"), "need --surrogates"),
            (("test-shift", "-d1,2,3"), "-d X,1,Z"),
        ):
            self.assertIn(message, run(BENCH, *arguments, status=2).stderr)


class Scripts(unittest.TestCase):
    def test_grid(self):
        axes = ("--points", "100", "--chunks", "1", "4", "--dims", "1,1", "-k", "4")
        result = script("grid.py", *axes, "--csv", "--limit=0.5", "--seconds=1000")
        rows = list(csv.DictReader(result.stdout.splitlines()))
        self.assertEqual(sorted(row["walk"] != "-" for row in rows), [False, False, True])
        self.assertIn("of 3 shapes", result.stderr)

    def test_first_use_leaves_the_users_kernel_cache_alone(self):
        with tempfile.TemporaryDirectory() as cache:
            command = (sys.executable, SCRIPTS / "first_use.py", "--bench", BENCH, "--widths=1")
            result = run(*command, "-p50", env={**os.environ, "POCL_CACHE_DIR": cache})
            self.assertEqual(list(Path(cache).iterdir()), [])
        self.assertRegex(result.stdout, r"\| 1 \| .+s \| .+s \|\n\nFirst use: ")

    def test_hard_data(self):
        result = script("hard_data.py", "--workloads=long-mi", "-p200")
        self.assertEqual(result.stdout.splitlines()[2].count("|"), 10)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
