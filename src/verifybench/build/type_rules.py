"""A question's answer type, told from its reference with no model."""

from verifybench.core.answer_types import AnswerSubtype
from verifybench.core.case import Reference, alternatives
from verifybench.rules import read_options, read_reference
from verifybench.rules.compare.maths import maths_subtype


def subtype_of(question: str, reference: Reference) -> AnswerSubtype | None:
    """None where no answer can be read from the reference."""
    answer = read_reference(alternatives(reference)[0], question)
    if answer is None:
        return None
    if answer in read_options(question):
        return AnswerSubtype.SINGLE_CHOICE
    return maths_subtype(answer) or AnswerSubtype.SPECIFIC
