"""Installs what the slow test targets need. Each function does nothing if its work is done."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def install(*packages: str) -> None:
    """Debian's packages, into the system."""
    subprocess.run([ROOT / "scripts/install-packages", *packages], check=True)


def conda() -> str:
    found = shutil.which("micromamba") or shutil.which("mamba") or shutil.which("conda")
    if not found:
        sys.exit("These tests install from conda-forge: install micromamba, mamba or conda")
    return found


def from_conda(prefix: Path, *packages: str, platform: str | None = None) -> Path:
    if not (prefix / "conda-meta").exists():
        print(f"Installing {' '.join(packages)} from conda-forge into {prefix}", flush=True)
        options = ["--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]
        subprocess.run(
            [conda(), "create", *options, "--prefix", str(prefix), *packages],
            env=os.environ | ({"CONDA_SUBDIR": platform} if platform else {}),
            check=True,
        )
    return prefix


def from_debian(prefix: Path, package: str) -> Path:
    """Unpacked and not installed, so that the system's list of drivers stays as it is."""
    if not (prefix / "usr").exists():
        prefix.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", "-qq", package], cwd=prefix, check=True)
        archive = next(prefix.glob("*.deb"))
        needs = subprocess.check_output(["dpkg-deb", "--field", archive, "Depends"], text=True)
        install(*(need.split()[0] for need in needs.split(",")))
        subprocess.run(["dpkg-deb", "--extract", archive, prefix], check=True)
    return prefix


def debian_root(prefix: Path, architecture: str, *packages: str) -> Path:
    """Another architecture's packages with all that they need, unpacked. apt keeps its lists in
    the folder, so the system's own stay as they are."""
    ready = prefix / "ready"
    if ready.exists():
        return prefix
    print(f"Unpacking {' '.join(packages)} for {architecture} into {prefix}", flush=True)
    state = prefix / "apt"
    for folder in "lists/partial", "archives/partial":
        (state / folder).mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    settings = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "Dir::State": state,
        "Dir::State::status": state / "status",
        "Dir::Cache": state,
    }
    apt = ["apt-get", "-qq", *(f"--option={name}={value}" for name, value in settings.items())]
    subprocess.run([*apt, "update"], check=True)
    download = ["install", "--download-only", "--no-install-recommends", *packages]
    subprocess.run([*apt, *download], check=True)
    for archive in state.glob("archives/*.deb"):
        subprocess.run(["dpkg-deb", "--extract", archive, prefix], check=True)
    shutil.rmtree(state)
    ready.touch()
    return prefix
