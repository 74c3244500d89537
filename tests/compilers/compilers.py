"""The offline compilers, and what each says about a kernel's registers."""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import Program

from installing import from_conda, from_debian, install

CLANG_HEADERS = "/usr/lib/llvm-19/lib/clang/19/include"


@dataclass(frozen=True)
class Kernel:
    name: str
    registers: int  # a work-item's, of 32 bits; on Intel, its share of the thread's
    spilled_bytes: int  # a work-item's, to memory
    scalar_spills: int = 0  # AMD's, which go to lanes of a vector register and not to memory


@dataclass(frozen=True)
class Compiled:
    seconds: float  # of the processor
    error: str
    kernels: Sequence[Kernel] = ()


Compiler = Callable[[Program], Compiled]


def run(
    program: Program, command: Sequence[object], read: Callable[[Path], list[Kernel]], **more: str
) -> Compiled:
    """Runs the command in a folder that holds program.cl, and takes its output into `log` there."""
    with tempfile.TemporaryDirectory() as name, Path(name, "log").open("w") as log:
        folder = Path(name)
        (folder / "program.cl").write_text(program.source, encoding="utf-8")
        words = [str(word) for word in command]
        child = subprocess.Popen(words, cwd=folder, env=os.environ | more, stdout=log, stderr=log)
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = usage.ru_utime + usage.ru_stime
        if child.returncode != 0:
            return Compiled(seconds, f"{(folder / 'log').read_text()}status {child.returncode}")
        kernels = read(folder)
    return Compiled(seconds, "" if kernels else "the compiler's output has no kernel", kernels)


def field(name: str, text: str) -> str:
    found = re.search(rf"{re.escape(name)}: +(\w+)", text)
    if not found:
        raise ValueError(f"the compiler's output has no {name}")
    return found[1]


def with_warnings(program: Program) -> list[str]:
    return [option for option in program.options.split() if option != "-w"]


def amd(folder: Path, processor: str) -> Compiler:
    install("libclang-common-19-dev")
    library = from_conda(folder / "amd", "rocm-comgr=6.3") / "lib/libamd_comgr.so"
    # The package's precompiled header is corrupt, so Clang's own declarations stand in for it.
    header = f"-I{CLANG_HEADERS} -include opencl-c-base.h -Xclang -fdeclare-opencl-builtins"
    command = [sys.executable, "-S", Path(__file__).with_name("comgr.py"), library, processor]
    command += ["program.cl", "-D__OPENCL_VERSION__=200", *header.split()]

    def read(results: Path) -> list[Kernel]:
        metadata = (results / "log").read_text().split("amdhsa.kernels:")[1]
        return [
            Kernel(
                field("\n    .name", text),
                int(field(".vgpr_count", text)),
                4 * int(field(".vgpr_spill_count", text)),
                int(field(".sgpr_spill_count", text)),
            )
            for text in metadata.split("\namdhsa.")[0].split("\n  - ")[1:]
        ]

    return lambda program: run(program, [*command, *program.options.split()], read)


def intel(folder: Path, device: str) -> Compiler:
    root = from_debian(folder / "intel", "intel-opencl-icd") / "usr"
    command = [root / "bin/ocloc", "compile", "-file", "program.cl", "-device", device]
    command += ["--format", "zebin", "-output", "binary", "-output_no_suffix", "-options"]

    def kernel_in(text: str, log: str) -> Kernel:
        """A thread runs `simd_size` work-items, and has registers of 32 bytes. Only a warning tells
        the registers that are spilled from the arrays that belong in memory."""
        name, width = text.split()[0], int(field("simd_size", text))
        warning = re.search(rf"kernel {name} .* spilled around (\d+)", log)
        spilled = 32 * int(warning[1]) // width if warning else 0
        return Kernel(name, 8 * int(field("grf_count", text)) // width, spilled)

    def read(results: Path) -> list[Kernel]:
        parts = (results / "binary").read_text(encoding="latin-1").split("\n  - name:")
        log = (results / "log").read_text()
        kernels = [kernel_in(text, log) for text in parts if "execution_env" in text]
        return [kernel for kernel in kernels if not kernel.name.startswith("Intel_Symbol_Table")]

    libraries = str(root / "lib/x86_64-linux-gnu")
    return lambda program: run(
        program, [*command, " ".join(with_warnings(program))], read, LD_LIBRARY_PATH=libraries
    )


def spir32() -> Compiler:
    """Only Clang's front end and optimiser, which know nothing of registers."""
    install("clang-15")
    command = ["clang-15", "-target", "spir-unknown-unknown", "-D__OPENCL_VERSION__=120"]
    command += ["-S", "-emit-llvm", "-o", "-", "program.cl"]

    def read(results: Path) -> list[Kernel]:
        names = re.findall(
            r"^define .*spir_kernel void @(\w+)", (results / "log").read_text(), re.M
        )
        return [Kernel(name, 0, 0) for name in names]

    # The layer makes errors of the warnings about double.
    return lambda program: run(program, [*command, *with_warnings(program)], read)
