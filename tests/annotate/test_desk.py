import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from types import SimpleNamespace

import pytest
from support.labelling import RIGHT, UNUSABLE, WRONG, sample_rows

from verifybench.annotate.desk import HOLD_SECONDS, Desk, RefusedError
from verifybench.annotate.labels import Stage
from verifybench.annotate.people import Role
from verifybench.annotate.store import LabelStore


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("verifybench.annotate.desk.time", SimpleNamespace(time=lambda: clock.now))
    return clock


def team(store, count, role=Role.ANNOTATOR):
    return [Desk(store, store.people.add(f"{role} {number}", role)) for number in range(count)]


def label_both(desks, first, second):
    task = desks[0].next_task()
    desks[0].record(task, first)
    desks[1].record(task, second)
    return task


def test_only_a_disagreement_goes_to_the_adjudicator(store, desks):
    ana, _, cleo = desks
    agreed = label_both(desks, RIGHT, RIGHT)
    assert cleo.next_task() is None
    for task in (agreed, ana.next_task()):
        with pytest.raises(RefusedError):
            cleo.record(task, WRONG)

    disputed = label_both(desks, RIGHT, WRONG)
    assert disputed not in store.settled()
    assert cleo.next_task() == disputed
    assert (cleo.labels_to_see(disputed), ana.labels_to_see(disputed)) == ([RIGHT, WRONG], [])
    cleo.record(disputed, WRONG)
    assert store.settled()[disputed].correct is False
    assert store.agreement().same_correctness == 0.5


def test_a_repeated_label_is_saved_once_and_a_different_one_not_at_all(store, desks):
    ana = desks[0]
    task = ana.next_task()
    ana.record(task, RIGHT)
    ana.record(task, RIGHT)
    with pytest.raises(RefusedError, match="already labelled this row: Right, Numeric"):
        ana.record(task, WRONG)
    assert store.stage(task) is Stage.LABELLED_ONCE


def test_a_row_is_on_two_screens_at_most(store):
    desks = team(store, 7)
    shown = [desk.next_task() for desk in desks]
    assert [shown.count(task) for task in shown] == [2] * 6 + [1]
    assert shown[-1] is None
    assert [desk.next_task() for desk in desks] == shown


def test_a_row_that_somebody_walked_away_from_goes_to_another(store, clock):
    store.set_queue(sample_rows(1))
    away, ben, third = team(store, 3)
    task = away.next_task()
    ben.record(ben.next_task(), RIGHT)
    assert (third.next_task(), third.count_left()) == (None, 1)
    clock.now += HOLD_SECONDS + 1
    third.record(third.next_task(), WRONG)
    with pytest.raises(RefusedError, match="Two other people"):
        away.record(task, RIGHT)


def test_a_slow_person_keeps_a_row_that_nobody_else_took(store, desks, clock):
    task = desks[0].next_task()
    clock.now += 10 * HOLD_SECONDS
    desks[0].record(task, RIGHT)
    assert desks[0].count_done() == 1


def test_undo_reopens_an_agreed_row_for_the_same_person(store):
    store.set_queue(sample_rows(1))
    ana, _, third = desks = team(store, 3)
    task = label_both(desks, RIGHT, RIGHT)
    assert ana.withdraw(task) == RIGHT
    assert ana.withdraw(task) is None
    assert not store.settled()
    assert (third.next_task(), ana.next_task()) == (None, task)


def test_undo_goes_back_label_by_label(desks):
    first, second = (label_both(desks, RIGHT, RIGHT) for _ in range(2))
    for task in (second, first):
        desks[0].withdraw(desks[0].last_standing().task)
        assert desks[0].next_task() == task
    assert desks[0].last_standing() is None


def test_a_ruling_is_final_until_the_adjudicator_undoes_it(store, desks):
    ana, _, cleo = desks
    task = label_both(desks, RIGHT, WRONG)
    cleo.record(task, RIGHT)
    with pytest.raises(RefusedError, match="final"):
        ana.withdraw(task)
    cleo.withdraw(task)
    assert cleo.next_task() == task

    ana.withdraw(task)
    assert cleo.next_task() is None
    with pytest.raises(RefusedError, match="not waiting"):
        cleo.record(task, RIGHT)


def work_through(desk, choose):
    while task := desk.next_task():
        desk.record(task, choose())


@pytest.mark.parametrize("seed", range(5))
def test_any_order_of_work_ends_with_every_row_settled_by_the_right_people(store, clock, seed):
    rng = random.Random(seed)
    annotators, adjudicators = team(store, 5), team(store, 2, Role.ADJUDICATOR)
    store.set_queue(sample_rows(30))
    screens = {}

    def choose():
        return rng.choice([RIGHT, RIGHT, WRONG, UNUSABLE])

    with store.database.transaction():
        for _ in range(300):
            desk, action = rng.choice(annotators + adjudicators), rng.random()
            with suppress(RefusedError):
                if action < 0.05:
                    clock.now += HOLD_SECONDS
                elif action < 0.25 and (last := desk.last_standing()):
                    desk.withdraw(last.task)
                elif screens.get(desk):
                    desk.record(screens[desk], choose())
            screens[desk] = desk.next_task()
        clock.now += HOLD_SECONDS
        for desk in [*annotators[:2], adjudicators[0]]:
            work_through(desk, choose)

    assert len(store.settled()) == 30
    for task in store.settled():
        first, second, *ruling = store.labels(task).items()
        roles = [name.split()[0] for name in store.labels(task)]
        assert roles == ["annotator"] * 2 + ["adjudicator"] * (first[1] != second[1])
        assert store.settled()[task].correct == (ruling or [first])[0][1].correct


def test_people_on_separate_connections_never_collide(store, workspace):
    store.set_queue(sample_rows(15))
    people = [desk.person for desk in team(store, 4)]

    def work(person):
        with LabelStore(workspace) as own:
            work_through(Desk(own, person), lambda: RIGHT)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, people))
    assert store.progress().settled == 15
    assert sum(person.labels for person in store.progress().people) == 30
