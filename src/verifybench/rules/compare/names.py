"""Find where a reply mentions a name or a short phrase, in full or in a usual short form."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from verifybench.rules import words
from verifybench.rules.question import Question

_TITLES = frozenset(words.content("mr mrs ms dr sir dame lord lady president king queen jr sr"))
_OPTIONAL = _TITLES | {"angled", "shaped", "colored"}
MODIFIERS = frozenset(
    words.content(
        """north south east west northern southern new great grand step half non anti ex vice un
        semi pseudo law"""
    )
)
"""Words that make another thing of a name: Virginia and West Virginia, uncle and great-uncle."""
KINDS_OF_THING = frozenset(
    words.content(
        """river ocean sea lake mountain mount island county planet team club company family tree
        gas language color empire dynasty desert theory film triangle quadrant condition"""
    )
)
"""Words that a name may come with or without: the Nile and the Nile River."""
_ESSENTIAL = MODIFIERS | words.NEGATORS
_ASKS_PERSON = re.compile(
    r"""\b(?: who | whom | whose | name
            | (?:which|what)\ (?!river|number|letter|colou?r) \w+(?:or|er|ist|ian|ent) )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_FOOTNOTE = re.compile(r"\d\d?\Z")
_ENDING = re.compile(r"(?:t?(?:ing|ed)|ion|on|al|ent|ence|nt|nce|e|d|er|ian|n)?")
_SHORTEST_ROOT = 4
_LONG_WORD = 8
_LONGEST_NAME = 30
_LONGEST_GAP = 3


class Place(NamedTuple):
    start: int
    end: int


class Reply:
    """A short text as words, which may be read past either end."""

    def __init__(self, text: str) -> None:
        self.written = words.split(text)
        self.stems = [words.stem(word) for word in self.written]

    def at(self, index: int) -> str:
        return self.stems[index] if 0 <= index < len(self.stems) else ""

    def is_capitalised(self, index: int) -> bool:
        return words.is_content(self.at(index)) and self.written[index][0].isupper()

    def is_name(self, index: int) -> bool:
        """Whether its capital is not only the one that opens a sentence."""
        is_inner = self.at(index - 1) not in ("", ".", ":")
        goes_on = self.is_capitalised(index + 1) or self.at(index + 1) in words.COPULAS
        return self.is_capitalised(index) and (is_inner or goes_on)


def find_name(name: str, wanted: list[str], reply: Reply, question: Question) -> list[Place]:
    """`wanted` holds the stems of `name`."""
    if len(wanted) > _LONGEST_NAME:
        return []
    if places := _in_full(wanted, reply) or _as_initials(name, reply):
        return places
    wanted = _respelled(name, wanted, reply)
    if set(wanted).isdisjoint(reply.stems):
        return []
    if places := _in_full(wanted, reply):
        return places
    for form in _short_forms(name, wanted, reply, question):
        if places := [p for p in _in_full(form, reply) if not _has_other_name(p, wanted, reply)]:
            return places
    return []


def _in_full(wanted: list[str], reply: Reply) -> list[Place]:
    places = []
    as_one_word = "".join(wanted) if all(map(str.isalpha, wanted)) else None
    for start, root in enumerate(reply.stems):
        if root == as_one_word:
            places.append(Place(start, start + 1))
        elif root + reply.at(start + 1) == as_one_word:
            places.append(Place(start, start + 2))
        elif wanted and root == wanted[0] and (end := _follow(wanted, reply, start)):
            places.append(Place(start, end))
    return places


def _follow(wanted: list[str], reply: Reply, start: int) -> int | None:
    """Where the words end, with at most small words or middle names between them."""
    position = start + 1
    for root in wanted[1:]:
        limit = position + _LONGEST_GAP
        while reply.at(position) != root:
            is_middle_name = reply.is_capitalised(position) and reply.is_capitalised(start)
            is_small = not words.is_content(reply.at(position)) and reply.at(position) != "or"
            if position == limit or not (is_middle_name or is_small):
                return None
            position += 1
        position += 1
    return position


def _as_initials(name: str, reply: Reply) -> list[Place]:
    """USA for the United States of America, or the other way round."""
    if name.isupper() and " " not in name:
        capitals = [index for index in range(len(reply.stems)) if reply.is_capitalised(index)]
        spelled = "".join(reply.written[index][0] for index in capitals)
        start = spelled.find(name) if len(name) > 2 else -(spelled != name)
        if start < 0 or len(name) < 2:
            return []
        place = Place(capitals[start], capitals[start + len(name) - 1] + 1)
        return [place] if place.end - place.start < 2 * len(name) else []
    initials = "".join(word[0] for word in name.split() if word[0].isupper())
    if len(initials) < 2:
        return []
    return [Place(i, i + 1) for i, word in enumerate(reply.written) if word == initials]


