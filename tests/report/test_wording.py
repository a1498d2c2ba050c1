import pytest

from verifybench.core.answer_types import AnswerSubtype
from verifybench.report.wording import TYPE_NAMES, percent


@pytest.mark.parametrize(
    ("rate", "shown"),
    [
        (0, "0.0"),
        (1, "100.0"),
        (0.5, "50.0"),
        (0.9994, "99.9"),
        (0.9996, "99.96"),
        (0.999999, "99.9999"),
        (1 / 3382, "0.03"),
        (1 - 1e-16, "100.0"),
    ],
)
def test_a_percentage_is_none_or_all_only_when_it_is(rate, shown):
    assert percent(rate) == shown


def test_subtypes_are_shown_well_spelled():
    assert TYPE_NAMES[AnswerSubtype.MULTIPLE_CHOICE] == "C2 Multiple choice"
    assert TYPE_NAMES[AnswerSubtype.NON_DECIMAL] == "A7 Non-decimal"
