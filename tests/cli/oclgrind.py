"""The `oclgrind` command puts its own functions in the place of the loader's."""

import json
import shutil
import subprocess
import unittest

from program import VICINAL, ProgramTest


@unittest.skipUnless(shutil.which("oclgrind"), "Oclgrind is not installed")
class UnderOclgrind(ProgramTest):
    def test_the_search_runs_on_the_simulator(self):
        search = "knn six.csv -k 1 --method reference"
        command = ["oclgrind", VICINAL, *search.split(), "--json"]
        simulated = json.loads(subprocess.check_output(command, cwd=self.folder))
        self.assertIn("Oclgrind", simulated["device_name"])
        self.assertEqual(simulated["distances"], self.json(search)["distances"])


if __name__ == "__main__":
    unittest.main()
