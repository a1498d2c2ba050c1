"""Compare lists of words or names, where order may or may not matter."""

import re

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.outcomes import HEDGED, agree, differ
from verifybench.rules.compare.sentences import is_sentence
from verifybench.rules.extract.states import state_of
from verifybench.rules.question import Question

_ITEM_BREAK = re.compile(r",? (?:and|&) |[,;，、] ?| ?(?:->|→|<|>) ?")
_ARROW = re.compile("[→<>]")
_BRACKETED = re.compile(r"\([^()]*+\)")
_SORTING = re.compile(r"(?i)\bsort|alphabetical")
_WORD_LIST = re.compile(r"[a-z&'.]++(?:,? [a-z&'.]++)++")
_LISTED_WORD = re.compile(r"[a-z]++(?:[&'.][a-z]++)*+")
_PAIR = re.compile(
    r"""(?: \(?\d[.)]\  )? [{"]*+ ([A-Z][a-z]*+ | \d(?=")) "? (?: : | \ (?:is|has|owns|[-–]) )
        \ (?:(?:an?|the)\ )? "? ([A-Za-z]{3,}+ | [A-Z]{2}) ["}]*+""",
    re.VERBOSE,
)
_SHORT_ITEM = re.compile(r"(?!\w+ing )\S*(?: \S+)?")
_MOST_ITEMS = 200


def compare_sorted_words(expected: str, given: str, question: Question) -> Comparison | None:
    """None unless the question gave words to sort. They are all items, even "a" and "or"."""
    if not (_WORD_LIST.fullmatch(expected) and question.says(_SORTING)):
        return None
    wanted = _LISTED_WORD.findall(expected)
    if not set(wanted) <= set(_LISTED_WORD.findall(question.text.lower())):
        return None
    said = _LISTED_WORD.findall(given.lower().rpartition(": ")[2])
    if "and" not in wanted and said[-2:-1] == ["and"]:
        del said[-2]
    lead, listed = said[: -len(wanted)], said[-len(wanted) :]
    if listed == wanted and lead[-1:] in ([], ["is"], ["are"]):
        return agree("the same words in the same order")
    return differ("other words, or another order", certain=len(said) == len(wanted))


def pairs_in(text: str) -> dict[str, str]:
    """Names and their words, if the text is only such pairs: "Al is a spy, and Bo is a cook"."""
    if not _PAIR.match(text):
        return {}
    items = _ITEM_BREAK.split(text.rstrip(".").replace(".\n", "\n").replace("\n", "; "))
    pairs = list(map(_PAIR.fullmatch, items[:_MOST_ITEMS]))
    named = {pair[1]: words.stem(pair[2]) for pair in pairs if pair}
    return named if len(named) == len(items) > 1 else {}


def compare_pairs(expected: str, given: str, question: Question) -> Comparison:
    """In the reply, each name takes the next of the words."""
    wanted = pairs_in(expected)
    said: dict[str, str] = {}
    waiting: list[str] = []
    for word in words.split(given):
        root = words.stem(word)
        if word in wanted:
            waiting.append(word)
        elif root == "them" and given.startswith(("Both", "All")):
            waiting = list(wanted)
        elif (root in words.NEGATORS and waiting) or root == "or":
            return differ("does not settle every pair", certain=False)
        elif root in wanted.values() or root in (";", "."):
            if root.isalpha() and any(said.setdefault(name, root) != root for name in waiting):
                return HEDGED
            waiting = []
    if said == wanted and wanted:
        return agree("the same pairs")
    return differ("other pairs", certain=said.keys() == wanted.keys())


def compare_lists(expected: str, given: str, question: Question) -> Comparison | None:
    """None where the reference is no list, or its commas may belong to one name or sentence."""
    items = _ITEM_BREAK.split(expected)
    if not 1 < len(items) <= _MOST_ITEMS or any(is_sentence(item) or not item for item in items):
        return None
    wanted = [_key(item) for item in items]
    said = [_key(item) for item in _ITEM_BREAK.split(given.rpartition(": ")[2].strip("[]"))]
    if len(said) == 1 and all(" " not in item for item in items):
        said = [_key(item) for item in given.split()]
    if said == wanted:
        return agree("the same items in the same order")
    has_and = " and " in expected or " & " in expected
    ordered = (
        question.asks_order
        or bool(_ARROW.search(expected + given))
        or len(set(wanted)) < len(wanted)
        or all(map(state_of, items))
        or not (question.text or has_and)
    )
    if sorted(said) == sorted(wanted):
        return differ("another order") if ordered else agree("the same items", certain=False)
    if len(items) == 2 and not has_and and not ordered:
        return None
    if " or " in given:
        return differ("the list has other items too", certain=False)
    return _compare_in_sentence(wanted, said, ordered)


def _key(item: str) -> str:
    item = _BRACKETED.sub("", item).strip() or item
    if state := state_of({"T": "true", "F": "false"}.get(item, item)):
        return state.value
    return " ".join(words.content(item)) or item.lower()


def _compare_in_sentence(wanted: list[str], said: list[str], ordered: bool) -> Comparison:
    """The first item may come after some words, and the last be followed by more."""
    places: list[int] = []
    for item in wanted:
        holders = (index for index, part in enumerate(said) if f" {item} " in f" {part} ")
        places.append(next((index for index in holders if index not in places), -1))
    if -1 in places or (ordered and places != sorted(places)):
        return differ("an item is missing or out of place", certain=ordered and len(said) > 1)
    first, last = min(places), max(places)
    more_before = first > 0 and said[first] in wanted
    more_after = (
        last + 1 < len(said) and said[last] in wanted and _SHORT_ITEM.fullmatch(said[last + 1])
    )
    if more_before or more_after or last - first >= len(places) or "not" in said[first].split():
        return differ("the list has other items too", certain=False)
    return agree("names every item", certain=False)
