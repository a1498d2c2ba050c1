import pytest
from support.browser import browser  # noqa: F401
from support.labelling import desks_of, sample_rows

from verifybench.annotate.store import LabelStore


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture
def store(workspace):
    """A store with three rows queued."""
    with LabelStore(workspace) as store:
        store.set_queue(sample_rows(3))
        yield store


@pytest.fixture
def desks(store):
    return desks_of(store)
