"""The results of analyses: converted, plotted, saved and loaded."""

import json
import os
import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.patches import FancyArrowPatch
from support import NAMES, QUICK, ROOT, chain, run, run_python

import vicinal

FRAME = pd.DataFrame(chain(300), columns=NAMES)
STORED = ROOT / "tests/stored"
KINDS = "network", "pairwise", "embedding"


def stored(kind):
    return vicinal.load(STORED / f"{kind}-1.json")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_results_of_version_1_open_whole():
    network, scan, embedding = map(stored, KINDS)
    assert network.channels == scan.channels == NAMES
    assert network.links == [
        ("Fz", "Cz", (2,), 0.612787773326734, 0.001996007984031936),
        ("Cz", "Pz", (1,), 0.709837785411841, 0.001996007984031936),
    ]
    assert network.targets["Pz"].past == (3,)
    assert network.options["surrogates"]["inclusion"] == 200
    assert scan.estimates[0, 1, 1] == 0.619789611667545
    assert np.isnan(scan.estimates[0, 0]).all()
    assert scan.best_delays[scan.adjacency].tolist() == [2, 3, 1]
    assert (scan.p_values[0, 1], scan.pasts["Oz"]) == (0.005, (1,))
    assert (embedding.history, embedding.step, embedding.scores[1, 0]) == (
        2,
        1,
        0.036541451355730725,
    )


@pytest.mark.parametrize(
    ("words", "analyse"),
    [
        (
            "network --procedure idtxl --max-lag 3 --surrogates 59 --scheme samples"
            " --targets Cz-Oz",
            lambda: vicinal.infer_network(FRAME, targets=[1, 2, 3], **QUICK),
        ),
        (
            "network --measure mi --bivariate --min-lag 0 --max-lag 2 --source-step 2"
            " --surrogates 19 --scheme blocks --scheme-size 5"
            " --correction none --alpha 0.1 -k 3 --seed 7",
            lambda: vicinal.infer_network(
                FRAME,
                measure="mi",
                multivariate=False,
                min_lag=0,
                max_lag=2,
                source_step=2,
                surrogates=19,
                scheme="blocks",
                scheme_size=5,
                correction=None,
                alpha=0.1,
                k=3,
                seed=7,
            ),
        ),
        (
            "network --conditional Oz --max-lag 2 --instantaneous",
            lambda: vicinal.infer_network(FRAME, conditional="Oz", max_lag=2, instantaneous=True),
        ),
        (
            "pairwise --surrogates auto --sources Fz,Cz --targets 1-2 --conditional Oz",
            lambda: vicinal.pairwise(
                FRAME, surrogates="auto", sources=[0, 1], targets=[1, 2], conditional=3
            ),
        ),
        ("pairwise --trials 2 --theiler 1", lambda: vicinal.pairwise(FRAME, trials=2, theiler=1)),
        (
            "pairwise --delays 3,1-2 --surrogates 99 --history auto --max-history 2 --max-step 1",
            lambda: vicinal.pairwise(
                FRAME, delays=[3, 1, 2], surrogates=99, history="auto", max_history=2, max_step=1
            ),
        ),
        (
            "pairwise -k 0.02 --transform ranks --missing drop",
            lambda: vicinal.pairwise(FRAME, k=0.02, transform="ranks", missing="drop"),
        ),
        (
            "embedding --columns Cz --criterion ragwitz --max-history 2",
            lambda: vicinal.choose_embedding(FRAME.Cz, criterion="ragwitz", max_history=2),
        ),
    ],
    ids=lambda value: value.split()[0] if isinstance(value, str) else "",
)
def test_a_command_writes_what_save_does(tmp_path, words, analyse):
    result = analyse()
    result.save(tmp_path / "saved.json")
    assert vicinal.load(tmp_path / "saved.json") == result
    if "VICINAL" not in os.environ:
        pytest.skip("VICINAL does not name the command-line program")
    FRAME.to_csv(tmp_path / "data.csv", index=False)
    run(os.environ["VICINAL"], *words.split(), "data.csv", "-o", "written.json", cwd=tmp_path)
    saved, written = (
        json.loads((tmp_path / f"{n}.json").read_text()) for n in ("saved", "written")
    )
    assert written == saved
    assert repr(vicinal.load(tmp_path / "written.json")) == repr(result)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:-40], "cut short"),
        (lambda text: "[1]", "not the result of"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "use a later release"),
        (lambda text: text.replace('"best_delays"', '"delay"'), "damaged.*best_delays"),
        (lambda text: text.replace('"Oz"', '"Oz", "T7"'), "damaged"),
        (lambda text: "[" * 200_000, "nested"),
    ],
)
def test_a_file_that_cannot_be_loaded_is_named(tmp_path, change, message):
    path = tmp_path / "scan.json"
    path.write_text(change((STORED / "pairwise-1.json").read_text()))
    with pytest.raises(ValueError, match=f"{re.escape(str(path))}.* {message}"):
        vicinal.load(path)


