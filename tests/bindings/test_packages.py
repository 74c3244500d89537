"""Each package's own tests, its examples and its guide, and what only a whole process can show."""

import doctest
import re
import signal
import subprocess

import pytest
from calls import CALLS
from hosts import ROOT

MATLAB = ROOT / "bindings/matlab"


def test_r_cmd_check_finds_nothing(r_check):
    """It runs the examples, the vignette and testthat's tests."""
    log = (r_check / "00check.log").read_text()
    assert "Status: OK" in log, log
    assert re.search(r"FAIL 0 \| WARN 0 \| SKIP 0 ", (r_check / "tests/testthat.Rout").read_text())
    assert (r_check / "vicinal/doc/vicinal.html").exists()


@pytest.mark.parametrize(
    "script", sorted(MATLAB.glob("tests/test_*.m")), ids=lambda path: path.name
)
def test_the_matlab_package(script, octave, tmp_path):
    folders = script.parent, script.parent / "for_octave", octave.folder / "trentool"
    octave.run(f"addpath{tuple(map(str, folders))}; {script.stem}();", tmp_path)


def test_the_examples_in_the_matlab_help(octave, tmp_path):
    examples = []
    for path in sorted(MATLAB.glob("+vicinal/[a-z]*.m")):
        example = re.search(r"Example:\n((?: *%  +\S.*\n)+)", path.read_text())
        assert example, f"{path.name} has no example"
        examples.append("clear; clf;\n" + re.sub(r"(?m)^ *%", "", example[1]))
    listed = octave.run("help vicinal.Contents\n" + "".join(examples), tmp_path)
    assert all(call.function in listed for call in CALLS)


def test_every_command_is_among_the_calls(r, tmp_path):
    listing = "cat(unique(vicinal:::call_library('options', list())$table$command))"
    assert set(r.run(listing, tmp_path).split()) == {call.command for call in CALLS}


@pytest.mark.parametrize(("language", "host"), [("matlab", "octave"), ("r", "r")])
def test_a_guide_prints_what_it_shows(language, host, request, tmp_path):
    host = request.getfixturevalue(host)
    text = (ROOT / f"docs/guides/{language}.md").read_text()
    blocks = re.findall(rf"(?ms)^```{language}\n(.*?)^```\n(?:\n```text\n(.*?)^```$)?", text)
    printed = host.run("".join(f"{code}{host.print_form_feed}\n" for code, _ in blocks), tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert any(shown for _, shown in blocks)
    for (code, shown), output in zip(blocks, printed.split("\f")[:-1], strict=True):
        agrees = doctest.OutputChecker().check_output(shown or "...", output, flags)
        assert agrees, f"{code}\nprints\n{output}"


def interrupt_at_progress(command, folder, typed=""):
    """Sends Ctrl-C's signal once the call has shown a percentage. Returns all that is printed."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        try:
            process.stdin.write(typed.encode())
            process.stdin.flush()
            printed = b""
            while not re.search(rb" [1-9]%", printed):
                piece = process.stdout.read1()
                assert piece, printed
                printed += piece
            process.send_signal(signal.SIGINT)
            return (printed + process.communicate(timeout=600)[0]).decode()
        finally:
            process.kill()


def test_ctrl_c_stops_a_call_in_octave_and_the_next_works(octave, tmp_path):
    typed = """x = randn(20000, 2); before = vicinal.entropy(x);
    vicinal.mutual_information(x, x + randn(20000, 2), 'surrogates', 5000, 'progress', true); 1234
    printf('same: %d\\n', isequal(vicinal.entropy(x), before));
    """
    command = [*octave.command(), "--interactive", "--no-line-editing", "--no-history"]
    printed = interrupt_at_progress(command, tmp_path, typed)
    assert "same: 1" in printed
    assert not re.search("100%|1234|cancelled", printed)


def test_ctrl_c_stops_a_call_in_r_and_the_next_works(r, tmp_path):
    (tmp_path / "script.R").write_text("""library(vicinal)
    x <- matrix(rnorm(40000), ncol = 2); before <- entropy(x)
    tryCatch(mutual_information(x, x + rnorm(40000), surrogates = 5000, progress = TRUE),
             interrupt = function(condition) cat("interrupted\\n"))
    cat("same:", identical(entropy(x), before))
    """)
    printed = interrupt_at_progress(r.command(), tmp_path)
    assert "interrupted" in printed
    assert "same: TRUE" in printed
    assert "100%" not in printed


def test_the_r_package_installs_without_the_checkout_or_cmake(r_check):
    """The check has built it from the archive alone, with the flag on which its bits depend."""
    log = (r_check / "00install.out").read_text()
    compiled = [line for line in log.splitlines() if " -c core/lib/" in line]
    assert len(compiled) == len(list(ROOT.glob("lib/**/*.c")))
    assert all("-ffp-contract=off" in line and str(ROOT) not in line for line in compiled)
