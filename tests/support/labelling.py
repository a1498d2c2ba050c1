"""Labelling a workspace: through its store, or through the real server."""

import subprocess
import sys
from contextlib import contextmanager
from itertools import takewhile
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from verifybench.annotate.desk import Desk
from verifybench.annotate.labels import Label
from verifybench.annotate.store import LabelStore
from verifybench.core.answer_types import AnswerType


def desks_of(store):
    """Two annotators' desks and an adjudicator's."""
    store.people.complete_team()
    return [Desk(store, person) for person in store.people.all()]


def label_queue(workspace, decide):
    """Both annotators label every open row as `decide(row)` says: (correct or None, type)."""
    with LabelStore(workspace) as store, store.database.transaction():
        for desk in desks_of(store)[:2]:
            while task := desk.next_task():
                correct, kind = decide(store.row(task))
                desk.record(task, Label(correct, None if correct is None else AnswerType(kind)))


@contextmanager
def serving(workspace, *options, port=0):
    """Run `verifybench annotate`. Gives its `process`, `url`, `port` and `links` by name."""
    for module in ("fastapi", "uvicorn"):
        pytest.importorskip(module, reason="needs the server extra")
    command = [sys.executable, "-m", "verifybench", "annotate", workspace, "--port", str(port)]
    with subprocess.Popen(
        [*command, *options], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            lines = takewhile(lambda line: "Ctrl-C" not in line, process.stdout)
            links = {line.split()[0]: line.split()[-1] for line in lines if "/#" in line}
            assert links, process.stderr.read()
            url = next(iter(links.values())).partition("/#")[0]
            yield SimpleNamespace(process=process, links=links, url=url, port=urlsplit(url).port)
        finally:
            process.kill()
