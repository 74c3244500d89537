"""Columns that name the trials or the subjects of a long table, and results in bits."""

import math
import unittest

from program import ProgramTest, coupled_series

TE = "te {} --source x --target y --delay 2"
SUBJECTS = ["Ann Lee"] * 60 + ["01"] * 60
TRIALS = [f"t{number}" for number in (3, 1, 2, 3, 1, 2) for _ in range(20)]


class LongTables(ProgramTest):
    def setUp(self):
        super().setUp()
        self.rows = coupled_series(120)
        self.save("bare.csv", self.rows)
        self.write(range(120))

    def write(self, order, trials=TRIALS):
        lines = [
            ",".join(map(str, [SUBJECTS[i], trials[i], i % 20 / 250, *self.rows[i]])) for i in order
        ]
        (self.folder / "long.csv").write_text("\n".join(["subject,trial,time,x,y,z", *lines]))

    def output(self, arguments):
        return self.call(arguments)[0]

    def test_a_label_that_returns_begins_another_trial(self):
        found = self.output(TE.format("long.csv --trial-column trial"))
        self.assertEqual(found, self.output(TE.format("bare.csv --trials 6")))
        self.assertNotEqual(found, self.output(TE.format("bare.csv")))

    def test_an_estimate_for_each_subject_in_any_order_of_the_rows(self):
        first, second = self.output(TE.format("bare.csv --chunks 2 --trials 3")).split()
        by_time = sorted(range(120), key=lambda i: i % 20)
        by_trial = sorted(range(120), key=lambda i: i // 20 % 3)
        arguments = TE.format("long.csv --trial-column trial --subject-column 0")
        for order in range(120), by_time, by_trial:
            self.write(order)
            self.assertEqual(self.output(arguments), f"Ann Lee\t{first}\n01\t{second}\n")
        self.assertEqual(self.json(arguments)["subjects"], ["Ann Lee", "01"])
        self.call(arguments + " -o out.csv")
        self.assertTrue((self.folder / "out.csv").read_text().startswith("subject,estimate"))

    def test_an_analysis_pools_the_trials_and_takes_no_key_for_a_channel(self):
        found = self.output("pairwise long.csv --trial-column trial --subject-column subject")
        self.assertEqual(found, self.output("pairwise bare.csv --trials 6"))

    def test_an_analysis_knows_the_keys_by_their_names(self):
        rows = [(i // 60, i // 20 % 3, *row) for i, row in enumerate(self.rows)]
        self.save("named.csv", rows, header="Subject,epoch,x,y,z")
        expected = self.output("pairwise bare.csv --trials 6")
        found, note = self.call("pairwise named.csv")
        self.assertEqual(found, expected)
        self.assertIn("column 1 is taken as --trial-column", note)
        for option in "--trial-column epoch", "--subject-column 0", "--trials 6":
            self.assertEqual(self.output(f"pairwise named.csv {option}"), expected)
        self.assertIn("epoch", self.output("pairwise named.csv --columns 1-"))
        self.assertEqual(self.output("ais named.csv"), self.output("ais bare.csv --trials 6"))
        self.save("named.csv", rows, header="trial,epoch,x,y,z")
        self.assertEqual(self.output("pairwise named.csv"), expected)

    def test_a_time_column_shows_that_trials_are_interleaved(self):
        by_time = sorted(range(120), key=lambda i: i % 40)
        rows = [(i // 40, i % 40, *self.rows[i]) for i in by_time]
        self.save("sorted.csv", rows, header="trial,time,x,y,z")
        expected = self.output("pairwise bare.csv --trials 3")
        self.assertEqual(self.output("pairwise sorted.csv"), expected)

    def test_each_subject_is_a_recording_of_a_group(self):
        rows = coupled_series(240)
        for subject in range(6):
            self.save(f"{subject}.csv", rows[40 * subject :][:40])
        labelled = [(i // 40, i // 20, *row) for i, row in enumerate(rows)]
        self.save("all.csv", labelled, header="who,run,x,y,z")
        options = "--links x:y --delays 2 --bits"
        found = self.output(f"group all.csv --subject-column who --trial-column run {options}")
        files = " ".join(f"{subject}.csv" for subject in range(6))
        self.assertEqual(found, self.output(f"group {files} --trials 2 {options}"))
        self.save("all.csv", labelled, header="participant,trial,x,y,z")
        self.assertEqual(found, self.output(f"group all.csv {options}"))

    def test_paired_groups_are_matched_by_their_subjects(self):
        rows = [(i // 40 % 6, *row) for i, row in enumerate(coupled_series(480))]
        self.save("a.csv", rows[:240], header="who,x,y,z")
        arguments = "group a.csv --versus b.csv --paired --subject-column who --links x:y"
        found = []
        for order in rows[240:], rows[320:] + rows[240:320]:
            self.save("b.csv", order, header="who,x,y,z")
            found.append(self.output(arguments + " --json"))
        self.assertEqual(*found)
        self.save("b.csv", [(who + 1, *row) for who, *row in rows[240:]], header="who,x,y,z")
        self.assert_fails(arguments, "a.csv, subject 0 has no partner")

    def test_rows_in_no_order_are_refused(self):
        self.write([i * 47 % 120 for i in range(120)])
        arguments = TE.format("long.csv --trial-column trial --subject-column subject")
        self.assert_fails(arguments, "sort the rows")

    def test_subjects_that_are_interleaved_and_not_named_are_refused(self):
        self.write(sorted(range(120), key=lambda i: i % 60))
        arguments = TE.format("long.csv --trial-column trial")
        self.assert_fails(arguments, "each time of a trial has 2 rows")
        self.call(arguments + " --ignore-times")

    def test_a_time_course_starts_where_the_trials_do(self):
        rows = [(i // 20, 4 * (i % 20) - 40, *row) for i, row in enumerate(self.rows)]
        self.save("epochs.csv", rows, header="trial,time,x,y,z")
        options = "--window 9 --links x:y --surrogates 19 --rate 250"
        arguments = f"time-course epochs.csv --trial-column trial {options}"
        expected = self.output(f"time-course bare.csv --trials 6 --start-time -0.04 {options}")
        self.assertEqual(self.output(arguments), expected)
        self.save("epochs.csv", rows[:20] + rows[21:], header="trial,time,x,y,z")
        self.assert_fails(arguments, "begin at different times, such as -40 and -36")

    def test_a_missing_label_continues_the_trial_only_if_gaps_are_allowed(self):
        self.write(range(120), [label * (i % 20 == 0) for i, label in enumerate(TRIALS)])
        arguments = TE.format("long.csv --trial-column trial")
        self.assert_fails(arguments, "line 3, column 1 (trial)")
        found = self.output(arguments + " --missing drop")
        self.assertEqual(found, self.output(TE.format("bare.csv --trials 6")))

    def test_what_names_no_trials_is_refused(self):
        for options, message, status in [
            ("--trial-column run", 'no column "run"', 1),
            ("--trial-column 0-1", "takes one column", 1),
            ("--trial-column z", "no two rows have the same label", 1),
            ("--subject-column subject", "line 22, column 2", 1),  # its time starts anew
            ("--trial-column trial --trials 6", "not both", 2),
        ]:
            self.assert_fails(TE.format(f"long.csv {options}"), message, status)

    def test_bits(self):
        arguments = TE.format("bare.csv --surrogates 19 --local")
        nats, bits = self.json(arguments), self.json(arguments + " --bits")
        self.assertEqual((bits["unit"], bits["p_values"]), ("bits", nats["p_values"]))
        for key in "estimates", "local_values":
            self.assertEqual(bits[key], [value / math.log(2) for value in nats[key]])
        self.assertEqual(bits["null_values"][0][-1], nats["null_values"][0][-1] / math.log(2))
        nats, bits = (self.output(f"pairwise bare.csv {flag}").split() for flag in ("", "--bits"))
        self.assertEqual((bits[:3], float(bits[3])), (nats[:3], float(nats[3]) / math.log(2)))
        self.assert_fails("pairwise bare.csv --bits --json", "always in nats", 2)
        self.assert_fails("embedding bare.csv --bits --criterion ragwitz", "no bits", 2)

    def test_a_rate_adds_the_seconds(self):
        link = self.output("network bare.csv --max-lag 2 --rate 250").splitlines()[0].split("\t")
        self.assertEqual((link[:3], link[5:]), (["x", "y", "2"], ["0.008"]))


if __name__ == "__main__":
    unittest.main()
