"""Find the values in a sentence, and score how much each looks like its answer."""

import re
from dataclasses import dataclass

from verifybench.rules import words
from verifybench.rules.extract import stance
from verifybench.rules.extract.spans import Span, maths_spans
from verifybench.rules.question import NUMBER, Question

_PRESENTS = re.compile(
    r"""(?: \b(?: is | are | was | were | be | been | equals? | equal\ to | gets? | gives? | obtain
                | yields? | becomes | total\ of | (?:left|up)\ with | given\ by | we\ (?:have|find)
                | (?:simplifies|evaluates|comes|amounts|reduces|converges|tends)\ to
                | approaches | (?:lands|ends)\ (?:on|in|at|with) )
          | [:：=为是] | (?<=value), )
        (?: \ (?: about | approximately | roughly | around | exactly | only | just | indeed | then
                | therefore | thus | now | simply | still | actually | probably | a | the
                | Rs\.? ) )*+
        [\s*"“]*+ \Z""",
    re.VERBOSE,
)
_PREPOSITION = re.compile(
    r"\b(?:for|at|after|in|of|than|with|by|from|[Ss]tep|[Pp]art|base|all|every|per|over|on)"
    r"(?: the(?: [a-z]+)?| all| any)? \Z"
)
_PARTICIPLE = re.compile(r"\d\S*(?: \w+)?, [a-z]+ing \Z")
_CONDITION = re.compile(r"\b(?:when(?:ever)?|if|where|at|for|as|such that|that satisf\w+|with)\b")
_CHANGED_BY = re.compile(
    r"""\b(?: (?:more|less|greater|fewer|larger|smaller|bigger)\ than | between | close\ to | twice
            | (?:half|root|square|cube|reciprocal|opposite|inverse|negative|multiple|factor)\ of
            | double | triple | negative | minus | plus | divided\ by | above | below
            | (?:\A|is\ ) (?:up\ to|over|under) | rang(?:es|ing)\ from (?:\ \S+\ to)? ) \ \Z""",
    re.VERBOSE,
)
_CHANGED_AFTER = re.compile(
    r" (?:squared|cubed|factorial|plus|minus|(?:divided|multiplied) by|times(?= \d)|to the power"
    r"|and a half)\b"
)
_OPERAND = re.compile(
    r"""(?: [ /]? (?! (?:when|if|at|for|and|so|where|with|then|is)\b ) [A-Za-z-]++ ){0,4}
        (?: \ ?[=+*×÷] | \ [-x/]\ (?!=) ) (?!\*)""",
    re.VERBOSE,
)
_LIST_GAP = re.compile(
    r"""(?P<unit> (?:\ ?[A-Za-z]++){0,3}? ) \ ?
        (?: \n | [,;，、] (?:\ and|\ as\ well\ as)? | \band | 和 | 或
          | (?<=feet\ ) | (?<=hours\ ) | (?<=hour\ )
          | (?: [,;]\ | \( )? \b(?: or | maybe )
            (?: \ (?:maybe|perhaps|possibly|also|else|it|is|could|might|be) )*+ ) \s*+""",
    re.VERBOSE,
)
_SCENE = re.compile(r"(?:Out of|Of the|Over|After|With|At|In|For) (?!.* or )")
_CLAUSE_BREAK = re.compile(r"; | and | but ")
_ASKS_YEAR = re.compile(r"(?i)\b(?:when|year|date)\b")
_IN_A_YEAR = re.compile(r"[Ii]n [12]\d{3}")
_CONTEXT = 60


@dataclass(slots=True)
class Candidate:
    """A value in a sentence, or several that commas, "and" or "or" join into a list."""

    sentence: str
    spans: list[Span]
    score: float = 0
    stated: bool = False
    """Whether a verb or a sign presents it as something's value."""

    @property
    def before(self) -> str:
        start = self.spans[0].start
        return self.sentence[max(0, start - _CONTEXT) : start]

    @property
    def after(self) -> str:
        end = self.spans[-1].end
        return self.sentence[end : end + _CONTEXT]


