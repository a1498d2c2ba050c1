"""Compare picks from a closed set: lettered options, numbered statements and finite states."""

from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.outcomes import agree, differ
from verifybench.rules.extract.numerals import numbers_in
from verifybench.rules.extract.states import state_of
from verifybench.rules.question import Question


def compare_choices(expected: str, given: str, question: Question) -> Comparison:
    wanted, picked = expected.split(", "), given.split(", ")
    if _one_group_a_question(wanted, question):
        if list(map(sorted, wanted)) == list(map(sorted, picked)):
            return agree("the same options for each sub-question")
        return differ("other options for a sub-question")
    letters, others = "".join(wanted), "".join(picked)
    if len(letters) > 1 and sorted(letters) != list(letters) and question.asks_order:
        return agree("the same order") if letters == others else differ("another order")
    if set(letters) == set(others):
        return agree("the same option" if len(letters) == 1 else "the same options")
    return differ("another option" if len(letters + others) == 2 else "another set of options")


def _one_group_a_question(groups: list[str], question: Question) -> bool:
    if len(groups) == 1:
        return False
    letters = "".join(groups)
    return len(letters) > len(set(groups)) or len(question.option_lists) == len(groups)


def compare_numerals(expected: str, given: str, question: Question) -> Comparison:
    wanted, picked = numbers_in(expected), numbers_in(given)
    ordered = wanted != sorted(wanted) and question.asks_order
    if wanted == picked or (not ordered and set(wanted) == set(picked)):
        return agree("the same numbered statements")
    return differ("other numbered statements")


def compare_states(expected: str, given: str, question: Question) -> Comparison:
    wanted, said = state_of(expected), state_of(given)
    if wanted is said and wanted:
        return agree(f"both mean {wanted.value}")
    return differ("another state")
