#!/usr/bin/env python3
"""Times each workload on hard data, as a multiple of its time on Gaussian data.

Every result is validated. ">" marks a call that was given up.
"""

from driver import WORKLOADS, Bench, argument_parser, duration, markdown_head, markdown_row

KINDS = ("heavy-tails", "outlier", "clusters", "quantised", "collinear", "sorted", "identical")
OPTIONS = ("--no-profile", "--budget=0.1")


def row_of(bench: Bench, workload: str, give_up: float) -> list[str]:
    gaussian = bench.measure(workload, "--data=gaussian", *OPTIONS)["median_seconds"]
    limit = max(give_up * gaussian, 0.1)
    cells = [workload, duration(gaussian)]
    for kind in KINDS:
        result = bench.measure(workload, f"--data={kind}", f"--time-limit={limit}", *OPTIONS)
        if result.get("timed_out"):
            cells.append(f">{limit / gaussian:.0f}")
        else:
            cells.append(f"{result['median_seconds'] / gaussian:.2f}")
    return cells


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--give-up", type=float, default=10, help="at this multiple (10)")
    options, passed_on = parser.parse_known_args()

    print(markdown_head(["workload", "gaussian", *KINDS]))
    with Bench(options.bench, passed_on) as bench:
        for workload in options.workloads:
            print(markdown_row(row_of(bench, workload, options.give_up)), flush=True)


if __name__ == "__main__":
    main()
