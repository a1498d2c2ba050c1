"""Decide whether a reply puts forward a name or a short phrase as its answer."""

import re

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.names import KINDS_OF_THING, MODIFIERS, Place, Reply, find_name
from verifybench.rules.compare.outcomes import HEDGED, agree, differ
from verifybench.rules.question import Question

_INESSENTIAL = re.compile(r" ?\([^()]*\)|,? (?:FC|Inc|Ltd|plc|Corp(?:oration)?|Motor Company)\Z")
_PROPER = r"[A-Z]\w+(?: \w+){0,4} [A-Z]\w+"
_OTHER_NAME = re.compile(rf"(?<=\w) or ({_PROPER})\Z")
_OTHER_IN_BRACKETS = re.compile(
    r"[^()]++\((?:or |also |aka |accept |(?=The \w+ \w))([^()]++)\)([^()]*+)"
)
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
    words.content("yes sure well okay ok final finally clearly actually however")
)
_ASKS_PLACE = re.compile(r"(?i)\b(?:where|city|town|capital|country|state|place|located)\b")
_FRAMING = frozenset(words.content("answer final summary conclusion likely"))
_CLOSED_SETS = [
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
_STEPS = frozenset(words.content("after before beside behind near"))
_RELATIONS = _STEPS | {"of", "from", "to", "with", "over", "against", "like"}
_PARTS_OF_PLACES = frozenset(
    words.content(
        """part region province state county district capital city town coast island suburb center
        heart northwest northeast southwest southeast"""
    )
)
_IDENTIFYING = words.COPULAS.union(
    words.content("known called name pseudonym including meaning during according")
)
_LONGEST_GIVEN = 60
_LONGEST_SEARCHED = 2_000
_MOST_MENTIONS = 5
_LONGEST_ITEM = 3


def compare_mention(expected: str, given: str, question: Question) -> Comparison:
    name = _INESSENTIAL.sub("", expected).strip() or expected
    wanted = words.content(name) or [words.stem(word) for word in words.split(name)]
    reply = Reply(given)
    said = [root for root in reply.stems if words.is_content(root)]
    if said and name.istitle() and not words.content(name) and name.split()[-1] not in given[1:]:
        return differ("does not name it", certain=False)  # "The Who" is not "the band who".
    if said and _run_together(wanted) == _run_together(said) and "or" not in reply.stems:
        return agree("the same words")
    if " or " in name and " or " in given and {*said, wanted[-1]} == {*wanted}:
        return agree("the same alternatives", certain=False)
    places = find_name(name, wanted, reply, question)
    if not places:
        comparisons = (compare_mention(each, given, question) for each in _other_names(expected))
        if any(comparison.equal for comparison in comparisons):
            return agree("gives one of the reference's two names", certain=False)
    news = set(said).difference(words.content(question.asking), _FRAMING)
    if not places:
        return differ("does not name it", certain=_are_distinct(set(wanted), news, question))
    objections = [_objection(place, wanted, reply, question) for place in places[-_MOST_MENTIONS:]]
    if HEDGED in objections:
        return HEDGED
    return objections[-1] or agree("names it", certain=bool(news) and news == set(wanted))


def lacks_given_word(expected: str, reply: str, question: Question) -> bool:
    """Whether the answer is made of the question's own words, and the reply has not all of them.

    Such a word, like one of a closed set, has no synonym that a reply would use in its stead.
    """
    if len(expected) > _LONGEST_GIVEN:
        return False
    wanted = set(words.content(expected)) - words.NEGATORS
    is_closed = any(wanted <= group for group in _CLOSED_SETS)
    if not (is_closed or words.may_hold(question.text, wanted)) or " or " in question.asking:
        return False
    return not words.may_hold(reply[-_LONGEST_SEARCHED:], wanted)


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
    return any(both <= group for group in _CLOSED_SETS) or both <= question.words


def _run_together(stems: list[str]) -> str:
    """Spaces and hyphens between letters don't count; between digits they do."""
    return ("" if all(map(str.isalpha, stems)) else " ").join(stems)


def _objection(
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
    return dismissed and _DISMISSALS.isdisjoint(words.content(question.asking))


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
    if _is_possessive(reply, place.end - 1) or _is_possessive(reply, place.start - 1):
        # A brother's daughter is neither a brother nor a daughter.
        owner = reply.at(place.start - 1 if _is_possessive(reply, place.start - 1) else place.start)
        if owner in question.words and owner not in words.content(question.asking):
            return True
    if (
        place.end > 1
        and reply.is_capitalised(place.end - 1)
        and not reply.is_capitalised(place.end)
    ):
        return False
    ends_the_reply = len(reply.stems) == place.end + 1 and words.is_content(following)
    return ends_the_reply and following not in KINDS_OF_THING and following not in question.words


def _is_possessive(reply: Reply, index: int) -> bool:
    word = reply.written[index] if index >= 0 else ""
    return word.islower() and word.endswith(("'s", "’s"))


def _is_incidental(place: Place, wanted: list[str], reply: Reply, question: Question) -> bool:
    """Whether it only says something of a rival: "Sydney, a long drive from Canberra"."""
    link = _skip(reply, place.start - 1, -1, words.ARTICLES)
    peers = next((group for group in _CLOSED_SETS if group.issuperset(wanted)), frozenset())
    if reply.at(link) in _STEPS and not peers.difference(wanted).isdisjoint(reply.stems):
        return True
    breaks = [index for index in range(link) if reply.at(index) in (",", "(", ";", "who")]
    if not breaks or not _IDENTIFYING.isdisjoint(reply.stems[breaks[-1] : link + 1]):
        return False
    end = breaks[-1] - (reply.at(breaks[-1] - 1) == ",")
    if reply.at(breaks[-1] + 1).endswith("ing") and not reply.is_capitalised(breaks[-1] + 1):
        rivals = range(end)
    elif reply.at(link) == "of" and reply.at(link - 1) in _PARTS_OF_PLACES:
        return False
    elif reply.at(link) in _RELATIONS and reply.at(link) not in question.words - {"of", "to"}:
        rivals = range(max(1, end - 1), end)
    else:
        return False
    return any(
        reply.at(index) not in question.words
        and (reply.is_capitalised(index) or reply.at(index) in peers)
        for index in rivals
    )


def _is_only_premise(place: Place, wanted: list[str], reply: Reply, question: Question) -> bool:
    """Whether the sentence goes on to put forward something else in its stead."""
    if reply.at(place.start - 1) in ("after", "before", "of") and reply.at(place.end) == "is":
        return reply.is_capitalised(place.end + 1)
    if not question.words.issuperset(wanted):
        return False
    asked = set(words.content(question.asking))
    later = {root for root in reply.stems[place.end :] if words.is_content(root)} - set(wanted)
    if asked.issuperset(wanted):
        return " or " not in question.asking and bool(later - asked)
    return not asked.isdisjoint(later) and reply.stems[-1] in question.words - asked - set(wanted)
