"""Guess whether a reply makes the claim that a reference sentence makes."""

import re

from verifybench.rules import words
from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.mentions import compare_mention
from verifybench.rules.compare.names import MODIFIERS
from verifybench.rules.compare.outcomes import HEDGED, agree, differ
from verifybench.rules.question import Question

_VERB = re.compile(r"\s(?:is|are|was|were|does|do|did|has|have|will|can|cannot|must|should)\s")
_SUBJECT_AND_OBJECT = re.compile(
    r"(?:The|(?:\w+, )?(?i:he|she|it|they)|(?:Therefore|Thus|So|Hence),?)"
    r" (?:\w+ ){0,2}[a-z]+(?:s|ed) \w"
)
_CONTRASTS = """increase decrease remain, more less, greater smaller less, higher lower,
    faster slower, larger smaller, positive negative, true false, open closed, even odd,
    before after, maximum minimum, above below, left right, dependent independent,
    finite infinite, possible impossible, rise fall, stable unstable, rational irrational,
    necessary sufficient, attract repel, profit loss, gain loss, clockwise counterclockwise"""
_OPPOSITES = [set(words.gist(group)) for group in _CONTRASTS.split(",")]
_CONTRASTED = frozenset().union(*_OPPOSITES)
_TELLING = MODIFIERS | _CONTRASTED
_QUALIFIES = re.compile(r"[,;]| (?:and|or|but|than|if|when|unless|except|only|[A-Z]\w+)\b")
_DENIED_FORMS = {"diverg": "converg", "divergent": "converg"}
_NEGATIONS = words.NEGATORS - {"without"}
_FORMULA = re.compile(r"\\[A-Za-z]+\S*(?: \S{1,2}(?<!is)(?<!no)(?= ))*+")
_EITHER_WORD = re.compile(r"\b(\w++) or (\w++)")
_PRONOUN_CLAIM = re.compile(r"\b(?i:it|he|she|they) ((?:\w+ ){1,3}\w+)\Z")
_PASSIVE = re.compile(r"\b(\w++) (?:is|are) (\w+ed) by (?:the )?(\w++)\Z")
_LETTER_AS_NAME = re.compile(r"A(?<!\w.)(?= is )")
_SHORT_CLAIM = 5
_ENOUGH = 0.7


def is_sentence(text: str) -> bool:
    count = text.count(" ") + 1
    return count > 8 or (count > 2 and bool(_VERB.search(text) or _SUBJECT_AND_OBJECT.match(text)))


def is_short_claim(text: str) -> bool:
    return text.count(" ") < 2 * _SHORT_CLAIM and is_sentence(text) and "," not in text


def _claim(text: str) -> list[str]:
    stems = []
    text = _LETTER_AS_NAME.sub("Aa", text)
    for root in words.gist(_PASSIVE.sub(r"\3 \2 \1", _FORMULA.sub(" ", text))):
        stems += ["not", _DENIED_FORMS[root]] if root in _DENIED_FORMS else [root]
    return ["not" if root in _NEGATIONS else root for root in stems]


def compare_sentences(expected: str, given: str, question: Question) -> Comparison:
    wanted, said = _claim(expected), _claim(given)
    if wanted == said:
        return agree("the same words")
    if given.partition(". ")[0].count(" or ") > expected.count(" or "):
        return HEDGED
    is_two_alike = len(said) == 2 * len(wanted) and said[0] == said[len(wanted)] == wanted[0]
    if is_two_alike and " and " in given:
        return differ("makes a second claim beside it", certain=False)
    if " or " in question.asking and said and wanted[: len(said)] == said:
        return agree("names the alternative that the reference picks", certain=False)
    if (news := _news(expected, question)) and "not" not in wanted:
        mention = compare_mention(news, given.partition(". ")[0], question)
        if mention.equal and "not" not in said:
            return agree("names what the reference adds to the question", certain=False)
    if len(wanted) <= _SHORT_CLAIM:
        by_pronoun = _PRONOUN_CLAIM.search(given.partition(". ")[0])
        if by_pronoun and _claim(by_pronoun[1]) == wanted[1:]:
            return agree("makes the same claim", certain=False)
        return _compare_short(wanted, said, question)
    topic = question.asked_gist
    essential = set(wanted) - topic or set(wanted)
    shared = essential.intersection(said)
    numbers_kept = all(root in said for root in essential if root.isdecimal())
    if len(shared) < _ENOUGH * len(essential) or not numbers_kept:
        return differ("too few of the reference's words", certain=False)
    if wanted.count("not") != said.count("not") or _contradicts(wanted, said):
        return differ("says the opposite", certain=False)
    return agree("most of the reference's words", certain=False)