def test_a_link_to_no_channel_is_refused(tmp_path):
    document = json.loads((STORED / "network-1.json").read_text())
    document["targets"][1]["links"][0]["channel"] = -1
    (tmp_path / "network.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match=r"targets\[1\].links\[0\].channel is -1"):
        vicinal.load(tmp_path / "network.json")
    with pytest.raises(FileNotFoundError, match=r"other\.json"):
        vicinal.load(tmp_path / "other.json")


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_loading_and_saving_again_loses_nothing(tmp_path, path):
    pickle.loads(pickle.dumps(vicinal.load(path))).save(tmp_path / "again.json")
    assert json.loads((tmp_path / "again.json").read_bytes()) == json.loads(path.read_bytes())


def test_names_are_saved_as_they_are_and_shown_without_control_characters(tmp_path):
    names = ["a\tb\x1b[2J", "nul\0", "\udc80\U0001f600", 'ä"\\']
    network = vicinal.infer_network(FRAME, names=names, seed=2**64 - 1, **QUICK)
    network.save(tmp_path / "named.json")
    assert json.loads((tmp_path / "named.json").read_bytes())["channels"] == names
    assert vicinal.load(tmp_path / "named.json").channels == names
    assert vicinal.load(tmp_path / "named.json").options["seed"] == 2**64 - 1
    assert "a\\tb\\x1b[2J -> nul\\x00" in repr(network)
    with pytest.raises(ValueError, match=r"channel a\\tb\\x1b"):
        vicinal.pairwise(FRAME.assign(Fz=np.inf), names=names)


def test_threads_save_to_one_path_and_spare_its_neighbours(tmp_path):
    (tmp_path / "scan.json.part").write_text("another file")
    scan = stored("pairwise")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(scan.save, [tmp_path / "scan.json"] * 20))
    assert vicinal.load(tmp_path / "scan.json") == scan
    assert (tmp_path / "scan.json.part").read_text() == "another file"
    assert len(os.listdir(tmp_path)) == 2


def test_a_failed_save_leaves_nothing_behind(tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(IsADirectoryError):
        stored("network").save(tmp_path / "folder")
    assert os.listdir(tmp_path) == ["folder"]


def test_tables_and_graphs_keep_the_names():
    network, scan, embedding = map(stored, KINDS)
    assert list(network.to_pandas().itertuples(index=False)) == network.links
    graph = network.to_networkx()
    assert list(graph) == NAMES
    assert list(graph.edges(data="lags")) == [("Fz", "Cz", (2,)), ("Cz", "Pz", (1,))]
    table = scan.to_pandas().set_index(["source", "target"])
    assert len(table) == 12
    assert table.loc["Fz", "Cz"].tolist() == [2, scan.estimates[0, 1, 1], 0.005, True]
    assert (
        embedding.to_pandas().set_index(["history", "step"]).score[2, 1] == embedding.scores[1, 0]
    )


def texts_of(ax):
    ax.figure.canvas.draw()
    return [text.get_text() for text in ax.texts]


def test_a_network_is_drawn_with_names_arrows_and_lags():
    ax = stored("network").plot()
    assert texts_of(ax) == [*NAMES, "2", "1"]
    assert sum(isinstance(patch, FancyArrowPatch) for patch in ax.patches) == 2
    ax = stored("network").plot("matrix")
    assert texts_of(ax) == ["2", "1"]
    assert [text.get_position() for text in ax.texts] == [(1, 0), (2, 1)]
    assert [label.get_text() for label in ax.get_yticklabels()] == NAMES


def test_a_network_without_links_is_drawn_too():
    empty = vicinal.infer_network(FRAME, targets="Fz", **QUICK)
    assert (texts_of(empty.plot()), texts_of(empty.plot("matrix"))) == (NAMES, [])
    assert list(empty.to_pandas()) == list(vicinal.Link._fields)


def test_scans_and_embeddings_are_drawn():
    scan, own = stored("pairwise"), pyplot.subplots()[1]
    assert scan.plot(ax=own) is own
    assert texts_of(own) == ["2", "3", "1"]
    (line, _), (label, _) = scan.plot("delays", pairs=[("Fz", 2)]).get_legend_handles_labels()
    assert (label, line.get_ydata().tolist()) == ("Fz → Pz", scan.estimates[0, 2].tolist())
    assert len(scan.plot("delays").get_legend().texts) == 3 + 1  # the pairs and the null band
    assert stored("embedding").plot().lines[-1].get_xdata() == [stored("embedding").history]
    for arguments in {"kind": "graph"}, {"kind": "delays", "pairs": [("Fz", "Xz")]}:
        with pytest.raises(ValueError, match=r"graph|Xz"):
            scan.plot(**arguments)


def test_the_optional_libraries_are_not_imported():
    loaded = run_python(f"""
        import sys, vicinal
        vicinal.load({str(STORED / "network-1.json")!r})
        print(*sys.modules)
    """)
    assert not {"pandas", "matplotlib", "networkx"} & set(loaded.split())
