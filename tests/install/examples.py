"""The programs of examples/ print what they promise. Usage: examples.py FOLDER"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

FOLDER = Path(sys.argv[1])


def output_of(example):
    return subprocess.check_output([FOLDER / example], text=True)


class Examples(unittest.TestCase):
    def assert_estimates(self, example, true_value, tolerance):
        estimate, printed_truth = map(float, re.findall(r"(\S+) nats", output_of(example)))
        self.assertEqual(printed_truth, true_value)
        self.assertAlmostEqual(estimate, true_value, delta=tolerance)

    def test_demo(self):
        self.assert_estimates("demo", 0.5108, 0.005)

    def test_total_correlation(self):
        self.assert_estimates("total_correlation", 0.3466, 0.015)

    def test_run_by_name(self):
        self.assertEqual(output_of("run_by_name"), "rain -> river at lag 2\n")

    def test_nearest_neighbours(self):
        lines = output_of("nearest_neighbours").splitlines()
        self.assertEqual(len(lines), 12)
        self.assertEqual(lines[0], "point 0: point 2 at distance 3")
        self.assertEqual(lines[-1], "point 5: point 3 at distance 13")

    def test_periodic_index(self):
        expected = [
            "nearest to the probe: particle 4 at distance 2.5",
            "particles 0 and 2 at distance 1",
            "particles 1 and 3 at distance 2",
        ]
        self.assertEqual(output_of("periodic_index").splitlines(), expected)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
