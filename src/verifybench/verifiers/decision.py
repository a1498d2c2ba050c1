"""Reading a judge's decision from its reply."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifybench.core.failure import Cause
from verifybench.models import Reply, require_answer

_DRESSING = r"(?:\\[a-z]{1,8}\{|</?(?:b|strong|em|i)>|[^\w?]|_){0,24}?"
"""Markdown, LaTeX and punctuation around a marker or a label."""
_WORD_END = r"(?![^\W_])"
_CLOSERS = r"""[ \t*_`"'”’)\]}>$]{0,12}"""
_NOT_A_DECISION = re.compile(
    # "Yes/No", "Yes?", "Yes if it is right", "No clear answer"; but "No because it differs".
    rf"{_CLOSERS}(?:\?|[/|][ *]*\w|(?!(?:because|since|as|the|it|this)\b)[a-z])"
    r"|-\w|, (?:if|or|unless)\b",
    re.IGNORECASE,
)
_AN_ALTERNATIVE = re.compile(r"\b(?:or|otherwise|else|not)[^\w.!?]*\Z", re.IGNORECASE)
_OPEN_QUOTE = re.compile(
    r"""\A(?:\s*>|\t|    )|“[^”]*\Z|(?<![^\s(\[*_:])(?:"[^"]*|['‘][^'’]*|`[^`]*)\Z"""
)
_SENTENCE_START = re.compile(r"(?:\A|[.!?](?=[\s<]))\s*(?:</\w+>)?[\W_]*\Z")
_WORD = re.compile(r"[^\W_]+")
_NEARBY = 400
_COPIED_WORDS = 4


class _Mention(NamedTuple):
    """A marker and a label, somewhere in a text."""

    correct: bool
    match: re.Match[str]

    @property
    def before(self) -> str:
        start = self.match.start()
        return self.match.string[max(0, start - _NEARBY) : start]

    @property
    def line_so_far(self) -> str:
        return self.before.rpartition("\n")[2]

    @property
    def is_decision(self) -> bool:
        return not (
            _NOT_A_DECISION.match(self.match.string, self.match.end())
            or _AN_ALTERNATIVE.search(self.line_so_far)
        )

    @property
    def ends_text(self) -> bool:
        return not _WORD.search(self.match.string, self.match.end())

    @property
    def is_in_quotes(self) -> bool:
        is_in_block = self.match.string.count("```", 0, self.match.start()) % 2
        return bool(is_in_block or _OPEN_QUOTE.search(self.line_so_far))

    @property
    def is_json_field(self) -> bool:
        return '":' in self.match[0]

    def may_repeat(self, shown_words: str) -> bool:
        """Whether it is set as a quotation is: led into by other words, or amid copied ones."""
        lead = _WORD.findall(self.before)[-_COPIED_WORDS:]
        return bool(
            self.is_in_quotes
            or not _SENTENCE_START.search(self.line_so_far)
            or self.before.rstrip(" \t\n*_#-").endswith((":", ",", '\n"', "“"))
            or (lead and _words(" ".join([*lead, self.match[0]])) in shown_words)
        )


class DecisionReader:
    """Finds `marker` followed by one of the labels, in any case and dressing.

    With `bare`, for a prompt that asks for no marker, a reply may open with the label alone.
    """

    def __init__(
        self, marker: str, accept: Sequence[str], reject: Sequence[str], bare: bool = False
    ) -> None:
        self._accepted = {_words(label) for label in accept}
        self._wanted = f"'{marker}:' followed by {' or '.join([*accept, *reject])}"
        labels = "|".join(map(_spelled, sorted([*accept, *reject], key=len, reverse=True)))
        label = rf"{_DRESSING}(?P<label>{labels}){_WORD_END}"
        lead = rf"(?<![^\W_]){_spelled(marker)}{_WORD_END}(?:{_DRESSING}is\b)?"
        self._marked = re.compile(lead + label, re.IGNORECASE)
        self._bare = re.compile(rf"\A{label}", re.IGNORECASE) if bare else None

    def __call__(self, reply: Reply, shown: str) -> bool:
        """The judge's own last decision, or `FailureError`. `shown` is the data that it saw."""
        answer = require_answer(reply)
        decisions = [one for one in self._mentions(self._marked, answer) if one.is_decision]
        if self._bare and not self._marked.search(answer):
            for mention in self._mentions(self._bare, answer):
                if mention.is_decision:
                    return mention.correct
        if not decisions:
            raise reply.failure(Cause.UNDECIDED, f"the reply holds no {self._wanted}")

        planted = {one.correct for one in self._mentions(self._marked, shown)}
        shown_words = _words(shown) if planted else ""
        own = [
            one for one in decisions if not (one.correct in planted and one.may_repeat(shown_words))
        ]
        # Some judges set their own decision in quotes, but then it ends the reply.
        unquoted = [one for one in own if one.is_json_field or not one.is_in_quotes]
        own = unquoted or [one for one in own if one.ends_text]
        if own and (
            own[-1].correct not in planted or self._is_beyond_doubt(own[-1], reply, shown_words)
        ):
            return own[-1].correct
        raise reply.failure(Cause.UNDECIDED, "the reply's decision may be a quotation")

    def _is_beyond_doubt(self, decision: _Mention, reply: Reply, shown_words: str) -> bool:
        """The data holds this very decision, so it must end the reply, uncontradicted.

        The whole reply is searched, since a quoted `</think>` makes what precedes it look like
        thinking.
        """
        *earlier, last = self._mentions(self._marked, reply.text)
        is_contradicted = any(
            one.correct != decision.correct and one.is_decision and not one.may_repeat(shown_words)
            for one in earlier
        )
        return decision.ends_text and not last.may_repeat(shown_words) and not is_contradicted

    def _mentions(self, pattern: re.Pattern[str], text: str) -> Iterator[_Mention]:
        for match in pattern.finditer(text):
            yield _Mention(_words(match["label"]) in self._accepted, match)


def asks_for(marker: str, prompt: str) -> bool:
    return re.search(_spelled(marker), prompt, re.IGNORECASE) is not None


def _spelled(phrase: str) -> str:
    """A pattern for the phrase's words, however they are spaced."""
    words = [re.sub("judge?ment", "judge?ment", word) for word in _words(phrase).split()]
    return r"[\W_]{1,4}".join(words)


def _words(text: str) -> str:
    return " ".join(_WORD.findall(text.lower()))
