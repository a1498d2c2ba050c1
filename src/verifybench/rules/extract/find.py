"""Decide which mark or statement a text commits to."""

import re

from msgspec.structs import replace

from verifybench.core.policy import Require
from verifybench.core.reason import Reason
from verifybench.rules.extract import boxes, marks
from verifybench.rules.extract.context import (
    BESIDE,
    CONTEXT,
    HEDGED,
    in_light_of_lead,
    in_light_of_sequel,
    sequel_of,
    wording_of,
)
from verifybench.rules.extract.cues import last_cue
from verifybench.rules.extract.found import (
    WORDED,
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
    last_sentence,
    only_explains,
    opening_statement,
)
from verifybench.rules.text import stance
from verifybench.rules.text.markup import plain

_MOST_MARKS = 6
_SHORTEST_REMARK = 4
_PASSED_OVER = "a later mark is passed over"
_CUT_OFF = NoAnswer("it is cut off before its answer ends")

_CLOSING_SIGNS = "$.\\)]*` \n"
_SIGNS_IN_DATA = ("ox", "nswer")
_SIGNS_OF_A_MARK = (*_SIGNS_IN_DATA, "####", "\nA: ", "答案")
_BARE_VALUE_FIRST = re.compile(r"(?:[-\d./]++|[A-J])[,;]? ++\$?(?:\\boxed|Answer)")
_ONLY_AN_OPENER = re.compile(
    r"[.,:;]?|(?:Let(?:['’]s| us| me)|I(?: will|['’]ll)) "
    r"(?:solve|think|work|break|analy[sz]e|start|begin|figure|calculate|help|see)\b"
    r"[a-z ,-]{0,60}+[.:]?"
    r"|[A-Za-z ]{4,40}+:"
)
_POINTS_ON = re.compile(r"(?i)\b(?:the|this|below|here)\b|(?:\A|:)\Z")
_BETWEEN_LIKE_MARKS = re.compile(rf"(?>(?:[\s.,;*]|{stance.OR}|{stance.AND}|the|final|my)*)")


def extract(text: str, allowed: frozenset[Mark] = WORDED, require: Require | None = None) -> Found:
    if require in ("box", "tag"):
        return _required(text, allowed, Mark(require))
    limit, passed_over = len(text), None
    element = marks.closing_element(text) if Mark.TAG in allowed else None
    if element and _last_place(text, element.start, allowed - {Mark.FENCE}) is None:
        return _innermost(element, allowed)
    for _ in range(_MOST_MARKS):
        if (place := _last_place(text, limit, allowed)) is None:
            break
        if isinstance(found := _stood_by(place, text, allowed), Place):
            limit, passed_over = found.start, passed_over or found
        elif passed_over and isinstance(found, Marked):
            return replace(found, doubt=_PASSED_OVER)
        else:
            return found
    if require:
        return NoAnswer("no answer is marked")
    if passed_over:
        is_open = passed_over.mark is Mark.BOX and not passed_over.text
        return _CUT_OFF if is_open else Unmarked(Span(text), _PASSED_OVER)
    if _ONLY_AN_OPENER.fullmatch(text):
        return NoAnswer("it says nothing, or only that it is about to begin")
    return _stated(text)


def _stated(text: str) -> Found:
    """With no mark: a conclusion, or else an opening that is explained, or else a last sentence."""
    closing = closing_statement(text) or ""
    if (not closing or only_explains(closing, text)) and (opening := opening_statement(text)):
        place = Place(Mark.STATEMENT, 0, len(opening), opening)
        found = in_light_of_sequel(
            Marked(Span(opening, closing), Mark.STATEMENT), sequel_of(place, text), place, text
        )
        if isinstance(found, Marked) and not found.doubt:
            return found
    if closing:
        return Marked(Span(closing), Mark.STATEMENT)
    last = last_sentence(text)
    return Marked(Span(last), Mark.LAST_SENTENCE) if last else Unmarked(Span(text))


def _required(text: str, allowed: frozenset[Mark], mark: Mark) -> Found:
    found = extract(text, frozenset({mark}), "mark")
    if not isinstance(found, Marked):
        return NoAnswer(f"no answer stands in a {mark}")
    last = extract(text, allowed)
    if isinstance(last, Marked) and last.mark is mark:
        return last
    is_same = isinstance(last, Marked) and plain(last.span.text) == plain(found.span.text)
    return found if is_same else replace(found, doubt=f"another answer stands outside the {mark}")


