import json
import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from support.labelling import HIDDEN, RIGHT, UNUSABLE, WRONG, sample_rows

from verifybench.annotate.label_studio import CONFIG_FILE, export_tasks, import_labels
from verifybench.annotate.people import Role
from verifybench.core.answer_types import AnswerSubtype, AnswerType
from verifybench.core.errors import DataError

SAYS_RIGHT = {"verdict": "Right", "type": AnswerType.NUMERIC}
SAYS_WRONG = {"verdict": "Wrong", "type": AnswerType.NUMERIC}


@pytest.fixture
def tasks_of(store, desks, tmp_path):
    """Exports the open tasks, and gives one person's."""

    def export(name):
        export_tasks(store, store.people.all(), tmp_path)
        return json.loads((tmp_path / f"{name}.tasks.json").read_text())

    return export


def annotation(choices, minute=0, **fields):
    """As Label Studio 1.23 exports one."""
    return {
        "completed_by": 1,
        "result": [
            {"value": {"choices": [choice]}, "from_name": name, "type": "choices"}
            for name, choice in choices.items()
        ],
        "was_cancelled": False,
        "updated_at": f"2026-01-05T10:{minute:02}:00.000001Z",
        **fields,
    }


@pytest.fixture
def labelled(tmp_path):
    """Writes the export of a project in which each task got the annotation at its position."""

    def write(tasks, *annotations, project=1):
        path = tmp_path / f"export-{len(list(tmp_path.iterdir()))}.json"
        records = [
            task | {"id": 41 + at, "project": project, "annotations": annotations[at : at + 1]}
            for at, task in enumerate(tasks)
        ]
        path.write_text(json.dumps(records), encoding="utf-8-sig")
        return path

    return write


def test_tasks_are_blind_and_fit_the_configuration(store, desks, tasks_of, tmp_path):
    desks[0].record(desks[0].next_task(), RIGHT)
    tasks = tasks_of("annotator-2")
    assert (len(tasks), len(tasks_of("annotator-1"))) == (3, 2)
    assert not re.search(f"{HIDDEN}|Right|annotator-1|{desks[1].person.token}", json.dumps(tasks))

    config = ElementTree.parse(tmp_path / CONFIG_FILE)
    assert {text.get("value")[1:] for text in config.iter("Text")} < set(tasks[0]["data"])
    offered = {choice.get("value") for choice in config.iter("Choice")}
    assert offered == {"Right", "Wrong", "Unusable", *AnswerType, *AnswerSubtype}


def test_a_disagreement_goes_out_and_its_ruling_comes_back(store, tasks_of, labelled):
    # Choices that Label Studio has hidden again are not read.
    unusable = annotation(SAYS_RIGHT | {"verdict": "Unusable"})
    files = [
        labelled(tasks_of("annotator-1"), annotation(SAYS_RIGHT), unusable),
        labelled(tasks_of("annotator-2"), annotation(SAYS_WRONG), unusable),
    ]
    assert import_labels(store, files).counts == {"new": 4}
    (dispute,) = tasks_of("adjudicator-1")
    assert re.search("Right, Numeric.*Wrong, Numeric", dispute["data"]["note"])

    subtypes = {"subtype_A": AnswerSubtype.INTEGER, "subtype_B": AnswerSubtype.SET}
    files.insert(0, labelled([dispute], annotation(SAYS_WRONG | subtypes)))
    assert import_labels(store, files).counts == {"new": 1, "known": 4}
    (row,) = store.settled_rows()
    assert (row.label, row.answer_subtype) == (False, AnswerSubtype.INTEGER)


def test_a_later_export_corrects_a_label_and_an_earlier_one_does_not(store, tasks_of, labelled):
    tasks = tasks_of("annotator-1")
    old, new = labelled(tasks, annotation(SAYS_RIGHT)), labelled(tasks, annotation(SAYS_WRONG, 5))
    outcomes = [*(dict(import_labels(store, [path]).counts) for path in (old, new, old, new))]
    assert outcomes == [{"new": 1}, {"changed": 1}, {"known": 1}, {"known": 1}]

    elsewhere = labelled(tasks, annotation(SAYS_RIGHT, 9), project=2)
    (refusal,) = import_labels(store, [elsewhere]).refusals
    assert refusal.startswith(f"{elsewhere}, task 41: annotator-1 has already labelled")
    assert store.labels(tasks[0]["data"]["task_id"]) == {"annotator-1": WRONG}


def test_importing_again_leaves_a_correction_on_the_page_alone(store, desks, tasks_of, labelled):
    path = labelled(tasks_of("annotator-1"), annotation(SAYS_RIGHT))
    import_labels(store, [path])
    task = desks[0].last_standing().task
    desks[0].withdraw(task)
    desks[0].record(task, UNUSABLE)
    assert import_labels(store, [path]).counts == {"known": 1}
    assert store.labels(task) == {"annotator-1": UNUSABLE}


def test_labels_arrive_after_a_rebuild_and_skipped_tasks_give_none(store, tasks_of, labelled):
    skipped = annotation({}, was_cancelled=True)
    path = labelled(tasks_of("annotator-1"), skipped, annotation(SAYS_RIGHT))
    store.set_queue([])
    assert import_labels(store, [path]).counts == {"new": 1}


def test_many_annotators_get_two_to_a_row_and_keep_their_share(store, tasks_of, labelled):
    store.set_queue(sample_rows(40))
    names = [store.people.add(f"annotator-{n}", Role.ANNOTATOR).name for n in range(1, 5)]
    shares = {name: tasks_of(name) for name in names}
    handed_out = Counter(task["data"]["task_id"] for tasks in shares.values() for task in tasks)
    assert list(handed_out.values()) == [2] * 40

    import_labels(store, [labelled(shares[names[0]], *[annotation(SAYS_RIGHT)] * 40)])
    assert {name: tasks_of(name) for name in names} == shares | {names[0]: []}


@pytest.mark.parametrize(
    ("data", "second", "message"),
    [
        ({}, annotation({"verdict": "Right"}), "no answer type"),
        ({}, annotation({"type": AnswerType.NUMERIC}), "verdict must be one of"),
        ({}, annotation({"verdict": "Right", "type": "E"}), "'E' is not a valid"),
        ({}, annotation(SAYS_RIGHT, completed_by=2), "project of their own"),
        ({"person": "annotator-2"}, annotation(SAYS_RIGHT), "project of their own"),
        ({"person": "zoe"}, annotation(SAYS_RIGHT), "'zoe', who is not in this workspace"),
        ({"task_id": "other"}, annotation(SAYS_RIGHT), "never queued"),
    ],
)
def test_a_bad_task_is_named_and_nothing_is_imported(
    store, tasks_of, labelled, data, second, message
):
    tasks = tasks_of("annotator-1")
    tasks[1]["data"] |= data
    path = labelled(tasks, annotation(SAYS_RIGHT), second)
    with pytest.raises(DataError, match=f"{path.name}, task 42: .*{message}"):
        import_labels(store, [path])
    assert store.progress().unlabelled == 3


@pytest.mark.parametrize(
    "content", [b"id,verdict\n1,Right", b'[{"id": 1, "verdict": "Right"}]', b"[]", b"\xff", b"{}"]
)
def test_another_kind_of_file_is_told_how_to_export(store, tmp_path, content):
    (tmp_path / "labels.json").write_bytes(content)
    with pytest.raises(DataError, match=r"labels\.json.*not JSON-MIN"):
        import_labels(store, [tmp_path / "labels.json"])
