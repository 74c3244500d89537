"""Surroundings in which PoCL cannot work: the messages name the cause, and the remedies serve."""

import os
import shutil
import unittest

from program import ProgramTest

SEARCH = "knn six.csv -k 1 --method reference --device cpu"


class Surroundings(ProgramTest):
    def setUp(self):
        super().setUp()
        for name in "POCL_CACHE_DIR", "XDG_CACHE_HOME", "POCL_KERNEL_CACHE", "VICINAL_DEVICE":
            self.environment.pop(name, None)
        self.environment["HOME"] = str(self.folder)
        self.cache = self.folder / ".cache/pocl/kcache"

    def problems(self, status=0):
        found = self.json("devices --device cpu", status=status)["problems"]
        return "\n".join(problem for problem in found if "PoCL" in problem)

    def assert_names(self, text, folder, variable):
        self.assertIn(f'cache folder "{folder}" (from {variable})', text)
        self.assertIn("set POCL_CACHE_DIR", text)
        self.assertNotIn("pocl-opencl-icd", text)

    def test_cache_folder_that_cannot_be_made(self):
        for variable, value, folder in [  # each overrides those before it
            ("HOME", "/dev/null", "/dev/null/.cache/pocl/kcache"),
            ("XDG_CACHE_HOME", "/dev/null/caches", "/dev/null/caches/pocl/kcache"),
            ("POCL_CACHE_DIR", "/dev/null/mine", "/dev/null/mine"),
        ]:
            self.environment[variable] = value
            self.assert_names(self.call(SEARCH, status=1)[1], folder, variable)
            self.assert_names(self.problems(status=1), folder, variable)
        self.environment["POCL_CACHE_DIR"] = str(self.folder / "new")
        self.assertEqual(self.problems(), "")

    def test_cache_folder_that_cannot_be_written(self):
        for folder in "/proc/self", str(self.folder / "six.csv"):  # even by root
            self.environment["POCL_CACHE_DIR"] = folder
            self.assert_names(self.call(SEARCH, status=1)[1], folder, "POCL_CACHE_DIR")
            self.assert_names(self.problems(), folder, "POCL_CACHE_DIR")

    def test_cache_folder_without_a_name(self):
        self.environment["POCL_CACHE_DIR"] = ""
        self.assert_names(self.call(SEARCH, status=1)[1], "", "POCL_CACHE_DIR")

    def test_unusable_cache_folder_beside_a_gpu(self):
        self.environment.update(
            HOME="/dev/null", OPENCL_LAYERS=os.environ["LAYER"], LAYER_CARD="M1 Max"
        )
        for arguments in [
            SEARCH,
            "knn six.csv -k 1 --precision float64 --validate",
            "knn six.csv -k 1 --precision float32 --validate",
            "devices --precision float32 --validate",
            "selftest",
        ]:
            _, err = self.call(arguments, status=1)
            self.assert_names(err, "/dev/null/.cache/pocl/kcache", "HOME")

    def test_no_linker(self):
        self.environment["PATH"] = str(self.folder)
        self.environment.pop("COMPILER_PATH", None)
        self.assertRegex(self.problems(), "no ld on the PATH.*binutils")
        (self.folder / "ld").symlink_to(shutil.which("ld"))
        self.assertEqual(self.problems(), "")

    def test_emptied_files_in_the_cache(self):
        expected = self.table(SEARCH)
        self.assertEqual(self.problems(), "")
        for pattern, zeros in ("*.so", 0), ("*.so", 4096), ("program.bc", 0):
            path = next(self.cache.rglob(pattern))
            whole = path.read_bytes()
            path.write_bytes(bytes(zeros))
            self.assertIn(f"such as {path}; delete the cache folder {self.cache}", self.problems())
            path.write_bytes(whole)
        shutil.rmtree(self.cache)
        self.assertEqual(self.table(SEARCH), expected)


if __name__ == "__main__":
    unittest.main()
