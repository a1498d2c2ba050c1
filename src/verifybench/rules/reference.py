"""Read the answer that a reference gives, and tell its kind. It may be a whole worked solution."""

import re
from itertools import islice
from typing import NamedTuple

from verifybench.rules import kinds
from verifybench.rules.compare import dates
from verifybench.rules.compare.lists import pairs_in
from verifybench.rules.compare.maths import reads_as_maths
from verifybench.rules.compare.sentences import is_short_claim
from verifybench.rules.extract.find import LONGEST_ANSWER, statements
from verifybench.rules.extract.labels import is_label, only_letters
from verifybench.rules.extract.numerals import is_numeral_list
from verifybench.rules.extract.spans import has_prose
from verifybench.rules.extract.statement import Statement
from verifybench.rules.extract.states import SHORT_ANSWER, state_of
from verifybench.rules.kinds import Kind
from verifybench.rules.markup import plain, trimmed, without_emphasis
from verifybench.rules.question import Question

_ONE_LABEL = re.compile(r"([A-J])|\(([A-Z])\)")
_MARKS = re.compile(r"boxed|fbox|[Aa]nswer|ANSWER|####|答|故选|correct (?:option|choice)")
_SECOND_SENTENCE = re.compile(r"\n|[^A-Z.][^\sA-Z.][.!?] +[A-Z][a-z]* [a-z$\d]")
_INFERS = re.compile(
    r"\A(?:Because|Since|From) .*, |, (?:so|hence|thus|therefore|giving|i\.e\.) |，(?:所以|因此|故)"
)
_NUMBER_OR_FORMULA = re.compile(r"[-+($\[]*+(?:\d|\\(?!text|math[rb]|mbox))[^A-Z]*+")
_NOT_A_VALUE = re.compile(r"[①-⑳⑴-⑼Ⅰ-Ⅻ]|\) ?\(\d\)|circled|\d[-/.]\d+[-/.]\d|\d ?[ap]\.?m\b")
_LABELLED = re.compile(
    r"(?i:option |choice )?(?:\([A-Za-z]\)|[A-Z][.:)])(?: |\Z)|(?i:option) [A-Z]\b"
)
_KEYED_VALUE = re.compile(
    r"\$?(?:\\\w+\{ ?)?(?:\([A-J]\)|[A-J][.:]|Yes[,.:;])(?:[ }~]|\\ )*+(\$?[-\d\\].*)"
)
_SEVERAL = re.compile(r",(?!\d{3}\b)|;|\b(?:and|or)\b|\\pm|±")
_ASKS_VALUE = re.compile(
    r"(?i)\b(?:how (?:many|much|long|far|old|fast)|find|compute|calculate|evaluate|solve|simplify"
    r"|value|percent\w*|probability|ratio|area|number|sum|total|average|fraction)\b"
)
_ASKS_WORD = re.compile(r"(?i)\A(?:who|does|do|is|are)\b|\b(?:what|which) (?:day|month|colou?r)\b")
_ASKS_TIME = re.compile(r"\bWhen\b|[Ww]hat time\b")
_TITLE = re.compile(r"(?:\d+|[A-Z][a-z]+)(?: [A-Z][a-z]{2,}|-(?:[a-z]+ )[a-z]{3})")
"""A name that may open with a number: "Seven Samurai", "Ten-pin bowling"."""
_PATH = re.compile(r"[A-Z]\w*+(?: ?(?:->|→) ?[A-Z]\w*+){2,}+")
_ASKS_NAME = re.compile(r"(?i)\b(?:which|who|name|title|called)\b")
_STATES_VALUE = re.compile(
    r"(?:\b(?:is|are|was|be|equals|gives|yields|get)|:)"
    r" (?:about |approximately )?[-$\\(\d]|[^<>]=[^=]*+\Z"
)
_OPENS_WITH_STATE = re.compile(r"(?i)(?:yes|no|true|false)[,.;:] (?!yes\b|no\b|true\b|false\b)")
_WORDS_ALONE = re.compile(r"[A-Za-z']++(?: [A-Za-z']++){2,}+")
_YES_OR_NO_QUESTION = re.compile(
    r"(?:\A|, )(?i:is|are|does|do|can|could|must|will)\b(?![^?]* or )|\b[Dd]etermine (?:whether|if)"
)
_LONGEST_BARE = 300
_MOST_PLACES = 3


class Expected(NamedTuple):
    kind: Kind
    text: str
    certain: bool = True
    also: str = ""
    """The value beside a letter or a yes, as in "(C) 7", for a reply that gives that alone."""


