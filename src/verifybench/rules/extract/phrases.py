"""Read a worded answer from a statement."""

import re

from verifybench.rules import words
from verifybench.rules.compare import dates
from verifybench.rules.extract.clauses import main_clause
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.question import Question

_WANTS_REASON = re.compile(
    r"(?i)\b(?:why|explain|reason|contrapositive|converse|inverse|negation)\b"
)
_ONE_WAY_CONDITION = re.compile(r"(?:(?<=ufficient)|(?<=ecessary)),? (?:and |but |though )?not")
_ENDS_IN_BOLD = re.compile(r"[a-z]: \*\*([^*]++)\*\*\.?\Z")
_LONGEST_BOLD = 200
_MORE_BRACKETS = re.compile(r"[\s)\]}>]*\}")


def read_phrase(statement: Statement, question: Question) -> Answer | None:
    text = "\n".join(statement.nearby) or statement.text
    if "**" in text and (bold := _ENDS_IN_BOLD.search(text[-_LONGEST_BOLD:])):
        text = bold[1]
    # A box around closing brackets ends at the line's last brace, not at its first.
    if not any(map(str.isalnum, text)) and (more := _MORE_BRACKETS.match(statement.after)):
        text += "}" + more[0][:-1]
    text = "; ".join(filter(None, (trimmed(plain(line)) for line in text.split("\n"))))
    text = _ONE_WAY_CONDITION.sub(" but not", text) if "not" in text else text
    claim = main_clause(text, statement.marked) if " " in text or "，" in text else text
    if claim != text and not _needs_the_rest(claim, question):
        text = trimmed(claim)
    return Answer(text) if text.strip(".,:;!?…") else None


def read_date(statement: Statement, question: Question) -> Answer | None:
    answer = read_phrase(statement, question)
    return (
        answer if answer and (dates.dates_in(answer.text) or dates.times_in(answer.text)) else None
    )


def read_passage(statement: Statement, question: Question) -> Answer | None:
    """Every clause, where each may hold a piece of the answer."""
    lines = "\n".join(statement.passage or statement.nearby or [statement.text]).split("\n")
    return Answer("; ".join(filter(None, (trimmed(plain(line)) for line in lines))))


def read_claim(statement: Statement, question: Question) -> Answer | None:
    """As `read_phrase`, where a whole sentence is expected and a reply may take a few to say it."""
    if not statement.passage:
        return read_phrase(statement, question)
    phrases = (read_phrase(Statement(text, marked=False), question) for text in statement.passage)
    return Answer(". ".join(phrase.text for phrase in phrases if phrase), certain=False)


def _needs_the_rest(claim: str, question: Question) -> bool:
    """Whether a reason is what was asked for, or the clause only repeats the question."""
    asking = question.asking
    if _WANTS_REASON.search(asking):
        return True
    offers_several = " or " in asking or asking.partition(":")[2].count(",") > 1
    return not offers_several and set(words.gist(claim)) <= question.asked_gist
