"""Builds everything for other systems, and runs what can be run here."""

import importlib.resources
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from installs import wheel_for
from machine import FOLDER, HOST, Machine, require
from same_bits import compare_command, compare_package

from installing import ROOT, debian_root, from_conda, install

JOBS = str(os.cpu_count())
ARM_PACKAGES = "ocl-icd-libopencl1", "pocl-opencl-icd", "python3"

# The levels of the permutation tests follow from the same bits. The host's threads and pinned
# memory, which only the GPU's form uses, are covered by division and invariant.
SLOW = "levels|(search|knn|count|information|walks|tables|scheme|data|irregular)_gpu_form"
# Under QEMU a program takes PoCL ten seconds to compile, so these are the tests that need few.
FEW_PROGRAMS = "^(cli_(numbers|text|npy|mutations|usage)|cmocka_fails|plan|pinned.*|struct_sizes|"
FEW_PROGRAMS += "bad_requests|checkpoints|any_device)$"


def cross_build(name: str, machine: Machine, *settings: str) -> Path:
    folder = FOLDER / name
    emulator = f"-DCMAKE_CROSSCOMPILING_EMULATOR={';'.join(machine.emulator)}"
    quiet = "-DCMAKE_RULE_MESSAGES=OFF", "-DCMAKE_TARGET_MESSAGES=OFF"
    cmake = Machine(["cmake"], machine.environment)
    cmake.output("-S", ROOT, "-B", folder, *quiet, "-DVICINAL_WERROR=ON", emulator, *settings)
    cmake.output("--build", folder, "--parallel", JOBS)
    return folder


def run_tests(folder: Path, machine: Machine, *selection: str) -> None:
    ctest = ["ctest", "--parallel", JOBS, "--output-on-failure", "--no-tests=error", *selection]
    done = subprocess.run(ctest, cwd=folder, env={**os.environ, **machine.environment}, check=False)
    require(done.returncode == 0, f"tests failed in {folder}")


def unpack_wheel(tag: str, *platforms: str) -> Path:
    """Installs a wheel and NumPy for another system's Python 3.11 into a folder."""
    folder = FOLDER / tag
    shutil.rmtree(folder, ignore_errors=True)
    options = [f"--platform={platform}" for platform in (tag, *platforms)]
    options += ["--python-version=3.11", "--only-binary=:all:", f"--target={folder}"]
    # Later versions of NumPy call functions that Wine 8 lacks.
    HOST.output(sys.executable, "-m", "pip", "install", *options, wheel_for(tag), "numpy==1.26.*")
    return folder


def on_windows() -> None:
    """Wine's OpenCL.dll hands every call on to this machine's PoCL."""
    install("gcc-mingw-w64-x86-64-win32", "wine", "wine64")
    settings = {"WINEPREFIX": str(FOLDER / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    wine = Machine(["wine"], settings)
    server = Machine(["wineserver"], settings)
    compiler = "-DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"
    folder = cross_build("windows", wine, "-DCMAKE_SYSTEM_NAME=Windows", compiler)
    # Wine's services would else start within a test, and keep its pipes open.
    (FOLDER / "wine").mkdir(exist_ok=True)
    for command in ["wineserver", "--persistent=600"], ["wine", "wineboot"]:
        # The first fails if a server is still there, which serves as well.
        subprocess.run(command, env=os.environ | settings, stderr=subprocess.DEVNULL, check=False)
    try:
        compare_command(wine, folder / "vicinal.exe")
        wine.output(folder / "vicinal-bench.exe", "-p100", "-d1,1", "--repeats=1")
        run_tests(folder, wine, "--exclude-regex", SLOW)

        packages = unpack_wheel("win_amd64")
        python = from_conda(FOLDER / "windows-python", "python=3.11", platform="win-64")
        with_wheel = Machine(wine.emulator, settings | {"PYTHONPATH": str(packages)})
        compare_package(with_wheel, python / "python.exe")
        compare_command(wine, packages / "bin/vicinal.exe")
    finally:
        server.output("--kill")


def on_arm() -> None:
    """The kernels are compiled for Arm and run under the emulator too, by Debian's PoCL for Arm."""
    install("gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross", "qemu-user")
    root = debian_root(FOLDER / "arm64", "arm64", *ARM_PACKAGES)
    libgcc = Path(HOST.output("aarch64-linux-gnu-gcc", "-print-libgcc-file-name").strip())
    settings = {
        "QEMU_LD_PREFIX": str(root),
        # PoCL looks for its files beside its library, with a call that QEMU does not redirect.
        "QEMU_SET_ENV": f"LD_LIBRARY_PATH={root}/usr/lib/aarch64-linux-gnu",
        "QEMU_CPU": "cortex-a72",
        "OCL_ICD_VENDORS": f"{root}/etc/OpenCL/vendors/",
        "POCL_CACHE_DIR": str(FOLDER / "arm-kernels"),
        # PoCL starts a linker, and that must be one that runs here.
        "COMPILER_PATH": "/usr/aarch64-linux-gnu/bin",
        "LIBRARY_PATH": f"/usr/aarch64-linux-gnu/lib:{libgcc.parent}",
    }
    qemu = Machine(["qemu-aarch64"], settings)
    system = "-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_SYSTEM_PROCESSOR=aarch64"
    folder = cross_build("arm", qemu, *system, "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc")
    compare_command(qemu, folder / "vicinal")
    run_tests(folder, qemu, "--tests-regex", FEW_PROGRAMS)

    packages = unpack_wheel("manylinux_2_17_aarch64", "manylinux2014_aarch64")
    with_wheel = Machine(qemu.emulator, settings | {"PYTHONPATH": str(packages)})
    compare_package(with_wheel, root / "usr/bin/python3.11")
    compare_command(qemu, packages / "bin/vicinal")


def for_macos() -> None:
    """Nothing here runs macOS's programs, so they are only compiled and linked."""
    zig = str(importlib.resources.files("ziglang") / "zig")
    machine = Machine(environment={"ZIG": zig, "ZIG_TARGET": "aarch64-macos.11.0"})
    folder = cross_build("macos", machine, f"-DCMAKE_TOOLCHAIN_FILE={ROOT}/cmake/zig.cmake")
    headers = {"arm64": "cffaedfe0c000001", "x86_64": "cffaedfe07000001"}  # Mach-O, and the CPU
    for name in "libvicinal.dylib", "vicinal", "vicinal-bench", "tests/test_knn":
        require((folder / name).read_bytes()[:8].hex() == headers["arm64"], f"{name} is no Mach-O")
    for processor, header in headers.items():
        with zipfile.ZipFile(wheel_for(f"macosx_11_0_{processor}")) as wheel:
            binaries = [name for name in wheel.namelist() if wheel.read(name)[:8].hex() == header]
        names = sorted(Path(name).name for name in binaries)
        require(names == ["libvicinal.dylib", "vicinal"], f"the {processor} wheel has {names}")
