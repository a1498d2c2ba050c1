"""Find the sentences that may hold the answer where nothing marks it, and rank them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verifybench.rules import words
from verifybench.rules.extract import roles, stance
from verifybench.rules.extract.sentences import CONCLUSION_LEAD, first_sentence, sentences
from verifybench.rules.extract.statement import Statement
from verifybench.rules.question import Question

OPENING = 600
CLOSING = 1_000
"""How many characters are read at each end of a reply with no marked answer."""
_LONG_WORK = 2_000
_MOST_SENTENCES = 6
_MOST_TRIED = 3
_PASSAGE = 3
_CLEAR_SCORE = 3
_SHORT_SENTENCE = 8
_SINGLED_OUT = 8

_FLAT_ENDING = re.compile(r" is (?:\*\*|\$|\\\( ?)?(-?\d[\d,./]*?|[A-Z]\w*)(?:\*\*|\$| ?\\\))?\.\Z")
_RESULT = re.compile(
    r"[\d=\\①-⑨π√∞]"
    r"|here (?:is|are) (?:only |exactly )?(?:one|two|three|four|five|six|seven|eight|nine)\b"
)
_EQUALS = re.compile("=| equals ")
_RELATION = re.compile(r"=| [<>≤≥] ")
_BOLD = re.compile(r"(?<![^\s(])\*\*[^*\s][^*]*+(?<!:)\*\*(?!:)")
"""Of a value or a claim, and not of a heading such as "**Note:**"."""
_ALONE = re.compile(r"\*\*[^*:]++\*\*\.?|-?\d[\d,./ ]*+(?<!\.)")
_ENDS_ON_LETTERS = re.compile(r"\AThe .{0,80} are [A-J](?:, [A-J])*+,? and [A-J]\.?\Z")
_PRONOUN = re.compile(r"(?:It|He|She|They|His|Her) (?!is \S+\Z)")
_YES_OR_NO = re.compile(r"(?i)\b(?:yes|no|is \W*(?:true|false))(?:[.,*!]|\Z)")


def unmarked(text: str, question: Question) -> Iterator[Statement]:
    """The opening and closing sentences that claim something, likeliest answer first."""
    if result := _closing_result(text, question):
        yield result
    is_long = len(text) > CLOSING
    read = sentences(text[:OPENING] if is_long else text)
    if not read:
        return
    opening = read[0]
    is_cut_off = roles.is_cut_off(text)
    if is_long and not is_cut_off:
        read = [opening, *sentences(text[-CLOSING:])[1:]]
    del read[1:-_MOST_SENTENCES]
    if is_cut_off or roles.leaves_open(read[-1]):
        if len(read) > 1 and roles.is_direct(opening) and roles.is_claim(opening, question):
            yield Statement(opening, marked=False, binding=False, certain=False)
        return
    claims = _with_rivals([sentence for sentence in read if roles.is_claim(sentence, question)])
    calculates = bool(_RELATION.search(text[-CLOSING:])) or text[-CLOSING:].count("$") > 5
    if not calculates and not any(map(roles.concludes, claims)):
        claims = _with_sequels(claims, question.asked_outline)
    if len(claims) == 1:
        is_all = len(read) == 1 and roles.is_bare(opening)
        yield Statement(claims[0], is_all or bool(roles.LABEL_LED.match(claims[0])), binding=False)
    elif claims:
        yield from _ranked(claims, claims[0].startswith(opening), calculates, question)


def _closing_result(text: str, question: Question) -> Statement | None:
    """A last line that is plainly the work's conclusion: no ranking would pass it over."""
    before, _, line = text[-OPENING:].rpartition("\n")
    is_long = len(text) > _LONG_WORK
    if not (is_long or "=" in before) or not before or not roles.concludes(line):
        return None
    is_one = line.endswith(".") and first_sentence(line) == line
    if not is_one or roles.OPENS_WITH_STATE.match(text):
        return None
    if (is_long or _gives_result(line)) and roles.is_claim(line, question):
        return Statement(line, marked=False, binding=bool(roles.GIVES_UP.search(line)))
    return None


def new_conclusion(text: str, question: Question) -> Statement | None:
    """A closing "So the thing asked for is 5", which outranks an answer marked before it."""
    ending = _FLAT_ENDING.search(text[-40:])
    if ending is None:
        return None
    sentence = "".join(sentences(text[-300:])[-1:])
    if roles.concludes(sentence) and _restated(sentence, question.asked_outline) >= 0.5:
        return Statement(ending[1], binding=False, certain=False)
    return None


def _with_rivals(claims: list[str]) -> list[str]:
    """Join a run of bare candidates, or a claim and its rival, so that none is read alone."""
    joined = claims[:1]
    for previous, claim in pairwise(claims):
        if rival := stance.RIVAL_AFTER.match(claim):
            rest = f" or {claim[rival.end() :].strip()}"
        elif _is_parallel(previous, claim):
            rest = f"\n{claim}" if roles.is_bare(claim) else f" or {claim.rpartition(' ')[2]}"
        else:
            joined.append(claim)
            continue
        joined[-1] = joined[-1].rstrip(".") + rest
    return joined


def _is_parallel(first: str, second: str) -> bool:
    """Whether two sentences differ only in the candidate that each names."""
    one, other = first.split(), second.split()
    if len(one) != len(other) or first == second or "=" in first:
        return False
    alike = one[:-1] == other[:-1] or (roles.is_bare(first) and roles.is_bare(second))
    return alike and not roles.concludes(second) and not stance.CORRECTION.search(second)


