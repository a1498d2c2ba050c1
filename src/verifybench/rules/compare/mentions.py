"""Decide whether a reply puts forward a name or a short phrase as its answer."""

import re
from dataclasses import replace

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.names import Reply, find_name
from verifybench.rules.compare.objections import CLOSED_SETS, objection
from verifybench.rules.compare.outcomes import HEDGED, agree, differ
from verifybench.rules.question import Question

_INESSENTIAL = re.compile(r" ?\([^()]*\)|,? (?:FC|Inc|Ltd|plc|Corp(?:oration)?|Motor Company)\Z")
_PROPER = r"[A-Z]\w+(?: \w+){0,4} [A-Z]\w+"
_OTHER_NAME = re.compile(rf"(?<=\w) or ({_PROPER})\Z")
_OTHER_IN_BRACKETS = re.compile(
    r"[^()]++\((?:or |also |aka |accept |(?=The \w+ \w))([^()]++)\)([^()]*+)"
)
_FRAMING = frozenset(words.content("answer final summary conclusion likely"))
_LONGEST_GIVEN = 60
_LONGEST_SEARCHED = 2_000
_MOST_MENTIONS = 5
_SENTENCE_LENGTH = 8


def compare_mention(expected: str, given: str, question: Question) -> Comparison:
    name = _INESSENTIAL.sub("", expected).strip() or expected
    wanted = words.content(name) or [words.stem(word) for word in words.split(name)]
    reply = Reply(given)
    said = [root for root in reply.stems if words.is_content(root)]
    if (
        said
        and name[0].isupper()
        and len(name) > 1
        and not words.content(name)
        and name.split()[-1] not in given[1:]
    ):
        return differ("does not name it", certain=False)  # "The Who" is not "the band who".
    divides = "or" in reply.stems or ("/" in given and "/" not in name)
    if said and _run_together(wanted) == _run_together(said) and not divides:
        return agree("the same words")
    if " or " in name and " or " in given and {*said, wanted[-1]} == {*wanted}:
        return agree("the same alternatives", certain=False)
    places = find_name(name, wanted, reply, question)
    if not places:
        comparisons = (compare_mention(each, given, question) for each in _other_names(expected))
        if any(comparison.equal for comparison in comparisons):
            return agree("gives one of the reference's two names", certain=False)
    news = set(said).difference(question.asked_words, _FRAMING)
    if not places:
        return differ("does not name it", certain=_are_distinct(set(wanted), news, question))
    objections = [objection(place, wanted, reply, question) for place in places[-_MOST_MENTIONS:]]
    if HEDGED in objections:
        # "It is called a wake or a keen" may give two names for one thing.
        return replace(HEDGED, certain=len(reply.stems) < _SENTENCE_LENGTH)
    return objections[-1] or agree("names it", certain=bool(news) and news == set(wanted))


def lacks_given_word(expected: str, reply: str, question: Question, is_claim: bool) -> bool:
    """Whether the answer is made of the question's own words, and the reply lacks them.

    Such a word, like one of a closed set, has no synonym that a reply would use in its stead. A
    claim needs all of its words, and a name may do with one.
    """
    if len(expected) > _LONGEST_GIVEN or not words.content(expected):
        return False
    wanted = set(words.content(expected)) - words.NEGATORS
    is_closed = any(wanted <= group for group in CLOSED_SETS)
    if not (is_closed or words.may_hold(question.text, wanted)) or " or " in question.asking:
        return False
    said = [words.may_hold(reply[-_LONGEST_SEARCHED:], {root}) for root in wanted]
    return not (all(said) if is_claim else any(said))


def _other_names(expected: str) -> tuple[str, ...]:
    """Both names in "Mark Twain or Sam Clemens", or the second in "Plimsoll (or load) line"."""
    if other := _OTHER_NAME.search(expected):
        return expected[: other.start()], other[1]
    if other := _OTHER_IN_BRACKETS.fullmatch(expected):
        return (f"{other[1]} {other[2]}".strip(),)
    return ()


def _are_distinct(wanted: set[str], news: set[str], question: Question) -> bool:
    """Whether two names can't be one thing: a closed set, or the question, holds them both."""
    both = wanted | news
    if not 0 < len(news) <= len(wanted):
        return False
    return any(both <= group for group in CLOSED_SETS) or both <= question.words


def _run_together(stems: list[str]) -> str:
    """Spaces and hyphens between letters don't count; between digits they do."""
    return ("" if all(map(str.isalpha, stems)) else " ").join(stems)
