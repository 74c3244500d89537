"""A plugin for pytest that runs SciPy's or scikit-learn's own tests on our classes.

It writes to outcomes.json the outcome of each test that made one of our objects, or that failed.
"""

import inspect
import json
import re
from pathlib import Path

import pytest
import scipy.spatial
import sklearn.cluster  # These two import their own searches before the names are replaced.
import sklearn.manifold
import sklearn.neighbors

import vicinal.scipy
import vicinal.sklearn

CLASSES = re.compile("|".join([*vicinal.scipy.__all__, *vicinal.sklearn.__all__]))
outcomes = {}
made = []


def record_and_make(cls, *_, **__):
    made.append(cls)
    return object.__new__(cls)


for ours, theirs in ((vicinal.scipy, scipy.spatial), (vicinal.sklearn, sklearn.neighbors)):
    for name in ours.__all__:
        getattr(ours, name).__new__ = record_and_make
        setattr(theirs, name, getattr(ours, name))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    items[:] = [
        item for item in items if CLASSES.search(item.nodeid + inspect.getsource(item.function))
    ]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed or (made and call.when == "call"):
        error = str(call.excinfo.value) if call.excinfo else ""
        outcomes[item.nodeid.partition("::")[2]] = report.outcome, item.originalname, error
    if call.when == "teardown":
        made.clear()
    return report


def pytest_sessionfinish():
    Path("outcomes.json").write_text(json.dumps(outcomes))
