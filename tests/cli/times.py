"""Tables with a column of dates or times: lags must follow it, and it is no channel."""

import unittest
from datetime import datetime, timedelta

from program import ProgramTest, coupled_series

START = datetime(2023, 12, 20, 23, 30)
DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
TE = "te {} --source x --target y --delay 2"
FORMS = [
    ("%Y-%m-%d", DAY),
    ("%d.%m.%Y", DAY),
    ("%m/%d/%y", DAY),
    ("%d-%b-%Y", DAY),
    ('"%a, %B %d, %Y"', DAY),
    ("%Y%m%d", DAY),
    ("%Y-%m", 31 * DAY),
    ("%Y-%m-%dT%H:%M:%S.%f+01:00", MINUTE / 600),
    ("%m/%d/%Y %I:%M %p", MINUTE),
    ("%H:%M:%S", MINUTE),
]


class Times(ProgramTest):
    def setUp(self):
        super().setUp()
        self.rows = coupled_series(60)
        self.save("bare.csv", self.rows)
        self.expected = self.call(TE.format("bare.csv"))[0]

    def write(self, times, order=1, name="date"):
        lines = [f"{time},{x},{y},{z}" for time, (x, y, z) in zip(times, self.rows, strict=True)]
        (self.folder / "timed.csv").write_text("\n".join([f"{name},x,y,z", *lines[::order]]))

    def write_dates(self, steps=range(60), form="%Y-%m-%d", step=DAY, order=1):
        self.write([(START + i * step).strftime(form) for i in steps], order)

    def test_dates_are_no_channel(self):
        self.write_dates()
        out, note = self.call("pairwise timed.csv")
        self.assertEqual(out, self.call("pairwise bare.csv")[0])
        self.assertIn("column 0 holds dates", note)

    def test_a_column_that_only_counts_is_no_channel(self):
        expected = self.call("pairwise bare.csv")[0]
        for name in "Time (s)", "index", "Unnamed: 0":
            self.write(range(60), name=name)
            out, note = self.call("pairwise timed.csv")
            self.assertEqual(out, expected)
            self.assertIn("column 0 only counts or groups the rows", note)
            self.assertEqual(self.json("pairwise timed.csv --columns 0-")["channels"][0], name)
        self.write([i * 23 % 60 for i in range(60)], name="time")
        self.assertEqual(self.json("pairwise timed.csv")["channels"][0], "time")

    def test_samples_in_columns_are_refused_unless_the_axes_are_named(self):
        self.save("wide.csv", list(zip(*coupled_series(30), strict=True)) * 3, header="")
        self.assert_fails("pairwise wide.csv", "30 channels and only 9 samples")
        self.call("pairwise wide.csv --axes samples,channels")

    def test_dates_can_be_classes(self):
        self.write_dates([i % 3 for i in range(60)])
        self.assertEqual(self.json("pairwise timed.csv --discrete date")["channels"][0], "date")

    def assert_runs_backwards(self):
        self.assert_fails(TE.format("timed.csv"), "the time runs backwards")

    def test_the_newest_row_may_not_be_the_first(self):
        for form, step in FORMS:
            with self.subTest(form):
                self.write_dates(form=form, step=step)
                self.assertEqual(self.call(TE.format("timed.csv")), (self.expected, ""))
                self.write_dates(form=form, step=step, order=-1)
                self.assert_runs_backwards()
        for command in "network", "pairwise", "ais", "embedding -x x", "mi -x x -y y --lag 1":
            self.assert_fails(f"{command} timed.csv", "timed.csv, line 3, column 0")
        self.assertNotEqual(self.call(TE.format("timed.csv --ignore-times"))[0], self.expected)

    def test_the_date_and_the_time_of_day_in_two_columns(self):
        self.write([f"2024-01-02,10:{minute:02}" for minute in range(60)], -1, "day,clock")
        self.assert_runs_backwards()

    def test_numbers_are_times_if_they_are_named_so_and_run_one_way(self):
        self.write([i / 250 for i in range(60)], -1, "Time (s)")
        self.assert_runs_backwards()
        for name, values in ("time", [i * 37 % 61 for i in range(60)]), ("left", range(60, 0, -1)):
            self.write(values, name=name)
            self.assertEqual(self.call(TE.format("timed.csv")), (self.expected, ""))

    def test_empty_rows_fill_a_hole(self):
        self.write_dates([*range(20), *range(50, 90)])
        table = self.folder / "timed.csv"
        lines = table.read_text().splitlines()
        table.write_text("\n".join([*lines[:21], *[",,,"] * 30, *lines[21:]]))
        self.assertEqual(self.json(TE.format("timed.csv --missing drop"))["rows"], 90)

    def test_rows_keep_their_order_where_nothing_lags(self):
        self.write_dates(order=-1)
        self.assertEqual(self.column("knn timed.csv -k 1")[::-1], self.column("knn bare.csv -k 1"))
        self.call("mi timed.csv -x x -y y")

    def test_weekends_and_holidays_are_no_holes(self):
        days = [i for i in range(120) if (START + i * DAY).weekday() < 5 and not 3 <= i < 12]
        self.write_dates(days[:60])
        self.assertEqual(self.call(TE.format("timed.csv")), (self.expected, ""))

    def test_time_may_leap_only_between_trials(self):
        expected = self.call(TE.format("bare.csv --trials 20,40"))
        for second_start, problem in (100, "has a hole"), (0, "is out of order"):
            self.write_dates([*range(20), *range(second_start, second_start + 40)])
            self.assert_fails(TE.format("timed.csv"), f"row 20: the time {problem}")
            self.assertEqual(self.call(TE.format("timed.csv --trials 20,40")), expected)
            self.call(TE.format("timed.csv --chunks 3"))
            self.assertEqual(self.call(TE.format("timed.csv --ignore-times"))[0], self.expected)


if __name__ == "__main__":
    unittest.main()
