"""Rewrite the ways in which a sentence spreads one value over several words."""

import re

from verifybench.rules import words
from verifybench.rules.question import Question

_NUMBER = r"(?<![\w.,/])([-−]?\d++(?:[./]\d++)?+)"
_TERM = r"\b(\d++|[b-z]|pi)"
_ALWAYS = ""

# What the question must speak of, the wording, and its symbols.
_IDIOMS = [
    (re.compile(topic, re.IGNORECASE), re.compile(wording), symbols)
    for topic, wording, symbols in (
        ("probab|chance|fraction", rf"{_NUMBER} (?:in|out of) (\d++)(?!\.\d)", r"\1/\2"),
        ("ratio|odds", rf"(?<!of ){_NUMBER} to (\d+)\b", r"\1:\2"),
        (_ALWAYS, rf"{_NUMBER}( ?°[CF]?| \w+(?: \w+)?)? below (?:zero|sea level)", r"-\1\2"),
        (_ALWAYS, rf"(?:the )?square root of {_TERM}\b(?![.,/]\d| [-+*/])", r"√\1"),
        (_ALWAYS, r"(?<=\d) times (?=√|pi\b)", "*"),
        (_ALWAYS, rf"{_TERM} over (?=\d)(?!\d+ [a-z])", r"\1/"),
        (_ALWAYS, rf"{_TERM} squared\b", r"\1^2"),
        (_ALWAYS, rf"{_TERM} cubed\b", r"\1^3"),
        ("(?:what|which) year", r"\b(?:[A-Z][a-z]+ \d\d?|\d\d?[a-z ]+[A-Z])[a-z]*,? (?=\d{4})", ""),
        (_ALWAYS, r"(?<=\d0)['’]s\b", "s"),
        (_ALWAYS, r"(?:negative|minus) infinity", "-∞"),
        (_ALWAYS, r"(?<=\d) to \d (?:[sd]\.[fp]\.?|decimal places?|significant figures)", ""),
        (
            _ALWAYS,
            rf"\b([b-z]) (?:is|lies) between {_NUMBER} and {_NUMBER},? inclusive",
            r"\2 ≤ \1 ≤ \3",
        ),
        # The same amount in another measure is no rival.
        (_ALWAYS, r"(?<=\d )([a-z]{3,}+) \(or \d[\d./]*+ (?!\1)[a-z]{3,}s\b[^()]{0,30}\)", r"\1"),
    )
]
_SIGNS = {
    **dict.fromkeys(("at most", "no more than", "no greater than", "less than or equal to"), "≤"),
    **dict.fromkeys(("at least", "no less than", "greater than or equal to"), "≥"),
    **dict.fromkeys(("less than", "smaller than", "below"), "<"),
    **dict.fromkeys(("greater than", "larger than", "more than", "above"), ">"),
}
_BOUND = rf"(?:strictly )?({'|'.join(_SIGNS)}) {_NUMBER}"
_BOUNDS = re.compile(
    rf"\b([b-zA-HJ-Z]) (?:is|(?:must|should|has to) be) {_BOUND}(?: (?:and|but) {_BOUND})?"
)
_ORDINAL = re.compile(r"\bin the ([a-z]+) (century|place|position|floor|house|row)\b")
_NONE = re.compile(r"\b(?:are|is|has|have) (?:none\Z|no ((?:[a-z]+ ?){1,2}))")
_ANY_IDIOM = re.compile(
    r"\d (?:in|out|to|times)|than |below |above |over |at [ml]|\(or |square|cubed| no|\d{4}"
    r"|infinity|between |(?:st|nd|rd|th) (?:cent|place|pos|floor|house|row)"
)


def in_symbols(sentence: str, question: Question) -> str:
    if not _ANY_IDIOM.search(sentence):
        return sentence
    for topic, wording, symbols in _IDIOMS:
        if question.says(topic):
            sentence = wording.sub(symbols, sentence)
    if " or " not in question.asking:
        sentence = _BOUNDS.sub(_inequality, sentence)
    sentence = _ORDINAL.sub(_numbered, sentence)
    none = _NONE.search(sentence.rstrip(".")) if "ow many" in question.asking else None
    if none and words.outline(none[1] or "") <= question.asked_outline:
        return f"{sentence[: none.start()]}is 0{sentence[none.end() :]}"
    return sentence


def _numbered(found: re.Match[str]) -> str:
    number = words.stem(found[1])
    return f"in {found[2]} {number}" if number.isdecimal() else found[0]


def _inequality(found: re.Match[str]) -> str:
    variable, first, bound, second, other = found.groups()
    if second is None:
        return f"{variable} {_SIGNS[first]} {bound}"
    turned = _SIGNS[first].translate(str.maketrans("<>≤≥", "><≥≤"))
    return f"{bound} {turned} {variable} {_SIGNS[second]} {other}"
