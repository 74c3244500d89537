"""What the libraries export and need. Usage: exports.py SHARED_LIBRARY STATIC_LIBRARY"""

import re
import subprocess
import sys
import unittest

SHARED, STATIC = sys.argv[1:]

# A release may add to these, and never takes one away.
FUNCTIONS = {
    "vicinal_active_information_storage",
    "vicinal_boolean",
    "vicinal_check_options",
    "vicinal_choose_device",
    "vicinal_choose_embedding",
    "vicinal_command_at",
    "vicinal_count_devices",
    "vicinal_create",
    "vicinal_create_index",
    "vicinal_data",
    "vicinal_describe_device",
    "vicinal_describe_target",
    "vicinal_describe_warning",
    "vicinal_destroy",
    "vicinal_destroy_index",
    "vicinal_device_notes",
    "vicinal_doubles",
    "vicinal_entropy",
    "vicinal_error",
    "vicinal_find",
    "vicinal_floats",
    "vicinal_free",
    "vicinal_free_lists",
    "vicinal_index_knn",
    "vicinal_index_neighbours",
    "vicinal_index_points",
    "vicinal_index_range_count",
    "vicinal_infer_network",
    "vicinal_integer",
    "vicinal_into",
    "vicinal_knn",
    "vicinal_last_report",
    "vicinal_load",
    "vicinal_mutual_information",
    "vicinal_neighbours",
    "vicinal_number",
    "vicinal_option_at",
    "vicinal_p_value",
    "vicinal_pairwise",
    "vicinal_range_count",
    "vicinal_role_of_column",
    "vicinal_run",
    "vicinal_save",
    "vicinal_search",
    "vicinal_status_name",
    "vicinal_text",
    "vicinal_transfer_entropy",
    "vicinal_values",
    "vicinal_version",
    "vicinal_write_json",
}


def symbols(*arguments):
    listing = subprocess.check_output(["nm", "--portability", *arguments], text=True)
    return set(re.findall(r"^(\w+)\S* \w\b", listing, re.MULTILINE))


def dynamic_entries(tag):
    listing = subprocess.check_output(["objdump", "--private-headers", SHARED], text=True)
    return re.findall(rf"^\s*{tag}\s+(\S+)", listing, re.MULTILINE)


class Exports(unittest.TestCase):
    def test_the_shared_library_exports_the_interface_alone(self):
        self.assertEqual(symbols("--dynamic", "--defined-only", SHARED), FUNCTIONS)

    def test_the_static_library_keeps_to_its_prefixes(self):
        defined = symbols("--extern-only", "--defined-only", STATIC)
        self.assertEqual({name for name in defined if not name.startswith("vc_")}, FUNCTIONS)

    def test_the_soname_stays(self):
        self.assertEqual(dynamic_entries("SONAME"), ["libvicinal.so.0"])

    def test_it_needs_the_c_runtime_alone(self):
        needed = {name.split(".")[0] for name in dynamic_entries("NEEDED")}
        runtime = {"libc", "libm", "libpthread", "libdl"}
        foreign = {name for name in needed - runtime if not name.startswith("ld-")}
        self.assertEqual(foreign, set())

    def test_it_never_prints_exits_or_aborts(self):
        used = symbols("--dynamic", "--undefined-only", SHARED)
        self.assertIn("dlopen", used)
        forbidden = {"stdout", "stderr", "printf", "puts", "perror", "exit", "abort"}
        self.assertEqual(used & (forbidden | {"__printf_chk", "__assert_fail"}), set())


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