def candidates_in(sentence: str, announced: bool, question: Question) -> list[Candidate]:
    """In reading order, less those that the sentence denies or only builds on."""
    candidates: list[Candidate] = []
    lists = _lists(sentence)
    for candidate, nearness in zip(lists, _nearness(lists, question), strict=True):
        before = candidate.before
        is_changed = _CHANGED_BY.search(before) or _CHANGED_AFTER.match(candidate.after)
        if is_changed or stance.is_denied(before, candidate.after):
            continue
        _score(candidate, question)
        candidate.score += nearness
        if announced and not any(map(str.isalnum, before)):
            candidate.score += 5
        elif candidates and _is_condition(candidate, candidates[0]):
            candidate.score -= 5
        if candidate.score > 0 or NUMBER.search(candidate.spans[0].text):
            candidates.append(candidate)
    return candidates


def count_new_values(sentence: str, question: Question) -> int:
    """How many values, or lists of them, hold a number that the question does not."""
    if len(NUMBER.findall(sentence)) < 2:
        return 1
    places = ((each.spans[0].start, each.spans[-1].end) for each in _lists(sentence))
    return sum(not question.has_numbers(NUMBER.findall(sentence, *place)) for place in places)


def _nearness(candidates: list[Candidate], question: Question) -> list[int]:
    """Of values in clauses of their own, favour the one whose subject the question asks about."""
    if len(candidates) < 2 or "=" in candidates[-1].spans[-1].text:
        return [0] * len(candidates)
    asked = question.asked_outline
    shared: list[int] = []
    start = 0
    for candidate in candidates:
        *earlier, lead = _CLAUSE_BREAK.split(candidate.sentence[start : candidate.spans[0].start])
        if shared and not earlier:
            return [0] * len(candidates)
        clause = f"{lead} {_CLAUSE_BREAK.split(candidate.after)[0]}"
        shared.append(len(asked & words.outline(clause)))
        start = candidate.spans[-1].end
    return [2 * (count == max(shared) > 0) for count in shared]


def _score(candidate: Candidate, question: Question) -> None:
    before, after, first = candidate.before, candidate.after, candidate.spans[0].text
    numbers = [number for span in candidate.spans for number in NUMBER.findall(span.text)]
    if "=" in first or not numbers:
        is_new = first not in question.text
    else:
        is_new = not question.has_numbers(numbers)
    candidate.stated = "=" in first or bool(_PRESENTS.search(before))
    if after.startswith(" is ") and not before and first in question.asking:
        # One of the two that the question offers: "Which is greater, p or 2?"
        candidate.score = 3 if " or " in question.asking else -2
        return
    candidate.score = (
        3 * before.endswith("**")
        + 2 * candidate.stated
        + 1.5 * is_new
        - 6 * bool(_OPERAND.match(after))
        - 2 * bool(_PREPOSITION.search(before) or _PARTICIPLE.search(before))
        - 2 * bool(_IN_A_YEAR.fullmatch(before[-3:] + first) and not question.says(_ASKS_YEAR))
        - 2 * after.startswith(("-", " is "))
        - 1 * (not numbers)
        - 1 * (len(first) == 1 and not numbers)
    )


def _is_condition(candidate: Candidate, first: Candidate) -> bool:
    """Whether it only says when an earlier value holds, as in "is 5 when x = 2"."""
    between = candidate.sentence[first.spans[-1].end : candidate.spans[0].start][-_CONTEXT:]
    return first.stated and bool(_CONDITION.search(between)) and not _PRESENTS.search(between)


def _lists(sentence: str) -> list[Candidate]:
    lists: list[Candidate] = []
    for span in maths_spans(sentence):
        gap = sentence[lists[-1].spans[-1].end : span.start].replace("*", "") if lists else ""
        link = _LIST_GAP.fullmatch(gap) if len(gap) < _CONTEXT else None
        sets_scene = link and link["unit"] and len(lists) == 1 and _SCENE.match(sentence)
        if link and not sets_scene and words.FUNCTION_WORDS.isdisjoint(link["unit"].split()):
            lists[-1].spans.append(span)
        else:
            lists.append(Candidate(sentence, [span]))
    return lists