def _short_forms(
    name: str, wanted: list[str], reply: Reply, question: Question
) -> Iterator[list[str]]:
    is_proper = name.split()[-1][0].isupper()
    core = [
        root
        for root in wanted
        if root not in _OPTIONAL
        and not (root in KINDS_OF_THING and (is_proper or root in question.words))
    ]
    if core and core != wanted:
        yield core
    if len(wanted) == 2 and (
        " of " in name or ", " in name or wanted[0].isdecimal() or "ly " in name
    ):
        yield wanted[::-1]
    elif len(wanted) == len(name.split()) == 3 and wanted[2] in KINDS_OF_THING:
        yield [wanted[1], wanted[0], wanted[2]]  # Two adjectives, in either order.
    supplied = set(words.gist(wanted[-1])) <= question.asked_gist
    if len(wanted) > 1 and supplied and not is_proper and words.NEGATORS.isdisjoint(wanted):
        yield wanted[:-1]
    if (
        len(wanted) == 2
        and wanted[0] in question.words
        and reply.stems == wanted[1:]
        and not wanted[1].isalpha()
    ):
        yield wanted[1:]  # "e6" for "square e6".
    if 3 < len(wanted) < 8 and " " in name:
        inner = (i for i in range(1, len(wanted) - 1) if wanted[i].isalpha())
        yield from (wanted[:i] + wanted[i + 1 :] for i in inner if wanted[i] not in _ESSENTIAL)
    is_person = is_proper and 1 < len(core) <= 4 and MODIFIERS.isdisjoint(core)
    if not is_person or (question.text and not _ASKS_PERSON.search(question.asking)):
        return
    if len(core) == 2 and " of " in name:
        # Joan of Arc is Joan, unless the reply has Joan of somewhere else.
        if core[0] not in question.words and (core[0], "of") not in pairwise(reply.stems):
            yield core[:1]
        return
    yield [core[0], core[-1]]
    yield core[-2:]
    if core[-1].isalpha() and core[-1] not in question.words:
        yield core[-1:]


def _respelled(name: str, wanted: list[str], reply: Reply) -> list[str]:
    """The name's words, each as the reply has it if that is only another form of the word."""
    is_proper = name[0].isupper()
    said = set(reply.stems)
    return [
        root
        if root in said or not root.isalpha()
        else next((other for other in reply.stems if _is_variant(root, other, is_proper)), root)
        for root in wanted
    ]


def _is_variant(root: str, other: str, is_proper: bool) -> bool:
    if root[:2] != other[:2] or len(root) < 3:
        return False
    if other[-1].isdecimal():
        return words.stem(_FOOTNOTE.sub("", other)) == root
    shared = len(list(takewhile(bool, map(eq, root, other))))
    if shared > _SHORTEST_ROOT and all(_ENDING.fullmatch(word, shared) for word in (root, other)):
        return True
    if root[shared + 1 :] == other[shared + 1 :]:
        # One vowel for another. Near the end it may make another word, as in propane and propene.
        vowels = {root[shared : shared + 1], other[shared : shared + 1]}
        is_inner = len(root) > _LONG_WORD and shared < len(root) - 4
        return (is_proper and vowels == {"i", "y"}) or (is_inner and vowels <= set("aeiou"))
    # A name may be spelled with a letter more inside it, as Truman and Trueman.
    shorter, longer = sorted((root, other), key=len)
    return is_proper and shared < len(shorter) > 5 and shorter[shared:] == longer[shared + 1 :]


def _has_other_name(place: Place, wanted: list[str], reply: Reply) -> bool:
    """Whether a part of the name stands in somebody else's: Dennis Wilson for Carl Wilson."""
    before = place.start - 2 if reply.at(place.start - 1) == "." else place.start - 1
    first = reply.at(before)
    fits = first in _TITLES or any(root.startswith(first) for root in wanted)
    follows = reply.is_capitalised(place.end) and reply.at(place.end) not in KINDS_OF_THING
    return follows or (reply.is_capitalised(before) and not fits and first not in KINDS_OF_THING)
