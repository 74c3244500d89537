import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import feature_selection
from support import assert_same

import vicinal

RNG = np.random.default_rng(0)
FEATURES = RNG.standard_normal((400, 6))
TARGET = FEATURES[:, 1] ** 2 + np.sin(2 * FEATURES[:, 4]) + 0.1 * RNG.standard_normal(400)


def test_one_call_scores_every_feature():
    scores = vicinal.mutual_info_regression(FEATURES, TARGET)
    assert vicinal.last_report().points == FEATURES.size
    assert_same(scores, np.array([vicinal.mutual_information(f, TARGET) for f in FEATURES.T]))


def test_scores_are_scikit_learns_but_for_clipping():
    options = {"n_neighbors": 4, "random_state": np.random.RandomState(0)}
    ours = vicinal.mutual_info_regression(FEATURES, TARGET, **options)
    theirs = feature_selection.mutual_info_regression(FEATURES, TARGET, **options)
    assert ours.min() < 0
    assert ours.clip(0) == pytest.approx(theirs, abs=1e-9)


def test_it_selects_features_in_scikit_learn():
    frame = pd.DataFrame(FEATURES, columns=list("abcdef")).assign(constant=1)
    selector = feature_selection.SelectKBest(vicinal.mutual_info_regression, k=2)
    assert selector.fit(frame, pd.Series(TARGET)).get_feature_names_out().tolist() == ["b", "e"]
    assert selector.scores_[-1] == 0


def test_random_state_seeds_the_noise():
    ties = FEATURES.round()
    scores = vicinal.mutual_info_regression(ties, TARGET.round(), random_state=7)
    assert scores[1] == vicinal.mutual_information(ties[:, 1], TARGET.round(), seed=7)
    assert scores[1] != vicinal.mutual_info_regression(ties, TARGET.round())[1]


@pytest.mark.parametrize(
    ("features", "message"),
    [(TARGET, "samples, features"), (sparse.csr_array(FEATURES), "dense"), (FEATURES[1:], "rows")],
)
def test_bad_features(features, message):
    with pytest.raises(ValueError, match=message):
        vicinal.mutual_info_regression(features, TARGET)
