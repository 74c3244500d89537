"""Missing values, classes, ranks, named axes and k as a fraction."""

import math
import struct
import unittest

from program import ProgramTest, coupled_series


class Values(ProgramTest):
    def setUp(self):
        super().setUp()
        self.rows = coupled_series(60)
        self.save("xyz.csv", self.rows)

    def write(self, name, lines):
        (self.folder / name).write_text("\n".join(["x,y,z", *lines]) + "\n", encoding="utf-8")

    def write_npy(self, name, shape, values, dtype="f8"):
        header = f"{{'descr': '<{dtype}', 'fortran_order': False, 'shape': {shape}}}\n".encode()
        code = {"f8": "d", "f2": "e", "i8": "q"}[dtype]
        start = b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header
        (self.folder / name).write_bytes(start + struct.pack(f"<{len(values)}{code}", *values))

    def test_missing_cells_are_dropped_and_keep_their_times(self):
        lines = [",".join(map(repr, row)) for row in self.rows]
        lines[0], lines[10], lines[20], lines[59] = ",0.5,0.5", "NA,0.5,0.5", ",,", "0.5,#N/A,0.5"
        self.write("gaps.csv", [*lines, ",,"])
        self.save("kept.csv", [row for i, row in enumerate(self.rows) if i not in (0, 10, 20, 59)])
        found = self.json("mi gaps.csv -x x -y y --missing drop --local")
        self.assertEqual(found["estimates"], self.column("mi kept.csv -x x -y y"))
        self.assertEqual((found["rows"], found["dropped_points"]), (60, 4))
        self.assertEqual(
            [i for i, v in enumerate(found["local_values"]) if v is None], [0, 10, 20, 59]
        )
        self.assert_fails("mi gaps.csv -x x -y y", "--missing drop")
        self.assert_fails("pairwise gaps.csv", "give --missing drop")
        self.assertNotIn("--missing", self.call("knn gaps.csv -k 1", status=1)[1])
        self.write("infinite.csv", [*lines[:30], "inf,1,1", *lines[30:]])
        self.save("far.csv", [*self.rows, (float("inf"), 1, 1)])
        self.assert_fails("mi far.csv -x x -y y", '"inf" is infinite')
        self.assert_fails(
            "mi infinite.csv -x x -y y --missing drop", 'line 32, column 0 (x): "inf" is infinite'
        )

    def test_the_librarys_messages_name_options_by_their_flags(self):
        self.save("twice.csv", self.rows * 2)
        self.assert_fails("mi twice.csv -x x -y y", "or set --as-given")
        self.assert_fails("network six.csv --min-lag 3 --max-lag 2", "--min-lag is 3")
        self.save("wide.csv", [range(i, i + 9) for i in range(6)], header=",".join("abcdefghi"))
        self.assert_fails("pairwise wide.csv", "set --axes for a .npy file, or --as-given")
        self.save("named.csv", [(x, y, 1) for x, y, _ in self.rows], header="x,y,as_given")
        self.assertIn("channel as_given", self.call("pairwise named.csv")[1])
        self.save("far.csv", [(9999, 0, 0), *self.rows])
        self.assertIn('set --transform to "ranks"', self.call("mi far.csv -x x -y y")[1])

    def test_blank_lines_of_a_lone_column_are_missing_values(self):
        for name, gap in ("blank.csv", ""), ("marked.csv", "NA"):
            cells = [gap if i in (10, 11, 30) else repr(row[0]) for i, row in enumerate(self.rows)]
            lines = ["x", *cells[:20], "# a comment", *cells[20:], "", ""]
            (self.folder / name).write_text("\n".join(lines), encoding="utf-8")
        blank, marked = (
            self.json(f"ais {name}.csv --missing drop") for name in ("blank", "marked")
        )
        self.assertEqual((blank["rows"], blank["dropped_points"]), (60, 5))
        self.assertEqual(blank["estimates"], marked["estimates"])

    def test_words_and_numbers_are_classes(self):
        self.write("words.csv", [f"{x},{'up' if y > 0 else 'down'},{z}" for x, y, z in self.rows])
        self.save("signs.csv", [(x, int(y > 0), z) for x, y, z in self.rows])
        command = "te {}.csv --source x --target y --delay 2 --discrete y"
        [estimate] = self.column(command.format("words"))
        self.assertEqual([estimate], self.column(command.format("signs")))
        self.assertGreater(estimate, 0.2)
        self.assert_fails("mi words.csv -x x -y y", "--discrete")
        self.assert_fails("mi words.csv -x x -y z --discrete y", "not chosen")
        self.assert_fails("mi xyz.csv -x x -y y --discrete y", 'the file\'s column "y"')

    def assert_three_classes(self, arguments):
        [entropy] = self.column(f"entropy {arguments} -x 0 --discrete 0")
        self.assertAlmostEqual(entropy, math.log(3))

    def write_labels(self, labels):
        self.write("labels.csv", [f"{labels[i % len(labels)]},{i % 7}.5,1" for i in range(60)])

    def test_labels_stay_distinct(self):
        for labels in [
            ("4.1", "4.10", "5"),
            ("01", "001", "1"),
            ("1e2", "100", "1E2"),
            [str(10**17 + i) for i in range(3)],
            ("none", "low", "high"),
            ("-", "+", "0"),
            ("0", "1", "2", "-0.0", "1.0", "2.000e+00"),
        ]:
            with self.subTest(labels):
                self.write_labels(labels)
                self.assert_three_classes("labels.csv")
        self.write_npy("ids.npy", (60,), [2**60 + i % 3 for i in range(60)], "i8")
        self.assert_three_classes("ids.npy")

    def test_a_label_is_not_taken_for_missing_or_for_a_comment(self):
        for labels, options, remedy in [
            (("none", "low", "high"), "--missing drop", "--missing-words NA"),
            (("NA", "EU", "AS"), "", "--missing-words=?"),
            (("#f00", "red", "blue"), "", "--no-comments"),
        ]:
            self.write_labels(labels)
            self.assert_fails(f"entropy labels.csv -x 0 --discrete 0 {options}", remedy[:13])
            self.assert_three_classes(f"labels.csv {options} {remedy}")

    def test_missing_words_serve_numbers_too(self):
        lines = [",".join(map(repr, row)) for row in self.rows]
        self.write("gaps.csv", [*lines[:9], "-9999,1,1", "lost,1,1", *lines[9:]])
        command = "mi {}.csv -x x -y y --missing drop --missing-words=-9999,lost"
        self.assertEqual(self.column(command.format("gaps")), self.column(command.format("xyz")))

    def test_a_table_of_words_alone(self):
        self.write("words.csv", ["none,a,x", "low,b,x", "high,c,x"] * 20)
        self.assert_three_classes("words.csv")
        [information] = self.column("mi words.csv -x x -y y --discrete x,y")
        self.assertAlmostEqual(information, math.log(3))
        self.write("signs.csv", ["+,+,x", "-,0,x", "0,-,x"] * 20)
        self.assert_three_classes("signs.csv")

    def test_an_infinity_in_float16_is_not_missing(self):
        self.write_npy("half.npy", (60,), [*range(59), math.inf], "f2")
        self.assert_fails("entropy half.npy --missing drop", "row 59, column 0")

    def test_ranks_and_a_fraction(self):
        self.save("warped.csv", [(math.exp(3 * x), y, z) for x, y, z in self.rows])
        expected = self.column("mi xyz.csv -x x -y y --transform ranks -k 6")
        self.assertEqual(self.column("mi warped.csv -x x -y y --transform ranks -k 0.1"), expected)
        for k in "0", "1.5", "-0.1", "":
            self.assert_fails(f"mi xyz.csv -x x -y y -k '{k}'", "a fraction between 0 and 1", 2)

    def test_named_axes(self):
        values = [self.rows[20 * t + i][c] for t in range(3) for c in range(3) for i in range(20)]
        self.write_npy("epochs.npy", (3, 3, 20), values)
        self.write_npy("wide.npy", (3, 60), [row[c] for c in range(3) for row in self.rows])
        te = "te {} --source 0 --target 1"
        for given, plain in [
            ("epochs.npy --axes trials,channels,samples", "--trials 3"),
            ("epochs.npy --axes chunks,channels,samples", "--chunks 3"),
            ("wide.npy --axes channels,samples", ""),
        ]:
            self.assertEqual(
                self.column(te.format(given)), self.column(te.format(f"xyz.csv {plain}"))
            )
        self.assert_fails(te.format("wide.npy --axes trials,channels,samples"), "has 2")
        self.assert_fails(te.format("xyz.csv --axes channels,samples"), "text table")
        self.assert_fails("pairwise epochs.npy --axes chunks,channels,samples", "one recording")
        for axes in "channels", "samples,samples", "chunks,trials,samples", "samples,", "time":
            self.assert_fails(te.format(f"wide.npy --axes {axes}"), "such as trials", 2)


if __name__ == "__main__":
    unittest.main()
