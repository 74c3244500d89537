"""time-course, compare and group. The Python package's tests compare their JSON with its own."""

import unittest

from program import ProgramTest, coupled_series

QUICK = "--trials 6 --delays 2 --surrogates 39"


class Studies(ProgramTest):
    def setUp(self):
        super().setUp()
        self.rows = coupled_series(1440)
        self.save("a.csv", self.rows[:180])
        self.save("b.csv", self.rows[180:360], "z,y,x")  # so that z drives y

    def lines(self, arguments):
        return [line.split("\t") for line in self.call(arguments)[0].splitlines()]

    def test_a_time_course_has_a_line_for_each_link_and_window(self):
        lines = self.lines(
            "time-course a.csv --trials 6 --delays 2 --window 14 --alpha 0.01 --links x:y,2:1"
        )
        self.assertEqual(
            [(source, target, time, mark) for source, target, time, *_, mark in lines],
            [(end, "y", time, mark) for end, mark in ["x1", "z0"] for time in ("8.5", "22.5")],
        )

    def test_the_columns_of_two_files_are_matched_by_name(self):
        lines = self.lines(f"compare a.csv b.csv {QUICK} --links x:y,z:y")
        self.assertEqual([line[-1] for line in lines], ["1", "1"])
        self.assertEqual([float(line[4]) > 0 for line in lines], [True, False])
        self.save("c.csv", self.rows[180:360], "x,y,w")
        self.assert_fails(f"compare a.csv c.csv {QUICK}", "a.csv has 'z', and c.csv does not")

    def test_links_may_be_those_of_a_saved_network(self):
        self.call("network a.csv --max-lag 2 -o network.json")
        compare = "compare a.csv b.csv --trials 6 --surrogates 39 --links network.json"
        [(source, target, *_, mark)] = self.lines(compare)
        self.assertEqual((source, target, mark), ("x", "y", "1"))
        self.assert_fails(f"{compare} -o network.json", "network.json")

    def test_groups_stand_on_either_side_of_versus(self):
        files = [f"{i}.csv" for i in range(8)]
        for i, name in enumerate(files):
            self.save(name, self.rows[180 * i : 180 * (i + 1)], "x,y,z" if i < 4 else "z,y,x")
        options = "--delays 2 --links x:y --conditional z"
        found = self.json(f"group {' '.join(files[:4])} --versus {' '.join(files[4:])} {options}")
        self.assertEqual((found["design"], found["p_values"]), ("groups", [2 / 70]))
        self.assertEqual(self.json(f"group {' '.join(files)} {options}")["design"], "links")

    def test_mistakes_name_their_cause(self):
        for arguments, message, status in [
            ("time-course a.csv", "needs --window", 2),
            ("time-course a.csv b.csv --window 5", "reads one file", 2),
            ("compare a.csv", "two files", 2),
            ("group a.csv b.csv --versus", "--versus needs", 2),
            ("compare - -", "only one file", 2),
            ("compare a.csv b.csv", "set --trials to say", 1),
            (f"compare a.csv b.csv {QUICK} -o b.csv", "b.csv", 1),
            (f"compare a.csv b.csv {QUICK} --links x:w", "w", 1),
            (f"compare a.csv b.csv {QUICK} --links 0-1:z", "one column", 1),
            (f"compare a.csv b.csv {QUICK} --links x:y,", "column", 1),
            (f"compare a.csv missing.csv {QUICK}", "missing.csv", 1),
        ]:
            with self.subTest(arguments):
                self.assert_fails(arguments, message, status)


if __name__ == "__main__":
    unittest.main()
