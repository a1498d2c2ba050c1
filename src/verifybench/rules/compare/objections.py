"""Reasons why a reply that mentions a name may still not be giving it as its answer."""

import re
from itertools import pairwise

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.names import KINDS_OF_THING, MODIFIERS, Place, Reply
from verifybench.rules.compare.outcomes import HEDGED, differ
from verifybench.rules.question import Question

_EXCLUDES = words.NEGATORS | {"than", *words.content("except unlike instead besides")}
_WITHHELD = re.compile(
    r"(?:\bwhether|\bnot (?:\w+ )?(?:think|believe|conclude|say|assume|infer|know|determine))"
    r"(?: (?!but\b)\w+)*+\Z"
)
_NOTHING = frozenset(words.content("no nothing nobody none"))
_DISMISSALS = frozenset(words.content("not wrong incorrect false"))
_GUESSES = frozenset(words.content("maybe perhaps possibly"))
_FILLERS = words.ARTICLES | _GUESSES | {"(", "either", "also", "it", "is", "could", "might", "be"}
_LINKS = frozenset({",", "and", "or", "/", ";"})
_ITEM_EDGES = _LINKS | {"", ".", ":"}
_INTERJECTIONS = frozenset(
    words.content("yes sure well okay ok final finally clearly actually however overall too again")
)
_ASKS_PLACE = re.compile(r"(?i)\b(?:where|city|town|capital|country|state|place|located)\b")
CLOSED_SETS = [
    frozenset(words.content(group))
    for group in (
        "red orange yellow green blue purple pink brown black white gray",
        "monday tuesday wednesday thursday friday saturday sunday",
        "january february march april june july august september october november december",
        "north south east west",
        """mother father son daughter brother sister husband wife uncle aunt nephew niece cousin
        grandmother grandfather grandson granddaughter""",
    )
]
_ASSOCIATES = CLOSED_SETS[-1].union(words.content("friend rival student teacher successor"))
_OFFERED = re.compile(r"\w+(?=, | or )|(?<= or )\w+")
_STEPS = frozenset(words.content("after before beside behind near past"))
_CLAUSE_BREAKS = frozenset(words.split(", ; ( who while but"))
_SCENE_SETTERS = frozenset(map(words.stem, words.table("in on at as according based during after")))
_PARTS_OF_PLACES = frozenset(
    words.content(
        """part region province state county district capital city town coast island suburb center
        heart northwest northeast southwest southeast"""
    )
)
_IDENTIFYING = words.COPULAS.union(
    ".", words.content("known called name pseudonym including meaning during according")
)
_LONGEST_ITEM = 3


def objection(
    place: Place, wanted: list[str], reply: Reply, question: Question
) -> Comparison | None:
    """Why this mention is not the reply's answer, if it is not."""
    if _is_excluded(place, reply, question):
        return differ("rules it out", certain=False)
    links = {_link(reply, place.start - 1, -1), _link(reply, place.end, 1)}
    if links & {"or", "/"}:
        return HEDGED
    if _is_one_of_several(place, links <= {",", ""}, reply, question):
        return differ("names others beside it", certain=False)
    if _is_part_of_another_name(place, reply, question):
        return differ("names something else of a like name", certain=False)
    if _is_incidental(place, wanted, reply, question):
        return differ("names it only to describe another answer", certain=False)
    if _is_only_premise(place, wanted, reply, question):
        return differ("names it only on the way to another answer", certain=False)
    return None


def _is_excluded(place: Place, reply: Reply, question: Question) -> bool:
    before = reply.stems[: place.start]
    if _WITHHELD.search(" ".join(before[-12:])):
        return True
    for root in reversed(before[-4:]):
        if root in _EXCLUDES:
            return root != "than" or _NOTHING.isdisjoint(before)
        if root in words.PUNCTUATION or root in ("but", "is", "are", "was", "were"):
            break
    verb, word = reply.at(place.end), reply.at(place.end + 1)
    dismissed = verb == "not" or (verb in words.FUNCTION_WORDS and word in _DISMISSALS)
    return dismissed and _DISMISSALS.isdisjoint(question.asked_words)


def _link(reply: Reply, index: int, step: int) -> str:
    """The word that joins a mention to its neighbour on one side, if any."""
    link = ""
    while (root := reply.at(index)) in _LINKS or root in _FILLERS:
        if link and root in _GUESSES:
            link = "or"
        elif root in _LINKS and link != "or":
            link = root
        index += step
    return link if reply.at(index) else ""


def _is_one_of_several(place: Place, by_comma: bool, reply: Reply, question: Question) -> bool:
    is_proper = reply.is_capitalised(place.start)
    others = sum(
        _count_items(reply, index, step, is_proper and place.end > 1)
        for index, step in ((place.start - 1, -1), (place.end, 1))
    )
    # "Gothenburg, Sweden" is one place.
    is_address = is_proper and by_comma and others < 3 and "and" not in reply.stems[place.end :][:4]
    in_sentence = len(reply.stems) > 8
    return others > 0 and not (is_address and (in_sentence or _ASKS_PLACE.search(question.asking)))


def _count_items(reply: Reply, index: int, step: int, proper: bool) -> int:
    """How many short items commas or "and" join to a mention on one side."""
    count = 0
    edges = _ITEM_EDGES | words.COPULAS if step < 0 else _ITEM_EDGES
    index = _skip(reply, index, step, words.ARTICLES)
    while reply.at(index) in _LINKS:
        start = index = _skip(reply, index, step, _LINKS | words.ARTICLES)
        while words.is_content(reply.at(index)):
            index += step
        is_item = 0 < abs(index - start) <= _LONGEST_ITEM and reply.at(start) not in _INTERJECTIONS
        is_alike = not proper or reply.is_capitalised(index - step)
        index = _skip(reply, index, step, words.ARTICLES)
        if not (is_item and is_alike and reply.at(index) in edges):
            break
        count += 1
    return count


