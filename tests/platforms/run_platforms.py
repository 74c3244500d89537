"""Tests the builds for other systems, and each way to install. `make test-platforms` runs it.

usage: run_platforms.py BUILD [PART...]
"""

import sys
import time

import installs
import systems
from machine import Failure

PARTS = {
    "wheel": installs.from_wheel,
    "sdist": installs.from_source,
    "conda": installs.without_root,
    "macos": systems.for_macos,
    "windows": systems.on_windows,
    "arm": systems.on_arm,
}


def passes(name: str) -> bool:
    print(f"== {name}", flush=True)
    start = time.monotonic()
    try:
        PARTS[name]()
    except Failure as failure:
        print(f"{failure}\n== {name} FAILED", flush=True)
        return False
    print(f"== {name} passed in {time.monotonic() - start:.0f} s", flush=True)
    return True


def main() -> None:
    names = sys.argv[2:] or list(PARTS)
    if not PARTS.keys() >= set(names):
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    failed = [name for name in names if not passes(name)]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
