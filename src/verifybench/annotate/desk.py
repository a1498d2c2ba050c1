"""One person's work: which row comes next, and which labels they may give or take back."""

import time
from typing import NamedTuple

import msgspec

from verifybench.annotate.labels import Label, Stage, stage_of
from verifybench.annotate.people import Person, Role
from verifybench.annotate.store import LabelStore
from verifybench.core.errors import VerifyBenchError

HOLD_SECONDS = 15 * 60
"""How long a row on somebody's screen is kept for them."""

OPEN_PLACES = {
    Role.ANNOTATOR: {Stage.LABELLED_ONCE: 1, Stage.UNLABELLED: 2},
    Role.ADJUDICATOR: {Stage.DISPUTED: 1},
}
"""How many labels of each role a row still needs. Half-done rows are handed out first."""

# The first test spares a look-up for each row of a long queue.
_OPEN_TO_PERSON = (
    f"FROM tasks WHERE queued = 1 AND stage = ?1 AND (?1 = '{Stage.UNLABELLED}' "
    "OR NOT EXISTS (SELECT 1 FROM standing WHERE task = tasks.id AND person = ?2))"
)


class RefusedError(VerifyBenchError):
    """The row has moved on, and no longer takes this label or this undo."""


class Entry(NamedTuple):
    task: str
    label: Label
    made_at: float


class Desk:
    def __init__(self, store: LabelStore, person: Person) -> None:
        self.store = store
        self.person = person
        self._run = store.database.run
        self._places = OPEN_PLACES[person.role]

    def next_task(self) -> str | None:
        """The row to show, now kept for this person. A reload or a second tab gets the same."""
        with self.store.database.transaction():
            task = self._held_task() or self._free_task()
            if task:
                self._hold(task)
            return task

    def record(
        self, task: str, label: Label, origin: str = "", made_at: float | None = None
    ) -> None:
        """Save a label. Sending the same one again changes nothing, so a retry is safe."""
        name = self.person.name
        with self.store.database.transaction():
            labels = self.store.labels(task)
            if labels.get(name) == label:
                return
            if name in labels:
                raise RefusedError(f"{name} has already labelled this row: {labels[name]}.")
            if self.store.stage(task) not in self._places:
                raise RefusedError(
                    "Two other people have labelled this row in the meantime."
                    if self.person.role is Role.ANNOTATOR
                    else "This row is not waiting for an adjudicator."
                )
            self._append(task, label, origin, time.time() if made_at is None else made_at)
            self._run("DELETE FROM holds WHERE person = ? AND task = ?", name, task)

    def withdraw(self, task: str) -> Label | None:
        """Take back this person's label, if they have one there, and keep the row for them."""
        with self.store.database.transaction():
            label = self.store.labels(task).get(self.person.name)
            if label is None:
                return None
            if self.person.role is Role.ANNOTATOR and self.store.stage(task) is Stage.ADJUDICATED:
                raise RefusedError("An adjudicator has settled that row, so its labels are final.")
            self._append(task, None, "", time.time())
            self._hold(task)
            return label

    def last_standing(self) -> Entry | None:
        """What an undo would take back."""
        return self._last("standing WHERE person = ?")

    def last_from(self, origin: str, task: str) -> Entry | None:
        """This person's latest imported label on a row, even if they have since withdrawn it."""
        return self._last("entries WHERE person = ? AND origin = ? AND task = ?", origin, task)

    def labels_to_see(self, task: str) -> list[Label]:
        """An adjudicator sees both first labels, without names. An annotator sees none."""
        if self.person.role is Role.ANNOTATOR:
            return []
        return list(self.store.labels(task).values())

    def count_done(self) -> int:
        return self._count("FROM standing WHERE person = ?", self.person.name)

    def count_left(self) -> int:
        """Queued rows that this person could label. It tells an annotator nothing of disputes."""
        return sum(self._count(_OPEN_TO_PERSON, stage, self.person.name) for stage in self._places)

    def _last(self, entries: str, *values: str) -> Entry | None:
        for task, label, made_at in self._run(
            f"SELECT task, label, made_at FROM {entries} ORDER BY id DESC LIMIT 1",
            *(self.person.name, *values),
        ):
            return Entry(task, msgspec.json.decode(label, type=Label), made_at)
        return None

    def _count(self, rows: str, *values: str) -> int:
        return int(self._run(f"SELECT count(*) {rows}", *values)[0][0])

    def _held_task(self) -> str | None:
        for (task,) in self._run(
            "SELECT task FROM holds WHERE person = ? AND expires_at > ?",
            self.person.name,
            time.time(),
        ):
            if self.store.stage(task) in self._places:
                return str(task)
        return None

    def _free_task(self) -> str | None:
        for stage, places in self._places.items():
            for (task,) in self._run(
                f"SELECT id {_OPEN_TO_PERSON} AND id NOT IN ("
                "  SELECT task FROM holds JOIN people ON name = person"
                "  WHERE role = ?3 AND expires_at > ?4 GROUP BY task HAVING count(*) >= ?5"
                ") ORDER BY id LIMIT 1",
                *(stage, self.person.name, self.person.role, time.time(), places),
            ):
                return str(task)
        return None

    def _hold(self, task: str) -> None:
        expires_at = time.time() + HOLD_SECONDS
        self._run("REPLACE INTO holds VALUES (?, ?, ?)", self.person.name, task, expires_at)

    def _append(self, task: str, label: Label | None, origin: str, made_at: float) -> None:
        stored = msgspec.json.encode(label).decode() if label else None
        self._run(
            "INSERT INTO entries (task, person, label, origin, made_at) VALUES (?, ?, ?, ?, ?)",
            *(task, self.person.name, stored, origin, made_at),
        )
        stage = stage_of(list(self.store.labels(task).values()))
        self._run("UPDATE tasks SET stage = ? WHERE id = ?", stage, task)
