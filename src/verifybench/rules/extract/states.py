"""Read a finite state from a statement: yes, no, or that it can't be told."""

import re
from enum import Enum
from itertools import pairwise

from verifybench.rules import words
from verifybench.rules.extract.clauses import main_clause
from verifybench.rules.extract.spans import has_prose
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.question import Question


class State(Enum):
    YES = "yes"
    NO = "no"
    UNKNOWN = "unknown"


_NAMES = {
    State.YES: """yes, true, proved, proven, correct, valid, entailed, entails, entailment,
        plausible, possible, yeah, yep, affirmative, 是, 是的, 对, 正确, 真, 成立, 真命题, √, ✓""",
    State.NO: """no, false, disproved, disproven, refuted, incorrect, invalid, contradiction,
        contradicts, implausible, impossible, untrue, nope, 否, 不是, 错, 错误, 假,
        不正确, 不对, 不成立, 假命题, ×, ✗""",
    State.UNKNOWN: """unknown, uncertain, undetermined, indeterminate, unanswerable, neutral,
        inconclusive, unproven, unproved, undecidable, cannot be determined, can't be determined,
        not enough information, insufficient information, 无法确定, 未知""",
}
STATES = {
    " ".join(name.split()): state for state, names in _NAMES.items() for name in names.split(",")
}

_IN_WORDS = [name for name in STATES if name[0].isalpha()]
_WORD = re.compile(
    rf"(?P<denied>(?:\bnot|n['’]t|\bcannot|\bnever|\bnothing|\bno(?= (?:contra|entail)))"
    r" (?:an? |be |been |necessarily |always |\w+ly )?)?"
    rf"(?<![a-z])(?P<word>{'|'.join(sorted(_IN_WORDS, key=len, reverse=True))})(?![a-z])"
)
_STANDS_ALONE = re.compile(r"\s*+(?:\Z|[^\w\s]|(?:or|and|because|since|as|it|that|the|there|i)\b)")
_ONLY_LINKS = re.compile(
    r"(?:\W|\b(?:and|or|maybe|perhaps|possibly|either|also|both|it|is|be|could|might)\b)*+"
)
_CANNOT_TELL = re.compile(
    r"""(?: cannot | can['’]t | not\ possible\ to | impossible\ to | unable\ to )
        \ (?:be\ )? (?:\w+ly\ )? (?: determin | conclu | tell | know | answer | infer | establish
                                   | say | assert | guarantee )
      | (?: not\ (?:have\ |provide\ )?(?:enough|sufficient) | insufficient )
        \ (?:information|evidence|data)
      | neither\ (?:be\ )?(?:proved?n?|true)\ nor""",
    re.VERBOSE,
)
_NONE_EXISTS = re.compile(r"\bthere (?:is|are|exists?) no\b|\bno such\b")
_ASKS_EXISTENCE = re.compile(r"(?i)\b(?:(?:is|are) there|there exists?)\b(?! no)")
_THREE_WAY = re.compile(r"(?i)\b(?:unknown|uncertain|undetermined|unanswerable|neutral)\b")
_AGREES_WITH_ANYTHING = frozenset({"correct", "valid", "possible", "contradiction", "是", "对"})
_PROVED_OPPOSITE = re.compile(r"prove[dn] that [^,.;]*?\bnot\b")
_BESIDE_THE_POINT = re.compile(
    r"\A\(?[A-E][.):] |,? (?:no|without(?: a)?) (?:doubt|question)\b|没错"
)
_OR = re.compile(r"\W+or\b")
_EVALUATION = re.compile(
    r"(?:true|false)[ )]*+(?:is|evaluates to|=|gives|results in) (?:true|false)"
)
_DENIALS = frozenset(words.gist("lies lying liar fails diverges composite nonequal unequal"))
_CHANGERS = frozenset(words.gist("less more greater smaller larger odd even only unclear depends"))
_FRAME = frozenset(words.gist("determine whether say mean imply entail following context based"))
_INVERTED = re.compile(r", (?=(?:does|do|did|is|are|was|can|will|has|must)\b)")
_PRONOUN_CLAIM = re.compile(r"(?:it|he|she|they)\b\S*(?: \S+){1,4}")
_NAMED_SUBJECT = re.compile(r"(?:Does|Did|Is|Was|Can|Will) ([A-Z][a-z]+) [a-z]")
SHORT_ANSWER = re.compile(
    r"(?i)(?:it|he|she|they|there|(?=do))\ ?(?:can|is|are|does|do|will)(?P<denied> ?not|n?['’]t)?"
    r"(?: exist)?"
)
"""Such as "It cannot", which says no to a question that asks yes or no."""
_OPEN_CLAIM = re.compile(r"\b(?:whether|if|may|might|could|maybe|perhaps|check)\b")


