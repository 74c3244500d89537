"""Counts under Oclgrind how much of a GPU's arithmetic is in float64, with the defaults.

usage: float64_share.py BUILD

Oclgrind's counts do not tell the precisions apart. So each job also runs on a card without float64,
whose kernels take the same paths: the floating-point operations that it lacks are those in float64.
"""

import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(sys.argv[1]).resolve()
LIMIT = 0.03

# The methods are those that the planner takes for longer chunks, which Oclgrind is too slow for.
JOBS = {
    "kNN, 2 columns": ("-p 4000 -d 2 -k 2", "tree"),
    "MI, 1 and 1": ("-p 4000 -d 1,1", "column,tile_cost=1000"),
    "conditional MI, 1, 1 and 3": ("-p 3000 -d 1,1,3", "tree"),
    "conditional MI, 8, 1 and 8": ("-p 1500 -d 8,1,8", "sieve"),
    "conditional MI, 1, 1 and 3, in 32 versions": ("-p 600 -d 1,1,3 -c 32 --shared", "walk"),
}

FLOATING = re.compile(r"f(add|sub|mul|div|cmp)|.*(fmin|fmax|fma|sqrt).*")
INTEGER = re.compile(r"add|sub|mul|.div|.rem|icmp|and|or|xor|shl|.shr|.*(min|max|clz|popcount).*")


def operations(card, job):
    """The numbers of floating-point and of integer operations."""
    arguments, method = job
    environment = {
        "OCL_ICD_VENDORS": str(next(Path("/usr/lib").glob("**/liboclgrind-rt-icd.so"))),
        "OCLGRIND_INST_COUNTS": "1",
        "OPENCL_LAYERS": str(BUILD / "tests/devices/libtest_layer.so"),
        "LAYER_CARD": card,
        "VICINAL_DEVICE": card,
        "VICINAL_TUNING": f"profile=gpu,sort_tile=256,prefer={method}",
    }
    options = f"{arguments} --defaults --repeats 1 --no-validate --no-profile"
    output = subprocess.check_output(
        [BUILD / "vicinal-bench", *options.split()], env=os.environ | environment, text=True
    )
    floating = integer = 0
    for count, name in re.findall(r"^ +(\d+) - (.+)$", output, re.MULTILINE):
        if FLOATING.fullmatch(name):
            floating += int(count)
        elif INTEGER.fullmatch(name):
            integer += int(count)
    return floating, integer


def shares(job):
    floating, integer = operations("GTX 1080", job)
    in_float64 = floating - operations("M1 Max", job)[0]
    return in_float64 / (floating + integer), in_float64 / floating


def main():
    passed = True
    with ThreadPoolExecutor(2) as pool:
        for name, (of_all, of_floating) in zip(JOBS, pool.map(shares, JOBS.values()), strict=True):
            print(f"{name}: {of_all:.2%} of the arithmetic, {of_floating:.2%} of that on reals")
            passed &= 0 < of_all < LIMIT
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