def _skip(reply: Reply, index: int, step: int, skipped: frozenset[str]) -> int:
    while reply.at(index) in skipped:
        index += step
    return index


def _is_part_of_another_name(place: Place, reply: Reply, question: Question) -> bool:
    """Carbon dioxide is not carbon, though the ant family is ants."""
    following = reply.at(place.end)
    if reply.at(place.start - 1) in MODIFIERS or reply.stems[place.end :][:2] == ["in", "law"]:
        return True
    if (
        reply.written[place.end - 1].endswith(("'s", "’s"))
        and following in _ASSOCIATES - question.words
    ):
        return True
    if _is_possessive(reply, place.end - 1) or _is_possessive(reply, place.start - 1):
        # A brother's daughter is neither a brother nor a daughter.
        owner = reply.at(place.start - 1 if _is_possessive(reply, place.start - 1) else place.start)
        if owner in question.words and owner not in question.asked_words:
            return True
    if (
        place.end > 1
        and reply.is_capitalised(place.end - 1)
        and not reply.is_capitalised(place.end)
    ):
        return False
    ends_the_reply = len(reply.stems) == place.end + 1 and words.is_content(following)
    if following in _INTERJECTIONS or following.endswith("ly"):
        return False
    return ends_the_reply and following not in KINDS_OF_THING and following not in question.words


def _is_possessive(reply: Reply, index: int) -> bool:
    word = reply.written[index] if index >= 0 else ""
    return word.islower() and word.endswith(("'s", "’s"))


def _is_incidental(place: Place, wanted: list[str], reply: Reply, question: Question) -> bool:
    """Whether another clause puts forward a rival: "It is Sydney, a long drive from Canberra".

    The clause that repeats most of the question gives the answer; of equal ones, the first.
    """
    link = _skip(reply, place.start - 1, -1, words.ARTICLES)
    peers = next((group for group in CLOSED_SETS if group.issuperset(wanted)), frozenset())
    if reply.at(link) in _STEPS and not peers.difference(wanted).isdisjoint(reply.stems):
        return True
    asked = question.asked_words
    breaks = [
        index
        for index, root in enumerate(reply.stems)
        if root in _CLAUSE_BREAKS and (root == "but" or reply.at(index - 1) != ",")
    ]
    clauses = [
        range(*ends) for ends in pairwise([0, *breaks, len(reply.stems)]) if len({*ends}) > 1
    ]
    number = next(number for number, clause in enumerate(clauses) if place.start in clause)
    own = clauses[number]

    def lead_over(clause: range) -> int:
        """How many more of the question's words it has than the mention's clause."""
        theirs, ours = (len(asked.intersection(map(reply.at, each))) for each in (clause, own))
        return theirs - ours

    def has_rival(clause: range) -> bool:
        new = [index for index in clause if reply.at(index) not in question.words.union(wanted)]
        may_be_name = reply.is_capitalised(place.start) or reply.at(own.start + 1).endswith("ing")
        if may_be_name and any(map(reply.is_name, new)):
            return True
        return not peers.isdisjoint(map(reply.at, new))

    if any(
        reply.at(clause.start) == "but" and lead_over(clause) > 0 and has_rival(clause)
        for clause in clauses[number + 1 :]
    ):
        return True
    if not number or _identifies(range(own.start, place.start), reply):
        return False
    earlier = clauses[number - 1]
    is_apposed = reply.at(own.start + 1) in words.ARTICLES
    is_claim = reply.at(earlier.start) not in _SCENE_SETTERS and lead_over(earlier) >= 0
    return (is_apposed or is_claim) and ")" not in map(reply.at, earlier) and has_rival(earlier)


def _identifies(lead: range, reply: Reply) -> bool:
    """Whether the words that open a mention's clause bring in another name, or a place."""
    stems = [reply.at(index) for index in lead if reply.at(index) not in words.ARTICLES]
    if not any(map(words.is_content, stems)) and len(stems) < 3:
        return stems[:1] != [";"]
    is_address = stems[-1] == "in" or not _PARTS_OF_PLACES.isdisjoint(stems[-2:])
    return is_address or reply.is_capitalised(lead.start + 1) or not _IDENTIFYING.isdisjoint(stems)


def _is_only_premise(place: Place, wanted: list[str], reply: Reply, question: Question) -> bool:
    """Whether the sentence goes on to put forward something else in its stead."""
    if reply.at(place.start - 1) in ("after", "before", "of") and reply.at(place.end) == "is":
        return reply.is_capitalised(place.end + 1)
    if not question.words.issuperset(wanted):
        return False
    asked = question.asked_words
    later = {root for root in reply.stems[place.end :] if words.is_content(root)} - set(wanted)
    if asked.issuperset(wanted):
        if " or " not in question.asking:
            return bool(later - asked)
        # Of the answers that the question offers, the one that the sentence ends on.
        offered = words.content(" ".join(_OFFERED.findall(question.asking)))
        last = Place(len(reply.stems) - 1, len(reply.stems))
        return reply.stems[-1] in later.intersection(offered) and not _is_excluded(
            last, reply, question
        )
    return not asked.isdisjoint(later) and reply.stems[-1] in question.words - asked - set(wanted)