def state_of(text: str) -> State | None:
    return STATES.get(trimmed(plain(text)).lower().rstrip("!"))


def read_state(statement: Statement, question: Question) -> Answer | None:
    """The state's word as written, or the usual word where a sentence implies it."""
    text = trimmed(plain(statement.text.replace("\n", ", ")))
    if text.lower() in STATES:
        return Answer(text)
    text = _BESIDE_THE_POINT.sub("", text).lower()
    if statement.marked and text in ("y", "t", "n", "f"):
        return Answer("yes" if text in "yt" else "no", certain=False)
    if short := SHORT_ANSWER.fullmatch(text):
        return Answer("no" if short["denied"] else "yes", certain=False)
    named = [found for found in _WORD.finditer(text) if _names_state(found, question)]
    if _offers_several(named, text):
        return Answer(text, hedged=True)
    if named and not text[: named[0].start()].strip("\"'“([ :-"):
        return _named(named[0], question, certain=True)
    claim = main_clause(text, statement.marked)
    if _CANNOT_TELL.search(claim):
        three_way = question.says(_THREE_WAY) or not question.text
        return Answer("unknown" if three_way else "no", certain=False)
    if _NONE_EXISTS.search(claim) and _ASKS_EXISTENCE.search(question.asking):
        return Answer("no", certain=False)
    in_claim = [found for found in _WORD.finditer(claim) if _names_state(found, question)]
    if in_claim:
        return _named(in_claim[-1], question, certain=len(named) == 1)
    return _restated(claim, question)


def _names_state(found: re.Match[str], question: Question) -> bool:
    """Not "no" in "no solution", nor "correct" in "the correct method"."""
    word, text = found["word"], found.string
    if word in _AGREES_WITH_ANYTHING and found.start() > 0 and word not in question.closing:
        return False
    if word in ("no", "correct", "true", "possible", "valid") or not word.isascii():
        return _STANDS_ALONE.match(text, found.end()) is not None
    return True


def _offers_several(named: list[re.Match[str]], text: str) -> bool:
    """Whether a state is offered beside another candidate, outside a Boolean calculation."""
    if not named or "neither" in text or _EVALUATION.search(text):
        return False
    if any(
        _OR.match(text, found.end()) or text.endswith(" or ", 0, found.start()) for found in named
    ):
        return True
    return any(
        STATES[one["word"]] is not STATES[other["word"]]
        and not other["denied"]
        and _ONLY_LINKS.fullmatch(text, one.end(), other.start())
        for one, other in pairwise(named)
    )


def _named(found: re.Match[str], question: Question, certain: bool) -> Answer | None:
    word = found["word"]
    if _PROVED_OPPOSITE.match(found.string, found.start()):
        return None
    if not found["denied"]:
        return Answer(word, certain)
    if word in ("yes", "no") or word.startswith("contradict") or STATES[word] is State.UNKNOWN:
        return None
    if "prove" in word and question.says(_THREE_WAY):
        return Answer("unknown", certain=False)
    return Answer("no" if STATES[word] is State.YES else "yes", certain=False)


def _restated(claim: str, question: Question) -> Answer | None:
    """Read "91 is not prime" as a no to "Is 91 prime?"."""
    asked, said = words.gist(_INVERTED.split(question.asking)[-1]), words.gist(claim)
    topic = {root for root in asked if len(root) > 1} - words.NEGATORS - _FRAME
    shared = topic.intersection(said)
    by_pronoun = _PRONOUN_CLAIM.fullmatch(claim)
    if _DENIALS.isdisjoint(said):
        needed = 1 if by_pronoun else max(1, min(len(topic) / 2, 4))
    else:
        needed = 0 if by_pronoun and topic else 1
    subject = _NAMED_SUBJECT.match(question.asking)
    if subject and subject[1].lower() not in claim and not by_pronoun:
        return None
    if len(shared) < needed or _OPEN_CLAIM.search(claim) or not has_prose(claim):
        return None
    if _negations(asked):
        agrees = _negations(asked) % 2 == _negations(said) % 2
    else:
        agrees = not _negations(said)
    if agrees and not _CHANGERS.isdisjoint(set(said) - set(asked)):
        return None
    is_plain = (
        len(shared) > max(1, 0.7 * len(topic)) and not _negations(asked) and _negations(said) < 2
    )
    return Answer("yes" if agrees else "no", is_plain and not question.says(_THREE_WAY))


def _negations(stems: list[str]) -> int:
    return sum(root in words.NEGATORS or root in _DENIALS for root in stems)
