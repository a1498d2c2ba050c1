"""Find the last `\\boxed{}` answer, with the boxes that belong to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from verifybench.rules.extract import stance
from verifybench.rules.extract.sentences import sentence_around
from verifybench.rules.extract.statement import Statement

MOST_BOXES = 64
"""How many boxes are looked at, from the end."""
MOST_BRACES = 12_000
"""A box with more braces than this is taken to run to the last brace of the text."""

_OPENING = re.compile(r"(?:oxed|\\fbox|\\framebox)\s{0,3}(?:\{|(?<=\s)([^\s$]{1,40}))")
_BRACE = re.compile(r"\\[\\{}]|[{}]")
_EMPTY = re.compile(r"(?:\s|\\[ ,;]|\\q?quad|\\text\{\s*\}|\\phantom\{\w*\}|\.\.\.)*+")
_DRESSING = re.compile(r"\\(?:text\w*|q?quad|[()\[\] ,;\\]|(?:begin|end)\{\w+\*?\})|[$*{}&]")
_CONNECTOR = re.compile(
    r"""(?: [\s,;/，、；和或•-] | \b(?:and|or|maybe|perhaps|possibly|also|either|option)\b
          | \b\d{1,2}[.)] | \(\w{1,3}\) | \\?[\w']{1,8}(?:\([\w, ]{1,9}\))?\s*= | [()] )*+""",
    re.VERBOSE | re.IGNORECASE,
)
_VARIABLE = re.compile(r"(?<![\w\\^+/-])(\\?[A-Za-z]\w{0,7}(?:\([a-z]\))?)\s*=\s*\Z")
_CONSEQUENCE = re.compile(
    r"(?i)\b(?:so|thus|therefore|hence|giv(?:es|ing)|then|final\w*|answer|means|confirm\w*"
    r"|consequently|conclu\w+|options|choices)\b"
)
_LONGEST_GAP = 160
_CONTEXT = 60


@dataclass(frozen=True, slots=True)
class Box:
    start: int
    end: int
    content: str
    closed: bool = True


def boxes_from_end(text: str) -> Iterator[Box]:
    """Boxes that hold something, last first. Of nested boxes, the innermost."""
    name = "oxed"
    if text.rfind(name) < 0:
        if "box" not in text:
            return
        name = "\\fbox" if "\\fbox" in text else "\\framebox"
    limit = search_end = len(text)
    for _ in range(MOST_BOXES):
        search_end = start = text.rfind(name, 0, search_end)
        if start < 0:
            return
        opening = _OPENING.match(text, start)
        escaped = text.endswith("\\b", 0, start) or name != "oxed"
        if opening is None or (opening[1] and not escaped):
            continue
        if name == "oxed":
            start = max(0, start - 1 - escaped)
        end = opening.end() if opening[1] else _closing_brace(text, opening.end(), limit)
        if end is not None:
            content = opening[1] or text[opening.end() : end - 1]
            if not _EMPTY.fullmatch(content):
                yield Box(start, end, content.strip())
        elif limit == len(text):
            yield Box(start, limit, text[opening.end() :].strip(), closed=False)
        limit = start


def _closing_brace(text: str, start: int, limit: int) -> int | None:
    depth = 1
    for count, brace in enumerate(_BRACE.finditer(text, start, limit)):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return brace.end()
        if count > MOST_BRACES:
            return text.rfind("}", start, limit) + 1 or None
    return None


def last_boxed(text: str) -> tuple[Statement | None, int]:
    """The last boxed answer that the text stands by, and where the text's last box ends."""
    boxes = boxes_from_end(text)
    last = next(boxes, None)
    if last is None:
        return None, 0
    end = last.end
    if not last.closed:
        # A loop that is cut off while repeating its answer has still given that answer.
        repeated = next(boxes, None)
        if repeated is None or not repeated.content.startswith(last.content):
            return Statement(last.content, withdrawn=True), last.start
        last = repeated
    denied = set()
    while last and (last.content in denied or _is_denied(last, text)):
        denied.add(last.content)
        last = next(boxes, None)
    if last and stance.supposes(sentence_around(text, last.start, last.end)):
        last = next(boxes, last)
    return (_with_neighbours(last, boxes, text) if last else None), end


def _before(box: Box, text: str) -> str:
    return text[max(0, box.start - _CONTEXT) : box.start]


def _is_denied(box: Box, text: str) -> bool:
    before, after = _before(box, text), text[box.end : box.end + _CONTEXT]
    is_conceded = " but " in after and stance.DISOWNING.search(before.rpartition(". ")[2])
    return bool(is_conceded) or stance.is_denied(before, after)


def _with_neighbours(last: Box, earlier: Iterator[Box], text: str) -> Statement:
    """Join boxes that form one list, and note those that are merely close."""
    listed = [last]
    nearby = [last]
    joiner = ", "
    for box in earlier:
        following = nearby[-1]
        if following.start - box.end > _LONGEST_GAP:
            break
        gap = _DRESSING.sub(" ", text[box.end : following.start])
        if _CONNECTOR.fullmatch(gap) or _same_lead(box, following, text):
            if following is listed[-1]:
                listed.append(box)
                joiner = " or " if " or " in gap else joiner
        elif _CONSEQUENCE.search(gap) or stance.CORRECTION.search(gap):
            break
        nearby.append(box)
    return Statement(
        joiner.join(_contents(listed, text)),
        either=joiner == " or ",
        after=text[last.end : last.end + _CONTEXT].partition("\n")[0],
        nearby=_nearby(nearby, text) if len(nearby) > 1 and joiner == ", " else (),
        hedged=len(listed) == 1 and stance.ends_with_rival(_before(last, text)),
    )


def _nearby(boxes: list[Box], text: str) -> tuple[str, ...]:
    """Repeats count where commas list them, one for each sub-question."""
    gaps = (text[box.end : following.start] for following, box in pairwise(boxes))
    if all(gap.strip("$\\() ") == "," for gap in gaps):
        return tuple(box.content for box in reversed(boxes))
    return _contents(boxes, text)


def _same_lead(box: Box, following: Box, text: str) -> bool:
    """Whether the same words bring in both boxes, as in a run of "The answer is..."."""
    lead = text[box.end : following.start].lstrip("$\\)].,; \n")
    return len(lead) > 3 and text.endswith(lead, 0, box.start) and "\n" not in lead.strip()


def _contents(boxes: list[Box], text: str) -> tuple[str, ...]:
    """Each distinct content in reading order, with the variable that it is assigned to."""
    if len({box.content for box in boxes}) == 1 and len(boxes) != 2:
        return (boxes[0].content,)
    named = []
    for box in reversed(boxes):
        variable = "=" not in box.content and _VARIABLE.search(_before(box, text)[-20:])
        named.append(f"{variable[1]} = {box.content}" if variable else box.content)
    if not all("=" in content for content in named):
        named = [box.content for box in reversed(boxes)]
    return tuple(dict.fromkeys(named))
