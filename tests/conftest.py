from functools import cache

import pytest

from derivations.jobs.scripts import run_script


@cache
def _bundled(name):
    sheets = run_script(name)
    assert isinstance(sheets, list), sheets
    return sheets[0]


@pytest.fixture(scope="session")
def bundled():
    """A bundled sheet by name, derived once for all the tests."""
    return _bundled


@pytest.fixture(params=["probabilistic_modeling", "networks_and_em"])
def exercise_sheet(request):
    return _bundled(request.param)
