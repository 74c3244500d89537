"""Builds the source distribution, and from that a wheel for each system, on any one of them.

usage: build_wheels.py FOLDER [TAG...]

It needs the group "wheels" of pyproject.toml. `make wheels` installs that and runs it.
"""

import importlib.resources
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# A wheel's platform tag, and Zig's name for that platform. glibc 2.17 is that of CentOS 7.
TARGETS = {
    "manylinux_2_17_x86_64": "x86_64-linux-gnu.2.17",
    "manylinux_2_17_aarch64": "aarch64-linux-gnu.2.17",
    "win_amd64": "x86_64-windows-gnu",
    "macosx_11_0_arm64": "aarch64-macos.11.0",
    "macosx_11_0_x86_64": "x86_64-macos.11.0",
}


def build(kind: str, source: Path, folder: Path, *settings: str, **environment: str) -> None:
    command = [sys.executable, "-m", "build", f"--{kind}", "--outdir", str(folder)]
    options = [f"--config-setting={setting}" for setting in settings]
    done = subprocess.run(
        [*command, *options, str(source)],
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(done.stdout)
    print(done.stdout.splitlines()[-1], flush=True)


def main() -> None:
    tags = sys.argv[2:] or list(TARGETS)
    if len(sys.argv) < 2 or not TARGETS.keys() >= set(tags):
        sys.exit(f"{__doc__}\nThe tags are {', '.join(TARGETS)}.")
    folder = Path(sys.argv[1]).resolve()
    for old in folder.glob("vicinal-*"):
        old.unlink()
    build("sdist", ROOT, folder)
    with tempfile.TemporaryDirectory() as unpacked:
        with tarfile.open(next(folder.glob("vicinal-*.tar.gz"))) as archive:
            archive.extractall(unpacked, filter="data")
        (source,) = Path(unpacked).iterdir()
        for tag in tags:
            build(
                "wheel",
                source,
                folder,
                f"wheel.tags=py3-none-{tag}",
                f"cmake.toolchain-file={source}/cmake/zig.cmake",
                "install.strip=false",  # the linker has done that
                ZIG=str(importlib.resources.files("ziglang") / "zig"),
                ZIG_TARGET=TARGETS[tag],
            )


if __name__ == "__main__":
    main()