def _last_place(text: str, limit: int, allowed: frozenset[Mark]) -> Place | None:
    """The mark that ends last. Each search covers only what the marks before it left."""
    has_boxes = Mark.BOX in allowed and text.rfind("ox", 0, limit) >= 0
    box = next(boxes.boxes_from_end(text, limit), None) if has_boxes else None
    if (
        box
        and box.text
        and limit - box.end < CONTEXT
        and not text[box.end : limit].strip(_CLOSING_SIGNS)
    ):
        return box
    last = marks.last_field(text, limit) if Mark.FIELD in allowed else None
    if Mark.TAG in allowed and (tag := marks.last_tag(text, limit)):
        is_later = last is None or tag.end > last.end
        last = tag if is_later else last
    if last and limit - last.end < _SHORTEST_REMARK + len("```"):
        return last
    if box and (last is None or box.end > last.end):
        last = box
    start = last.end if last else 0
    if last and limit - start < _SHORTEST_REMARK:
        return last
    if Mark.FENCE in allowed and (fence := marks.last_fence(text, limit)) and fence.start >= start:
        last, start = fence, fence.end
    if Mark.CUE not in allowed:
        return last
    return last_cue(text, start, limit, is_data=Mark.FENCE in allowed) or last


def _stood_by(place: Place, text: str, allowed: frozenset[Mark]) -> Found | Place:
    """What a mark comes to, or its place if the writer does not put it forward."""
    if not place.text or (place.mark is Mark.CUE and _settles_nothing(place, text)):
        return place
    parts: tuple[str, ...] = ()
    doubt = ""
    if place.mark is Mark.BOX:
        place, parts, is_unclear = boxes.with_neighbours(place, text)
        doubt = "other results are boxed beside it" if is_unclear else ""
    elif place.mark is Mark.FENCE and _follows_another_answer(place, text):
        doubt = "another answer is marked before it"
    elif place.mark is not Mark.FIELD and (hedge := _ends_a_run(place, text)):
        return hedge
    before = text[max(0, place.start - CONTEXT) : place.start]
    sequel = sequel_of(place, text)
    found: Found = Marked(Span(place.text, "", parts), place.mark, doubt)
    if place.mark in (Mark.TAG, Mark.FIELD):
        found = _innermost(place, allowed)
    elif before:
        if isinstance(led := in_light_of_lead(found, before, place, text), Place):
            return led
        found = led
    if isinstance(found, Marked) and sequel.strip(_CLOSING_SIGNS):
        return in_light_of_sequel(found, sequel, place, text)
    return found


def _follows_another_answer(fence: Place, text: str) -> bool:
    """Only some kinds are sought in a fence, so the others would be paid for the earlier mark."""
    earlier = _last_place(text, fence.start, WORDED)
    if earlier and earlier.mark is Mark.CUE and _POINTS_ON.search(earlier.text):
        earlier = _last_place(text, fence.start, WORDED - {Mark.CUE})
    inside = fence.text.strip("`").split("\n", 1)[-1]
    return earlier is not None and earlier.text.split() != inside.split()


def _settles_nothing(cue: Place, text: str) -> bool:
    """Whether it asks, or rules something out and goes on."""
    return cue.text.endswith(("?", "？")) or (cue.text.startswith("not ") and cue.end < len(text))


def _innermost(place: Place, allowed: frozenset[Mark]) -> Found:
    """A tag or a field may hold a box or a cue in its turn."""
    # Where data is expected, an object is the answer and no wrapper, and #### may be a wall.
    is_data = Mark.FENCE in allowed
    signs = _SIGNS_IN_DATA if is_data else _SIGNS_OF_A_MARK
    within = allowed if place.mark is Mark.TAG and not is_data else allowed - {Mark.FIELD}
    inner = extract(place.text, within) if any(map(place.text.__contains__, signs)) else None
    if isinstance(inner, Marked) and inner.is_set_apart:
        is_beside_a_value = _BARE_VALUE_FIRST.match(place.text)
        return replace(inner, mark=place.mark, doubt=BESIDE if is_beside_a_value else inner.doubt)
    is_hedged = isinstance(inner, NoAnswer) and inner.reason is Reason.HEDGED
    return inner if inner and is_hedged else Marked(Span(place.text), place.mark)


def _ends_a_run(place: Place, text: str) -> NoAnswer | None:
    """A hedge, where a like mark with another answer stands just before it."""
    start = max(0, place.start - CONTEXT)
    # Like marks begin alike, but for a capital letter.
    if (
        text[place.start + 1 : place.start + 2 + 3 * text[place.start].isascii()]
        not in text[start : place.start]
    ):
        return None
    earlier = (
        last_cue(text, start, place.start)
        if place.mark is Mark.CUE
        else _last_place(text, place.start, frozenset({place.mark}))
    )
    if earlier is None or _BETWEEN_LIKE_MARKS.fullmatch(earlier.text.lower()):
        return None
    if not _BETWEEN_LIKE_MARKS.fullmatch(stance.lowered(text[earlier.end : place.start])):
        return None
    one, other = (plain(mark.text).lower().strip("()") for mark in (earlier, place))
    # A value may be followed by its option, or be said again in other words as the final answer.
    is_its_option = len(other) == 1 and other.isalpha() and len(one) > 1
    if one == other or is_its_option or wording_of(earlier, text) != wording_of(place, text):
        return None
    return replace(HEDGED, certain=one.isalnum() and other.isalnum())