def picks_briefly(expected: str, given: str, question: Question) -> bool:
    """Whether a word or two pick what a sentence does: "Lev" for "Lev broke it", or "lower"."""
    if given.count(" ") > 2 or expected.count(" ") < 2:
        return False
    if " or " not in question.asking and not question.asking.startswith("Who"):
        return False
    wanted, said, asked = words.gist(expected), words.gist(given), question.asked_gist
    if not said or not words.NEGATORS.isdisjoint(wanted):
        return False
    if offered := _EITHER_WORD.search(question.asking):
        picks = [root for root in words.gist(" ".join(offered.groups())) if root in wanted]
        return picks == said
    rest = set(wanted[len(said) :])
    is_subject = wanted[: len(said)] == said and expected.split()[-1].islower()
    is_asked = question.asking.startswith("Who") and not rest.isdisjoint(asked)
    return is_subject and is_asked and rest <= question.gist


def gives_the_news(expected: str, given: str, question: Question) -> bool:
    """Whether a short phrase is most of what a plain sentence adds to its question."""
    if given.count(" ") > _SHORT_CLAIM or not is_sentence(expected) or _QUALIFIES.search(expected):
        return False
    wanted, said = words.gist(expected), words.gist(given)
    if f" {' '.join(said)} " not in f" {' '.join(wanted)} " or not question.text:
        return False
    news = set(wanted).difference(question.gist)
    left_out = news.difference(said)
    is_plain = words.NEGATORS.isdisjoint(wanted) and all(map(str.isalpha, left_out))
    return is_plain and len(news) > 2 * len(left_out) and left_out.isdisjoint(_TELLING)


def _news(sentence: str, question: Question) -> str:
    """The few closing words that a sentence adds when it restates the question to answer it."""
    known = words.outline(question.text)
    written = [word for word in words.split(sentence) if words.is_content(words.stem(word))]
    is_new = [known.isdisjoint(words.outline(word)) for word in written]
    count = sum(is_new)
    return (
        " ".join(written[-count:])
        if 0 < count < min(4, len(written)) and all(is_new[-count:])
        else ""
    )


def says_opposite(expected: str, given: str) -> bool:
    wanted = words.gist(expected)
    return not _CONTRASTED.isdisjoint(wanted) and _contradicts(wanted, words.gist(given))


def _contradicts(wanted: list[str], said: list[str]) -> bool:
    return any(
        not group.isdisjoint(wanted) and group.intersection(said).difference(wanted)
        for group in _OPPOSITES
    )


def _compare_short(wanted: list[str], said: list[str], question: Question) -> Comparison:
    """A short claim's words must all be there, in order and close together."""
    positive = [root for root in wanted if root != "not"]
    for start in (i for i, root in enumerate(said) if positive and root == positive[0]):
        stretch = _stretch(positive, said, start)
        if stretch is not None:
            denied = said[max(0, start - 1) : start + len(stretch)].count("not")
            if denied != wanted.count("not") or _contradicts(wanted, stretch):
                return differ("says the opposite", certain=False)
            ends_on_it = said[start:] == wanted and "not" not in said[:start]
            return agree("makes the same claim", certain=ends_on_it)
    # The subject may go unsaid where the question supplies it.
    unsaid = [root for root in wanted if root not in said]
    topic = question.asked_gist
    if said and [root for root in wanted if root in said] == said and set(unsaid) <= question.gist:
        names_predicate = wanted[-len(said) :] == said or set(unsaid) <= topic
        if names_predicate and "not" not in unsaid and not set(said) <= topic:
            return agree("gives the claim's key words", certain=False)
    facts = question.gist if words.may_hold(question.text, {*positive}) else set()
    is_closed = facts.issuperset(positive) and len(facts.intersection(said)) >= len(positive) > 1
    return differ("makes another claim", certain=is_closed and " or " not in question.asking)


def _stretch(wanted: list[str], said: list[str], start: int) -> list[str] | None:
    end = start + 1
    for root in wanted[1:]:
        if root not in said[end : end + 4]:
            return None
        end = said.index(root, end) + 1
    return said[start:end]