def _with_sequels(claims: list[str], asked: set[str]) -> list[str]:
    """In an explanation, "It lies in Peru" goes on with the sentence before it."""
    joined = claims[:1]
    for previous, claim in pairwise(claims):
        goes_on = _PRONOUN.match(claim) and not stance.CORRECTION.search(claim)
        is_complete = previous.count(" ") < _SHORT_SENTENCE and _restated(previous, asked) == 1
        if not goes_on or is_complete or roles.is_direct(previous):
            joined.append(claim)
        elif joined[-1] == previous:
            joined[-1] += " " + claim
    return joined


def _ranked(
    claims: list[str], has_opening: bool, calculates: bool, question: Question
) -> Iterator[Statement]:
    # One labelled sentence is a pick; several are a walk through the options.
    one_label = sum(bool(roles.LABEL_LED.match(claim)) for claim in claims) == 1
    retractions = [index for index, claim in enumerate(claims) if stance.RETRACTION.search(claim)]
    if retractions and retractions[-1]:
        claims, has_opening = claims[retractions[-1] :], False
    scores = _scores(claims, has_opening, calculates, question)
    is_singled_out = _is_singled_out(claims, one_label)
    scores[-1] += _SINGLED_OUT * is_singled_out
    ranking = sorted(range(len(claims)), key=lambda index: (scores[index], index), reverse=True)
    passage = tuple(claims[index] for index in ranking[:_PASSAGE])
    for index in ranking[:_MOST_TRIED]:
        claim = claims[index].removeprefix(CONCLUSION_LEAD + " ")
        stands_alone = (roles.is_bare(claim) and claim != claims[index]) or bool(
            _ALONE.fullmatch(claim)
        )
        yield Statement(
            claim,
            marked=stands_alone or (one_label and bool(roles.LABEL_LED.match(claim))),
            binding=bool(roles.GIVES_UP.search(claim)),
            certain=index == ranking[0] and scores[index] >= _CLEAR_SCORE,
            passage=() if is_singled_out or roles.ANNOUNCEMENT.search(claim) else passage,
        )


def _is_singled_out(claims: list[str], one_label: bool) -> bool:
    """Whether the last sentence alone has bold type, or gives options' labels or a bare value."""
    *earlier, last = claims
    if roles.ASIDE.match(last) and not last.startswith("Because"):
        return False
    is_bold = _BOLD.search(last) and not any(map(_BOLD.search, earlier))
    is_label = (one_label and roles.LABEL_LED.match(last)) or _ENDS_ON_LETTERS.search(last)
    return bool(is_bold or is_label or _ALONE.fullmatch(last))


def _scores(
    claims: list[str], has_opening: bool, calculates: bool, question: Question
) -> list[float]:
    """How much each sentence looks like the answer, by its wording and its place."""
    asked = question.asked_outline
    places = [1.5 - 0.5 * distance for distance in reversed(range(len(claims)))]
    conclusions = [index for index, claim in enumerate(claims) if roles.concludes(claim)]
    since_conclusion = reversed(range(max(conclusions, default=0), len(claims)))
    results = [index for index in since_conclusion if calculates and _gives_result(claims[index])]
    restated = [_restated(claim, asked) for claim in claims]
    if results:
        # After the conclusion, only more arithmetic or a closer answer takes its place.
        is_concluded = results[-1] in conclusions
        result = next(
            index
            for index in results
            if not is_concluded
            or _EQUALS.search(claims[index])
            or restated[index] >= restated[results[-1]]
        )
        places[result] += 5  # A calculation runs on to its answer.
    elif conclusions:
        places[conclusions[-1]] += 1
    if has_opening and roles.is_direct(claims[0]):
        only_verdict = roles.OPENS_WITH_STATE.match(claims[0]) and not any(
            map(_YES_OR_NO.search, claims[1:])
        )
        places[0] = 10 if only_verdict or not conclusions else 3
    elif has_opening and not (calculates or conclusions):
        # A reply that works nothing out tends to answer first and explain afterwards.
        places[0] = 3.5 if restated[0] else 0.5
    return [
        places[index]
        + 2.5 * restated[index]
        + 2 * (index in conclusions)
        + 5 * (index == len(claims) - 1 and roles.is_answer_field(claim, asked))
        + (5 if index == len(claims) - 1 else 2) * _settles(claim)
        + 1 * ("**" in claim)
        - 2 * bool(roles.ASIDE.match(claim))
        - 4 * ("=" not in claim and stance.supposes(claim))
        for index, claim in enumerate(claims)
    ]


def _settles(sentence: str) -> bool:
    return bool(roles.ANNOUNCEMENT.search(sentence) or roles.GIVES_UP.search(sentence))


def _gives_result(sentence: str) -> bool:
    has_result = _RESULT.search(sentence[-80:]) or roles.GIVES_UP.search(sentence)
    is_supposed = "=" not in sentence and stance.supposes(sentence)
    return bool(has_result) and not (is_supposed or roles.ASIDE.match(sentence))


def _restated(sentence: str, asked: set[str]) -> float:
    """How much of the question a sentence repeats on its way to saying something new."""
    said = words.outline(sentence[:400])
    return len(asked & said) / (len(asked) or 1) if said - asked else 0
