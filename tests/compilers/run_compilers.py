"""Compiles every kind of program with GPU compilers that need no card. `make test-compilers`
runs it.

usage: run_compilers.py BUILD [COMPILER...]

It fails on an error, on a slow compile, and if a common call's kernel spills to memory.
BUILD/compilers/COMPILER.tsv gets a line for each kernel.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compilers import Compiled, Compiler, amd, intel, spir32
from programs import Program, capture, sample

from installing import ROOT

BUILD = Path(sys.argv[1]).resolve()
FOLDER = BUILD / "compilers"
LONGEST_SECONDS = 10

# The emulated card for which the programs are planned, and the compiler.
TARGETS: dict[str, tuple[str, Callable[[], Compiler]]] = {
    "gfx900": ("Vega", lambda: amd(FOLDER, "gfx900")),
    "gfx90a": ("Vega", lambda: amd(FOLDER, "gfx90a")),
    "gfx1100": ("Vega", lambda: amd(FOLDER, "gfx1100")),
    "gen9": ("HD 630", lambda: intel(FOLDER, "skl")),
    "arc": ("Arc A770", lambda: intel(FOLDER, "acm-g10")),
    "spir32": ("Haswell", spir32),
    "spir32-cpu": ("Wide CPU", spir32),
}

# No GPU has registers for this.
CROWDED = """kernel void crowded(global float *x, int rounds) {
    float kept[600];
    x += 600 * get_global_id(0);
#define FOR_EACH _Pragma("unroll") for (int i = 0; i < 600; i++)
    FOR_EACH kept[i] = x[i];
    while (rounds--)
        FOR_EACH kept[i] *= kept[(i + 1) % 600];
    FOR_EACH x[i] = kept[i];
}"""

Results = list[tuple[Program, Compiled]]


def settings_of(program: Program) -> str:
    return " ".join(f"{name}={value}" for name, value in program.settings.items())


def faults_in(results: Results) -> Iterator[str]:
    for program, compiled in results:
        where = f"{program.files[-1]} ({program.call}; {settings_of(program)})"
        if compiled.error:
            yield f"{where} does not compile:\n{compiled.error}"
        if compiled.seconds > LONGEST_SECONDS:
            yield f"{where} takes {compiled.seconds:.0f} s to compile"
        for kernel in compiled.kernels:
            if program.is_common and kernel.spilled_bytes:
                yield f"{kernel.name} spills {kernel.spilled_bytes} bytes in {where}"


def write_table(path: Path, results: Results) -> None:
    lines = ["kernel\tcommon\tregisters\tspilled_bytes\tscalar_spills\tseconds\tcall\tsettings"]
    lines += [
        f"{kernel.name}\t{program.is_common:d}\t{kernel.registers}\t{kernel.spilled_bytes}\t"
        f"{kernel.scalar_spills}\t{compiled.seconds:.1f}\t{program.call}\t{settings_of(program)}"
        for program, compiled in results
        for kernel in compiled.kernels
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines) + "\n")


def summary_of(results: list[Compiled]) -> str:
    kernels = [kernel for compiled in results for kernel in compiled.kernels]
    text = f"{len(results)} programs, up to {max(each.seconds for each in results):.1f} s"
    if any(kernel.registers for kernel in kernels):
        spilling = sum(any(kernel.spilled_bytes for kernel in each.kernels) for each in results)
        text += f", up to {max(kernel.registers for kernel in kernels)} registers; {spilling} spill"
        text += f", up to {max(kernel.spilled_bytes for kernel in kernels)} bytes"
    return text


def check_compiler(name: str, compiler: Compiler) -> None:
    """Its errors and spills must be noticed, whatever its version prints."""
    broken, crowded = (
        compiler(Program(True, "", "-cl-std=CL1.2 -w", source))
        for source in (CROWDED[:-1], CROWDED)
    )
    if not broken.error or crowded.error:
        sys.exit(f"{name} accepts a broken kernel, or refuses a sound one: {crowded.error}")
    if any(kernel.registers and not kernel.spilled_bytes for kernel in crowded.kernels):
        sys.exit(f"{name} reports no spill where there must be one")


def compile_for(name: str) -> Results:
    card, make_compiler = TARGETS[name]
    compiler = make_compiler()
    check_compiler(name, compiler)
    programs = sample(capture(BUILD, card))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(zip(programs, pool.map(compiler, programs), strict=True))
    write_table(FOLDER / f"{name}.tsv", results)
    for title, is_common in ("common", True), ("others", False):
        part = [compiled for program, compiled in results if program.is_common == is_common]
        print(f"{name}, {title}: {summary_of(part)}", flush=True)
    return results


def kernels_left_out(results: Results) -> set[str]:
    sources = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("cl/*/*.cl"))
    seen = {kernel.name for _, compiled in results for kernel in compiled.kernels}
    return set(re.findall(r"kernel void (\w+)\(", sources)) - seen


def main() -> None:
    names = sys.argv[2:] or list(TARGETS)
    if not TARGETS.keys() >= set(names):
        sys.exit(f"The compilers are {', '.join(TARGETS)}.")
    results = {name: compile_for(name) for name in names}
    faults = [f"{name}: {fault}" for name in names for fault in faults_in(results[name])]
    if results.keys() == TARGETS.keys():
        left_out = kernels_left_out([each for name in names for each in results[name]])
        faults += [f"no call in capture.c needs the kernel {kernel}" for kernel in sorted(left_out)]
    print(*faults, f"{len(faults)} faults; each kernel's figures are in {FOLDER}", sep="\n")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