def read_expected(reference: str, question: Question) -> Expected | None:
    if not reference:
        return None
    if reference.isdecimal():
        return Expected(kinds.VALUE, reference)
    if letter := _ONE_LABEL.fullmatch(reference):
        return Expected(kinds.CHOICE, letter[1] or letter[2])
    if len(reference) < _LONGEST_BARE and pairs_in(reference):
        return Expected(kinds.PAIRS, reference)
    first = None
    places = () if _is_bare(reference) else islice(statements(reference, question), _MOST_PLACES)
    for statement in places:
        first = first or statement
        if expected := _unless_text(statement, question):
            return expected
        if statement.binding or statement.certain or _ASKS_WORD.search(question.asking):
            break
    if first is None:
        first = Statement(reference)
        if expected := _unless_text(first, question):
            return expected
    text = trimmed(without_emphasis(first.text)) or first.text
    return Expected(kinds.CLAIM if is_short_claim(text) else kinds.TEXT, text, first.certain)


def _is_bare(reference: str) -> bool:
    """Whether the reference is its answer, and not a solution that leads to it."""
    if len(reference) > _LONGEST_BARE:
        return "boxed" not in reference and not has_prose(reference[-_LONGEST_BARE:])
    if _MARKS.search(reference):
        return False
    has_steps = _SECOND_SENTENCE.search(reference) or _INFERS.search(reference)
    return not has_steps or not has_prose(reference)


def _unless_text(statement: Statement, question: Question) -> Expected | None:
    if len(statement.text) > LONGEST_ANSWER:
        return Expected(kinds.VALUE, statement.text)
    kind = _kind(statement, question)
    if kind is kinds.VALUE and statement.marked and _has_several(statement, question):
        kind = kinds.VALUES
    if kind is None or (answer := kind.read(statement, question)) is None:
        return None
    if kind is kinds.VALUE and _SEVERAL.search(answer.text):
        kind = kinds.VALUES
    keyed = _KEYED_VALUE.fullmatch(statement.text) if kind in (kinds.CHOICE, kinds.STATE) else None
    also = trimmed(keyed[1].replace("$", "")) if keyed and not question.options else ""
    return Expected(kind, answer.text, answer.certain and statement.certain, also)


def _has_several(statement: Statement, question: Question) -> bool:
    return " and " in statement.text or bool(statement.nearby and " and " in question.asking)


def _kind(statement: Statement, question: Question) -> Kind | None:
    source = statement.text
    if ":" in source and dates.is_time(source, asked=bool(_ASKS_TIME.search(question.asking))):
        return kinds.DATE
    # Most references are plainly mathematics, and skip the tests below.
    opens_as_formula = _NUMBER_OR_FORMULA.fullmatch(source) and not _NOT_A_VALUE.search(source)
    if opens_as_formula and not has_prose(source):
        return kinds.VALUE
    text = trimmed(plain(source))
    if _names_option(text, question):
        return kinds.CHOICE
    if is_numeral_list(source):
        return kinds.NUMERALS
    if state_of(text) or _OPENS_WITH_STATE.match(text):
        return kinds.STATE
    is_sentence = _WORDS_ALONE.fullmatch(text) or SHORT_ANSWER.fullmatch(text)
    if is_sentence and _YES_OR_NO_QUESTION.search(question.asking):
        return kinds.STATE
    if pairs_in(text):
        return kinds.PAIRS
    if dates.is_date(text) or dates.is_time(text):
        return kinds.DATE
    if _PATH.fullmatch(text) or (_TITLE.match(text) and _ASKS_NAME.search(question.asking)):
        return None
    return kinds.VALUE if _is_mathematical(statement, text, question) else None


def _names_option(text: str, question: Question) -> bool:
    if len(text) == 1 and text in "ABCDE":
        return True
    groups = only_letters(text)
    if not (groups or text[:1].isupper() or _LABELLED.match(text)):
        return False
    options = question.options
    if groups and all(is_label(letter, options) for letter in "".join(groups)):
        # Without options, "BD" is a selection, but "DB" and "x" are not.
        in_order = all(list(group) == sorted(set(group)) for group in groups)
        return bool(options) or (in_order and (text != text.lower() or text[0] == "("))
    if _LABELLED.match(text) and " (II)" not in text:
        # "(a) 5; (b) 7" answers two parts, where "(a) 5" may name an option.
        letter = text.lstrip("(")[0]
        own_text = plain(options.get(letter.upper(), "")).strip(" .")
        if letter.islower():
            return bool(own_text) and text.endswith(own_text)
        return bool(options) or text[0] == "("
    return text[0] in options and text[1:].strip(" .") == options[text[0]].strip(" .")


def _is_mathematical(statement: Statement, text: str, question: Question) -> bool:
    source = trimmed(without_emphasis(statement.text))
    if reads_as_maths(source, question.readings):
        return True
    if not has_prose(text):
        return any(sign in source for sign in "\\=^") and any(map(str.isalnum, text))
    is_worked = not statement.marked
    if is_worked and "=" in text:
        return bool(_STATES_VALUE.search(source) or _ASKS_VALUE.search(question.asking))
    if len(text.split()) < 3 or (is_worked and _ASKS_WORD.search(question.asking)):
        return False
    asks_value = _ASKS_VALUE.search(question.asking) or (is_worked and not question.text)
    return bool(_STATES_VALUE.search(source) or (asks_value and any(map(str.isdigit, text))))
