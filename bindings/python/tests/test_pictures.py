"""What the pictures and the notebooks' tables show."""

from html.parser import HTMLParser

import mne
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.colors import same_color
from matplotlib.patches import Circle, FancyArrowPatch
from support import NAMES, chain

import vicinal

SERIES = chain(300)


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def network():
    return vicinal.infer_network(SERIES, names=NAMES, max_lag=2, rate=250)


def trials_with_link(gain, seed):
    """Channel 0 drives channel 1 in the samples 11 to 20."""
    trials = np.random.default_rng(seed).standard_normal((30, 31, 4))
    trials[:, 11:21, 1] += gain * trials[:, 10:20, 0]
    return trials


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def patches(ax, kind):
    return [patch for patch in drawn(ax).patches if isinstance(patch, kind)]


def centres(ax):
    return np.array([node.center for node in patches(ax, Circle)])


def keys_of(legend):
    return dict(
        zip((t.get_text().strip() for t in legend.texts), legend.legend_handles, strict=True)
    )


def test_a_graph_lies_at_given_positions(network):
    corners = np.array([[10, 0], [10, 4], [14, 4], [14, 0]])
    by_name = dict(zip(NAMES[::-1], corners[::-1], strict=True))
    for positions in corners, by_name, pd.DataFrame(by_name).T:
        assert (
            centres(network.plot(positions=positions)).tolist()
            == ((corners - [12, 2]) / 2).tolist()
        )
    assert len(patches(network.plot(positions=np.zeros((4, 2))), Circle)) == 4 + 2


def test_a_graph_lies_on_a_head(network):
    info = mne.create_info(NAMES[::-1], 250, "eeg").set_montage("biosemi32")
    for positions in info, info.get_montage(), "biosemi32", "easycap-M1":
        x, y = centres(network.plot(positions=positions)).T
        assert np.abs(x).max() < 0.02
        assert y == pytest.approx([0.5, 0, -0.5, -1], abs=0.15)
    sides = vicinal.infer_network(SERIES[:, :2], names=["c3", "C4"], max_lag=2)
    assert centres(sides.plot(positions="biosemi32"))[:, 0] == pytest.approx([-0.5, 0.5], abs=0.1)


def test_the_legend_gives_the_widths_of_the_arrows(network):
    ax = network.plot(limits=(0, 2))
    sizes, widths = np.array(
        [(float(text), key.get_lw()) for text, key in keys_of(ax.get_legend()).items()]
    ).T
    assert sizes[-1] == 2
    line = np.polyfit(sizes, widths, 1)
    expected = np.polyval(line, [link.estimate for link in network.links])
    assert [arrow.get_lw() for arrow in patches(ax, FancyArrowPatch)] == pytest.approx(expected)


def test_a_matrix_of_strengths_within_limits(network):
    (image,) = drawn(network.plot("strengths", limits=(0.1, 2))).images
    assert image.get_clim() == (0.1, 2)
    assert image.get_array().compressed().tolist() == [link.estimate for link in network.links]
    bar = drawn(network.plot("matrix", limits=(1, 4))).figure.axes[-1]
    assert "4 (16 ms)" in [label.get_text() for label in bar.get_yticklabels()]


def test_each_of_100_channels_is_named_clear_of_the_next():
    names = [f"EEG {number:03}" for number in range(100)]
    series = np.random.default_rng(0).standard_normal((200, 100))
    ax = drawn(vicinal.pairwise(series, names=names, targets=0).plot())
    labels = ax.get_yticklabels()[:100]
    assert [label.get_text() for label in labels] == names
    assert labels[0].get_fontsize() >= 5
    assert not labels[0].get_window_extent().overlaps(labels[1].get_window_extent())
    assert ax.format_coord(7.2, 92.8) == "EEG 093 → EEG 007"


def test_a_null_limit_is_where_a_pair_becomes_significant(tmp_path):
    scan = vicinal.pairwise(SERIES, delays=[1, 2], surrogates=39, alpha=0.3, scheme="samples")
    is_pair = ~np.eye(4, dtype=bool)
    exceeds = (scan.estimates.max(axis=2) > scan.null_limits)[is_pair]
    assert exceeds.tolist() == (scan.p_values <= 0.3)[is_pair].tolist()
    assert 0 < exceeds.sum() < 12
    assert np.isnan(scan.null_limits.diagonal()).all()
    test = vicinal.permutation_test(*SERIES.T[:2], measure="te", surrogates=39, scheme="samples")
    single = vicinal.pairwise(SERIES[:, :2], surrogates=39, scheme="samples")
    assert single.null_limits[0, 1] == pytest.approx(np.sort(test.null_values)[-2])
    at_once = vicinal.pairwise(SERIES, measure="mi", delays=0, surrogates=39, correction=None)
    assert (at_once.null_limits == at_once.null_limits.T)[is_pair].all()

    scan.save(tmp_path / "scan.json")
    (band,) = drawn(vicinal.load(tmp_path / "scan.json").plot("delays", pairs=[(0, 1)])).patches
    assert band.get_y() + band.get_height() == pytest.approx(scan.null_limits[0, 1])


