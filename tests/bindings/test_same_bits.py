"""C, the command line, Python, Octave and R give the same bits, and read each other's files."""

import json

import interfaces
import numpy as np
import pytest
from calls import CALLS, SOURCE, TARGET
from hosts import ROOT

import vicinal

INTERFACES = ["c", "command", "python", "octave", "r"]
SAVED = [number for number, call in enumerate(CALLS) if call.is_saved]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("calls")


@pytest.fixture(scope="module")
def results(folder, octave, r):
    return {
        "c": interfaces.through_c(folder),
        "command": interfaces.through_command_line(folder),
        "python": interfaces.through_python(folder),
        "octave": interfaces.through_octave(folder, octave),
        "r": interfaces.through_r(folder, r),
    }


def bits_of(array):
    """Axes of length 1 come and go between languages, and JSON keeps no sign of a NaN."""
    array = np.squeeze(array)
    return array.shape, np.where(np.isnan(array), np.nan, array).tobytes()


def text_of(path):
    """It tells 4 from 4.0."""
    return json.dumps(json.loads(path.read_text()), sort_keys=True)


@pytest.mark.parametrize("interface", INTERFACES[1:])
def test_every_call_has_the_bits_of_c(results, interface):
    for call, found, expected in zip(CALLS, results[interface], results["c"], strict=True):
        for key in call.keys:
            assert bits_of(found[key]) == bits_of(expected[key]), f"{call.function}: {key}"


@pytest.mark.parametrize("interface", INTERFACES)
def test_the_arrow_points_from_the_source_to_the_target(results, interface):
    found = dict(zip((call.function for call in CALLS), results[interface], strict=True))
    assert np.argwhere(found["infer_network"]["p_values"] < 1e-6).tolist() == [[SOURCE, TARGET]]
    assert np.argwhere(found["pairwise"]["adjacency"]).tolist() == [[SOURCE, TARGET]]
    assert found["pairwise"]["estimates"][SOURCE, TARGET, 1] > 0.2
    assert found["time_course"]["significant"].any(axis=1).tolist() == [True, False, False]
    assert found["group_links"]["significant"].ravel().tolist() == [True, False, False]
    assert found["transfer_entropy"]["estimates"] > 0.15


@pytest.mark.parametrize("interface", INTERFACES[1:])
def test_every_interface_saves_the_same_file(results, folder, interface):
    for number in SAVED:
        assert text_of(folder / f"{interface}-{number}.json") == text_of(
            folder / f"c-{number}.json"
        )


def test_a_file_goes_through_every_language_unchanged(results, folder, octave, r):
    """So do the files of earlier releases, and a name and a seed that are hard to hold."""
    hard = vicinal.pairwise(interfaces.recording(), names=["θ", 'b "1"', "007"], seed=2**64 - 3)
    hard.save(folder / "hard.json")
    stored = sorted((ROOT / "tests/stored").glob("*.json"))
    files = [folder / "hard.json", *stored, *(folder / f"c-{number}.json" for number in SAVED)]
    for i, file in enumerate(files):
        vicinal.load(file).save(folder / f"from-python-{i}.json")

    def copy_all(line, source, target):
        names = [(f"from-{source}-{i}.json", f"from-{target}-{i}.json") for i in range(len(files))]
        return "\n".join(line % pair for pair in names)

    octave.run(
        copy_all("vicinal.save_result(vicinal.load_result('%s'), '%s');", "python", "octave"),
        folder,
    )
    r.run(copy_all("vicinal::save_result(vicinal::load_result('%s'), '%s')", "octave", "r"), folder)
    for i, file in enumerate(files):
        first, last = (folder / f"from-{host}-{i}.json" for host in ("python", "r"))
        assert json.loads(last.read_text()) == json.loads(first.read_text())
        assert vicinal.load(last) == vicinal.load(file)


def test_booleans_are_numbers_unless_they_are_named_as_classes(tmp_path, octave, r):
    x, y = interfaces.recording()[:, :2].T > 0
    x.astype(float).tofile(tmp_path / "x.bin")
    y.astype(float).tofile(tmp_path / "y.bin")
    expected = [vicinal.mutual_information(x, y, discrete=named) for named in (None, ["x", "y"])]
    assert expected[0] == vicinal.mutual_information(1.0 * x, 1.0 * y) != expected[1]
    in_octave = """
        x = fread(fopen('x.bin'), 'double') > 0; y = fread(fopen('y.bin'), 'double') > 0;
        as_numbers = vicinal.mutual_information(x, y);
        as_classes = vicinal.mutual_information(x, y, 'discrete', [1, 2]);
        printf('%.17g ', as_numbers.estimates, as_classes.estimates);
    """
    in_r = """
        x <- readBin('x.bin', 'double', 1e6) > 0; y <- readBin('y.bin', 'double', 1e6) > 0
        estimate <- function(...) vicinal::mutual_information(x, data.frame(y), ...)$estimates
        cat(sprintf('%.17g', c(estimate(), estimate(discrete = 1:2))))
    """
    for printed in (octave.run(in_octave, tmp_path), r.run(in_r, tmp_path)):
        assert list(map(float, printed.split())) == expected
