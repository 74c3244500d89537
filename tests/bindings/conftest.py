"""Builds the packages for Octave and R as their guides say, and installs them outside the checkout.

VICINAL_BUILD names CMake's build folder. `make test-bindings` sets it.
"""

import os
from pathlib import Path

import pytest
from hosts import BUILD, ROOT, Octave, R, run


@pytest.fixture(scope="session")
def octave(tmp_path_factory):
    folder = tmp_path_factory.mktemp("octave") / "my toolboxes"
    script = f"vicinal_install('{folder}', '{BUILD / 'libvicinal.a'}')"
    run("octave-cli", "--path", ROOT / "bindings/matlab", "--eval", script, cwd=folder.parent)
    return Octave(folder)


@pytest.fixture(scope="session")
def r_check(tmp_path_factory):
    """The folder of R CMD check, which has the installed package and the log."""
    folder = tmp_path_factory.mktemp("r")
    # The debugging symbols that Debian's flags add would count towards the package's size.
    settings = {
        "MAKEFLAGS": f"-j{os.cpu_count()}",
        "_R_SHLIB_STRIP_": "true",
        "R_STRIP_SHARED_LIB": "strip --strip-debug",
    }
    run("Rscript", ROOT / "bindings/r/bundle.R", folder, cwd=folder, **settings)
    # Without a repository the check asks no server.
    profile = folder / "profile.R"
    profile.write_text(f'options(repos = c(CRAN = "{(folder / "empty").as_uri()}"))\n')
    Path(folder, "empty/src/contrib").mkdir(parents=True)
    Path(folder, "empty/src/contrib/PACKAGES").touch()
    source = next(folder.glob("vicinal_*.tar.gz"))
    run(
        "R",
        "CMD",
        "check",
        "--no-manual",
        source,
        cwd=folder,
        R_PROFILE_USER=profile,
        **settings,
    )
    return folder / "vicinal.Rcheck"


@pytest.fixture(scope="session")
def r(r_check):
    return R(r_check)