def test_with_fitted_nulls_the_band_is_that_of_the_pairs_without_a_link():
    scan = vicinal.pairwise(SERIES, delays=[1, 2, 3], surrogates="auto", rate=250)
    ax = drawn(scan.plot("delays"))
    (band,) = ax.patches
    assert -0.1 < band.get_y() < 0 < band.get_y() + band.get_height() < 0.1
    assert ax.child_axes[0].get_xlim() == pytest.approx(4 * np.array(ax.get_xlim()))


def test_a_time_course_has_its_band_and_clusters_at_their_times():
    options = {"window": 5, "links": [(0, 1), (2, 3)], "surrogates": 39, "names": NAMES}
    course = vicinal.time_course(trials_with_link(2, 0), rate=100, start_time=-0.1, **options)
    assert course.clusters[0].seconds == pytest.approx((0.01, 0.1))
    ax = drawn(course.plot())
    curve, bar, _event = ax.lines
    assert list(keys_of(ax.get_legend())) == ["Fz → Cz", "null (5 to 95%)", "cluster, p ≤ 0.05"]
    assert curve.get_xdata() == pytest.approx(1000 * course.seconds)
    assert bar.get_xdata() == pytest.approx([5, 105])
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == course.null_highs[0].max()
    assert (
        course.plot(links=[("Pz", 3)]).lines[0].get_ydata().tolist() == course.estimates[1].tolist()
    )

    ax = drawn(course.plot("matrix"))
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Fz → Cz", "Pz → Oz"]
    assert [frame.get_bbox().bounds for frame in ax.patches] == [pytest.approx((5, -0.5, 100, 1))]
    with pytest.raises(ValueError, match="not among"):
        course.plot(links=[("Cz", "Fz")])
    storage = vicinal.time_course(trials_with_link(2, 0), window=30, measure="ais", surrogates=39)
    assert drawn(storage.plot(links=[2])).get_xlabel() == "time (samples)"


def test_a_contrast_as_a_matrix_and_as_a_graph():
    groups = [[trials_with_link(gain, seed + 6 * gain)[:8] for seed in range(6)] for gain in (0, 3)]
    contrast = vicinal.compare_groups(*groups, links=[(0, 1), (1, 3)], names=NAMES, as_given=True)
    ax = drawn(contrast.plot(limits=(-1, 0.5)))
    (image,), (dot,) = ax.images, ax.lines
    assert [label.get_text() for label in ax.get_yticklabels()] == ["Fz", "Cz", "Oz"]
    assert image.get_array().compressed().tolist() == contrast.differences.tolist()
    assert dot.get_xydata().tolist() == [[1, 0]]
    assert min(image.to_rgba(np.array(0.0))) > 0.95
    ax = contrast.plot("graph", labels=("rest", "task"))
    (arrow,) = patches(ax, FancyArrowPatch)
    assert same_color(keys_of(ax.artists[0])["task > rest"].get_c(), arrow.get_ec())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positions": {"Fz": (0, 0), "Oz": (1, 1)}}, "none for the channels Cz, Pz"),
        ({"positions": mne.create_info(NAMES, 250, "eeg")}, "none for the channels Fz"),
        ({"positions": np.zeros((4, 3))}, "x and y"),
        ({"kind": "matrix", "positions": "biosemi32"}, 'positions is for kind="graph"'),
        ({"limits": (1, 0)}, "lower one first"),
        ({"kind": "strengths", "limits": 1}, "two numbers"),
    ],
)
def test_a_bad_picture_is_refused(network, arguments, message):
    with pytest.raises(ValueError, match=message):
        network.plot(**arguments)


class Page(HTMLParser):
    def __init__(self, result):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(result._repr_html_())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, text):
        self.texts.append(text)


def test_a_notebook_shows_a_table_in_which_names_stay_text():
    names = ["<i>a</i>", "b &amp; $c$", "d", "<b>flat"]
    with pytest.warns(vicinal.ConstantDataWarning):
        page = Page(vicinal.infer_network(SERIES * [1, 1, 1, 0], names=names, max_lag=2))
    assert page.tags.count("tr") == 3
    assert (page.tags.count("b"), page.tags.count("i")) == (1, 0)
    assert page.texts[:3] == ["Network of 4 channels with 2 links", "source", "target"]
    assert page.texts[7:10] == [*names[:2], "2"]
    assert names[3] in page.texts[-1]


def test_a_long_table_in_a_notebook_keeps_the_significant_rows():
    series = np.column_stack([np.random.default_rng(1).standard_normal((300, 8)), SERIES])
    scan = vicinal.pairwise(series, surrogates="auto")
    page = Page(scan)
    assert page.texts.count("True") == scan.adjacency.sum() > 0
    assert page.texts[-1].startswith("60 of 132 rows")
