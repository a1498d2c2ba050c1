"""The kinds of answer, each with its way of being read and of being compared."""

from collections.abc import Callable
from dataclasses import dataclass

from verifybench.rules.compare.choices import compare_choices, compare_numerals, compare_states
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.dates import compare_dates
from verifybench.rules.compare.lists import compare_pairs
from verifybench.rules.compare.values import compare_phrases, compare_values
from verifybench.rules.extract.choices import read_choice
from verifybench.rules.extract.find import Reader
from verifybench.rules.extract.numerals import read_numerals
from verifybench.rules.extract.phrases import read_claim, read_date, read_passage, read_phrase
from verifybench.rules.extract.states import read_state
from verifybench.rules.extract.values import read_value, read_values
from verifybench.rules.question import Question


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    name: str
    read: Reader
    compare: Callable[[str, str, Question], Comparison]
    is_mathematical: bool = False


CHOICE = Kind("option", read_choice, compare_choices)
NUMERALS = Kind("numbered statement", read_numerals, compare_numerals)
STATE = Kind("yes or no", read_state, compare_states)
VALUE = Kind("value", read_value, compare_values, is_mathematical=True)
VALUES = Kind("value", read_values, compare_values, is_mathematical=True)
TEXT = Kind("phrase", read_phrase, compare_phrases)
DATE = Kind("date or time", read_date, compare_dates)
PAIRS = Kind("list of pairs", read_passage, compare_pairs)
CLAIM = Kind("claim", read_claim, compare_phrases)
