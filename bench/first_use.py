#!/usr/bin/env python3
"""Times the first calls of an analysis, with an empty kernel cache.

As an analysis selects variables, its condition Z grows by a column at a time. For each width this
makes one estimate and one permutation test of 2,000 points, with the library's defaults, on one
context. Each counts with the time of its first call, which includes any compiling.
"""

import os
import tempfile

from driver import Bench, argument_parser, duration, markdown_head, markdown_row

CACHE_VARIABLES = ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME")
OPTIONS = ("-p2000", "--data=independent", "--defaults", "--input=float64")
BARE = ("--repeats=1", "--no-profile", "--no-validate")
TEST = ("--surrogates=200", "--scheme=samples")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--widths", type=int, default=12, help="Z grows to so many columns (12)")
    options, passed_on = parser.parse_known_args()

    print(markdown_head(["columns of Z", "estimate", "test"]))
    total = 0.0
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(dict.fromkeys(CACHE_VARIABLES, cache))
        with Bench(options.bench, [*OPTIONS, *BARE, *passed_on]) as bench:
            for width in range(1, options.widths + 1):
                results = [bench.measure(f"-d1,1,{width}", *test) for test in ((), TEST)]
                seconds = [result["first_call_seconds"] for result in results]
                total += sum(seconds)
                print(markdown_row([width, *map(duration, seconds)]), flush=True)
    print(f"\nFirst use: {duration(total)}")


if __name__ == "__main__":
    main()
