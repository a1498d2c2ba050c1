import msgspec
import pytest
from support.labelling import RIGHT, UNUSABLE, WRONG

from verifybench.annotate.agreement import agreement_of
from verifybench.annotate.labels import Label, Stage, apply_settled, settle, stage_of, task_id
from verifybench.core.answer_types import AnswerSubtype, AnswerType
from verifybench.core.row import Row

INTEGER = Label(True, AnswerType.NUMERIC, AnswerSubtype.INTEGER)
FLOAT = Label(True, AnswerType.NUMERIC, AnswerSubtype.FLOAT)
CHOICE = Label(True, AnswerType.CHOICE, AnswerSubtype.SINGLE_CHOICE)
ROW = Row(question="Half of 1?", reference="0.5", completion="1/2")


def test_task_ids_never_change():
    assert task_id(ROW) == "cc2c9c47b88ff97f9f6089760df3bed0"


def test_a_task_id_follows_the_three_texts_only():
    same = [{"label": False}, {"source": "other"}, {"completion_id": "7"}, {"reference": ("0.5",)}]
    other = [{"question": ""}, {"reference": "0.50"}, {"completion": "1/2 "}]
    for change in same + other:
        changed = msgspec.structs.replace(ROW, **change)
        assert (task_id(changed) == task_id(ROW)) == (change in same)


@pytest.mark.parametrize(
    "fields",
    [(True,), (None, AnswerType.STRING), (False, AnswerType.STRING, AnswerSubtype.INTEGER)],
)
def test_a_label_that_contradicts_itself_is_refused(fields):
    with pytest.raises(ValueError, match="type"):
        Label(*fields)


@pytest.mark.parametrize(
    ("labels", "stage"),
    [
        ([RIGHT, RIGHT], Stage.AGREED),
        ([INTEGER, FLOAT], Stage.AGREED),
        ([UNUSABLE, UNUSABLE], Stage.AGREED),
        ([RIGHT, WRONG], Stage.DISPUTED),
        ([RIGHT, CHOICE], Stage.DISPUTED),
        ([WRONG, UNUSABLE], Stage.DISPUTED),
    ],
)
def test_correctness_and_type_must_both_agree(labels, stage):
    assert stage_of(labels) is stage


@pytest.mark.parametrize(
    ("labels", "subtype"),
    [
        ([INTEGER, RIGHT], AnswerSubtype.INTEGER),
        ([INTEGER, FLOAT], ""),
        ([INTEGER, WRONG, FLOAT], AnswerSubtype.FLOAT),
        ([INTEGER, CHOICE, RIGHT], AnswerSubtype.INTEGER),
        ([INTEGER, WRONG, UNUSABLE], ""),
    ],
)
def test_the_settled_subtype(labels, subtype):
    assert settle(dict(zip("abc", labels, strict=False))).answer_subtype == subtype


def test_peoples_label_replaces_the_pre_label():
    guessed = msgspec.structs.replace(
        ROW, label=True, model_labelled=True, answer_subtype=AnswerSubtype.FLOAT.value
    )
    row = apply_settled(guessed, settle({"ben": RIGHT, "ana": WRONG, "abe": WRONG}))
    assert (row.label, row.model_labelled) == (False, False)
    assert (row.answer_type, row.answer_subtype) == (AnswerType.NUMERIC, AnswerSubtype.FLOAT)
    assert row.extra == {"annotator": ["ana", "ben", "abe"]}

    string = Label(True, AnswerType.STRING)
    assert apply_settled(guessed, settle({"a": string, "b": string})).answer_subtype == ""
    assert apply_settled(guessed, settle({"a": UNUSABLE, "b": UNUSABLE})).label is None


def table(one, other, both_right, first_only, second_only, both_wrong):
    return (
        [{one: RIGHT, other: RIGHT}] * both_right
        + [{one: RIGHT, other: WRONG}] * first_only
        + [{other: RIGHT, one: WRONG}] * second_only
        + [{one: WRONG, other: WRONG}] * both_wrong
    )


def test_kappa_of_two_people_whoever_labelled_first():
    agreement = agreement_of([*table("a", "b", 20, 5, 10, 15), {"a": RIGHT, "b": UNUSABLE}])
    assert (agreement.rows, agreement.same_correctness) == (50, 0.7)
    # By chance: 0.5 * 0.6 + 0.5 * 0.4.
    assert agreement.correctness_kappa == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert (agreement.same_type, agreement.type_kappa) == (1, None)


def test_pairs_with_different_habits_gain_no_kappa_from_pooling():
    by_chance = table("a", "b", 81, 9, 9, 1) + table("c", "d", 1, 9, 9, 81)
    assert agreement_of(by_chance).correctness_kappa == 0


def test_kappa_on_types_and_on_nothing():
    rows = [{"a": one, "b": other} for one, other in [(RIGHT, WRONG), (CHOICE, CHOICE)]]
    assert agreement_of(rows).type_kappa == 1
    assert msgspec.structs.astuple(agreement_of([])) == (0, None, None, None, None)
