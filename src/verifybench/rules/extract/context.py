"""Whether the words before and after a mark stand by it."""

import re

from msgspec.structs import replace

from verifybench.core.reason import Reason
from verifybench.rules.extract import boxes
from verifybench.rules.extract.found import (
    Found,
    Mark,
    Marked,
    NoAnswer,
    Place,
    Span,
    Unmarked,
)
from verifybench.rules.extract.statement import (
    closing_statement,
    is_cut_off,
)
from verifybench.rules.text import stance
from verifybench.rules.text.markup import plain

CONTEXT = 200
_LONGEST_SEQUEL = 1_500
HEDGED = NoAnswer("offers more than one candidate", reason=Reason.HEDGED)
_CHANGES_ITS_MIND = "the reply changes its mind"
BESIDE = "another value stands beside it"
_OPENING_SIGNS = "$\\([*` \n"
_PLAIN_LEADS = (" is", " are", ":", ".", "=")
_OPENERS = r"(?>(?:[\s$*:\"'“`]|\\[(\[])*)"
_CLOSERS = r"(?>(?:[\s$*\"'”`]|\\[)\]])*)"
_SMALL_WORDS = r"(?>(?: (?:be|equal|to|exactly|the|answer|option|choice))*)"
_DENIED_OR_RIVAL = re.compile(
    rf"(?:(?P<denied>{stance.NOT}{_SMALL_WORDS}|≠|\\neq?|!=|不是|不等于|不选)"
    rf"|(?P<rival>{stance.OR}(?: maybe| perhaps)?|also be)"
    rf"|(?P<altered>(?:than|least|most|twice|half of|minus|negative|up to)"
    rf"|(?<=\S)[\^_/+]|[<>≤≥]|\\(?:[lg]eq?|times|cdot|sqrt\{{?|frac\{{?)|(?<=[\w$(=])\s?-|(?<!-)-\Z"
    r"|\d(?=\\|\Z)))"
    rf"{_OPENERS}\Z"
)
_RIVAL_AFTER = re.compile(
    rf"{_CLOSERS}[,;.(—\s]*+(?>(?:\\q?quad|\\text\{{|\s)*)(?:(?:but|though|however),? )?"
    rf"(?:{stance.OR}(?!,? (?:equivalent|in |as |simply|more \w+ly|about|approx|rough|if you))"
    rf"|(?:it|that|the answer) {stance.COULD_BE}|(?:maybe|perhaps|possibly) \S++\s*+\Z)"
)
_GOES_ON = re.compile(
    r" ?(?:[-+*/^!×·]\s?[\w({\\]|\.?\d|!\$|\\(?:times|cdot|sqrt|frac|pi|pm)(?![a-z]))"
)
_LONE_VALUE = re.compile(r"\W*+(?:\d[\d.,/]*+|[A-J])\W*+")
_SENTENCE_START = re.compile(r"(?s).*(?:[.!?] |<[a-z_|/]{3,}+>|\n(?=[a-z*#]))")


def sequel_of(place: Place, text: str) -> str:
    if len(text) - place.end <= 2 * _LONGEST_SEQUEL:
        return text[place.end :]
    return f"{text[place.end : place.end + _LONGEST_SEQUEL]}\n{text[-_LONGEST_SEQUEL:]}"


def wording_of(place: Place, text: str) -> str:
    """What announces an answer, in lower case."""
    inside = text.find(place.text, place.start)
    is_final = "final" in text[max(0, place.start - len("final ")) : place.start].lower()
    return text[place.start : inside].lower().strip(" *\n") + " (final)" * is_final


def in_light_of_lead(found: Found, before: str, place: Place, text: str) -> Found | Place:
    lead = "" if place.mark is Mark.CUE and before.endswith("\n") else stance.lowered(before)
    if start := _SENTENCE_START.match(lead):
        lead = lead[start.end() :]
    lead = lead.rpartition(" but ")[2]
    claim = lead + wording_of(place, text) if place.mark is Mark.CUE else lead
    if stance.disowns(claim):
        return place
    if place.mark is Mark.CUE:
        return HEDGED if lead.endswith(("possible ", "candidate ")) else found
    if not lead or (
        lead.rstrip(_OPENING_SIGNS).endswith(_PLAIN_LEADS)
        and "not" not in lead[-12:]
        and "!=" not in lead[-12:]
    ):
        return found
    if (beside := _DENIED_OR_RIVAL.search(lead[-40:])) is None or not isinstance(found, Marked):
        return found
    if beside["denied"]:
        return place
    return HEDGED if beside["rival"] else replace(found, doubt="what stands before it changes it")


def in_light_of_sequel(found: Marked, sequel: str, place: Place, text: str) -> Found | Place:
    lowered = stance.lowered(sequel)
    if stance.DISMISSAL.match(lowered):
        return place
    if _RIVAL_AFTER.match(lowered):
        return replace(HEDGED, certain=False)
    if retraction := stance.RETRACTION.search(lowered):
        rest = sequel[retraction.start() :]
        is_replaced = (
            (" is " in rest or " to " in rest) and "wrong" not in rest[-12:] and len(rest) < CONTEXT
        )
        if is_replaced or "wrong" in rest[:40]:
            return Unmarked(Span(rest), _CHANGES_ITS_MIND)
        return replace(found, doubt="the reply has second thoughts after it")
    if is_cut_off(sequel):
        return replace(found, doubt="the reply is cut off while still working")
    if stance.SECOND_THOUGHT.search(lowered):
        return replace(found, doubt="the reply has second thoughts after it")
    if (
        place.mark is Mark.CUE
        and _LONE_VALUE.fullmatch(sequel)
        and plain(sequel) != plain(place.text)
    ):
        return replace(found, doubt=BESIDE)
    if place.mark is not Mark.BOX:
        return (
            Unmarked(Span(sequel), _CHANGES_ITS_MIND)
            if _concludes_otherwise(sequel, place)
            else found
        )
    if _GOES_ON.match(sequel) or boxes.has_stray_brace(text, place):
        found = replace(found, doubt="the value goes on outside its box")
    after = sequel[:60].partition("\n")[0]
    return replace(found, span=replace(found.span, after=after))


def _concludes_otherwise(sequel: str, place: Place) -> bool:
    """Whether the work goes on after an announced number, and ends on a conclusion without it."""
    if place.mark is not Mark.CUE or len(sequel) < CONTEXT:
        return False
    number = plain(place.text)
    closing = closing_statement(sequel.strip()) if number.isdigit() else None
    return bool(
        closing and any(map(str.isdigit, closing)) and number not in closing.replace(",", "")
    )
