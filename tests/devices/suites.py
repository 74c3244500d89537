"""Runs the search and estimator tests on emulated cards or on other OpenCL runtimes.

usage: suites.py BUILD cards [NAME...]
       suites.py BUILD runtimes [NAME...]
"""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from installing import from_conda, from_debian

TESTS = Path(__file__).resolve().parent.parent
BUILD = Path(sys.argv[1]).resolve()
RUNTIMES = BUILD / "runtimes"
SYSTEM_POCL = Path("/etc/OpenCL/vendors/pocl.icd")
TOUR = BUILD / "tests/devices/test_any_device"

# The first two run thousands of permutation tests for their statistics, which no device changes.
# The others test the host's code alone.
LEFT_OUT = {"levels", "default_levels", "elementary", "row_orders"}


def programs_of(*folders):
    names = sorted(path.stem for folder in folders for path in (TESTS / folder).glob("*.c"))
    programs = [BUILD / "tests" / f"test_{name}" for name in names if name not in LEFT_OUT]
    return [program for program in programs if program.exists()]


def run(title, program, environment, expected=""):
    """Whether the program passes and prints what is expected."""
    start = time.monotonic()
    done = subprocess.run(
        [program],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    passed = done.returncode == 0 and re.search(expected, done.stdout) is not None
    if not passed:
        print(f"{done.stdout}exit status {done.returncode}; expected to print {expected!r}")
    verdict = "passed" if passed else "FAILED"
    print(f"{title}: {program.name} {verdict} in {time.monotonic() - start:.0f} s", flush=True)
    return passed


def on_card(name):
    """The card is the best GPU, so it gets every call."""
    environment = {
        "OPENCL_LAYERS": str(BUILD / "tests/devices/libtest_layer.so"),
        "LAYER_CARD": name,
        "VICINAL_DEVICE": "",
    }
    yield run(name, TOUR, environment, f"on {name},")
    for program in programs_of("search", "estimate"):
        yield run(name, program, environment, r"layer: [1-9]\d* launches")


def driver_of(prefix):
    return next(prefix.glob("etc/OpenCL/vendors/*.icd")).read_text()


def with_drivers(name, *drivers):
    folder = RUNTIMES / "vendors" / name
    folder.mkdir(parents=True, exist_ok=True)
    for number, driver in enumerate(drivers):
        (folder / f"{number}.icd").write_text(f"{str(driver).strip()}\n")
    return {"OCL_ICD_VENDORS": f"{folder}/", "VICINAL_DEVICE": ""}


def on_cpu_runtime(title, environment, device, folders=("search", "estimate")):
    yield run(title, TOUR, environment, device)
    yield run(f"{title}, GPU form", TOUR, environment | {"VICINAL_TUNING": "profile=gpu"}, device)
    for program in programs_of(*folders):
        yield run(title, program, environment)


def on_pocl_7():
    """It crashes beside another PoCL."""
    environment = with_drivers("pocl", driver_of(from_conda(RUNTIMES / "pocl", "pocl=7")))
    return on_cpu_runtime("PoCL 7", environment, r"Portable Computing Language, driver 7\.")


def on_intel():
    prefix = from_conda(RUNTIMES / "intel", "intel-opencl-rt")
    environment = with_drivers("intel", driver_of(prefix), SYSTEM_POCL.read_text())
    environment["VICINAL_DEVICE"] = "Intel(R) OpenCL"
    environment["LD_LIBRARY_PATH"] = str(prefix / "lib")
    return on_cpu_runtime("Intel", environment, r", Intel\(R\) OpenCL, ")


def on_rusticl():
    """It has no float64. Posing as a GPU, it gets every call."""
    prefix = from_debian(RUNTIMES / "mesa", "mesa-opencl-icd")
    driver = next(prefix.glob("usr/lib/*/libRusticlOpenCL.so.1"))
    environment = with_drivers("rusticl", driver, SYSTEM_POCL.read_text())
    environment["RUSTICL_ENABLE"] = "llvmpipe"
    yield run("rusticl as a CPU", TOUR, environment | {"VICINAL_DEVICE": "llvmpipe"}, "on llvmpipe")
    environment["RUSTICL_DEVICE_TYPE"] = "gpu"
    yield run("rusticl", TOUR, environment, "on llvmpipe")
    for program in programs_of("search", "estimate"):
        yield run("rusticl", program, environment)


def through_khronos_loader():
    """PoCL is named in a way that ocl-icd ignores, so only this loader can find it."""
    loader = next(from_conda(RUNTIMES / "loader", "cuda-opencl").glob("targets/*/lib"))
    environment = with_drivers("none")
    environment["LD_LIBRARY_PATH"] = str(loader)
    environment["OCL_ICD_FILENAMES"] = SYSTEM_POCL.read_text().strip()
    folders = ("search", "estimate", "interface")
    return on_cpu_runtime("Khronos-style loader", environment, "Portable Computing", folders)


def main():
    if sys.argv[2] == "cards":
        table = (TESTS / "devices/cards.c").read_text().split("};")[0]
        names = sys.argv[3:] or re.findall(r'^ +{"([^"]+)"', table, re.MULTILINE)
        verdicts = [verdict for name in names for verdict in on_card(name)]
    else:
        runtimes = {
            "pocl": on_pocl_7,
            "intel": on_intel,
            "rusticl": on_rusticl,
            "loader": through_khronos_loader,
        }
        verdicts = [verdict for name in sys.argv[3:] or runtimes for verdict in runtimes[name]()]
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
