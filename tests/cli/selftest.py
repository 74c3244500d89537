"""One part of `vicinal selftest`: all of it would compile for most of a minute."""

import unittest

from program import ProgramTest

PART = "selftest --precision float64 --method"


class Selftest(ProgramTest):
    def test_report_names_the_device_and_counts_the_checks(self):
        report = self.json(f"{PART} reference")
        self.assertEqual((report["passed"], report["failed"]), (len(report["checks"]), 0))
        self.assertIn("known answer", [check["check"] for check in report["checks"]])
        for check in report["checks"]:
            self.assertEqual((check["precision"], check["method"]), ("float64", "reference"))
            self.assertGreater(check["compared_queries"], 0)

    def test_text_report(self):
        self.call(f"{PART} tree -o report.txt")
        text = (self.folder / "report.txt").read_text()
        self.assertIn(self.json("devices")["devices"][0]["driver"], text)
        self.assertRegex(text, r"conditional MI +float64 +tree .* passed\n")
        self.assertRegex(text, r"\d+ passed, 0 failed, 0 skipped")

    def test_driver_that_cannot_compile_fails(self):
        self.environment["POCL_EXTRA_BUILD_FLAGS"] = "-D__kernel=broken -Dkernel=broken"
        report = self.json(f"{PART} tree --device pocl", status=1)
        self.assertEqual((report["passed"], report["failed"]), (0, len(report["checks"])))
        self.assertIn("broken", report["checks"][0]["reason"])


if __name__ == "__main__":
    unittest.main()
