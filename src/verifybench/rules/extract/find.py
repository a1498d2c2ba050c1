"""Decide which statement a text commits to, and read the answer from it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from verifybench.rules.extract import prose, roles, stance
from verifybench.rules.extract.boxes import last_boxed
from verifybench.rules.extract.cues import cued
from verifybench.rules.extract.sentences import first_sentence
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.question import Question

Reader = Callable[[Statement, Question], Answer | None]
"""Reads an answer of one kind from a statement, or gives None where it holds none."""

CUE_WINDOW = 20_000
"""Cues are looked for in this many of the last characters."""
LONGEST_ANSWER = 4_000
"""A longer statement is not read, and agrees only with its exact copy."""
_REST_OF_LIST = re.compile(
    r"""\ ? (?: \\\) | \$ )
        ( (?: ,?\ (?:and\ )? (?: \\\( (?:[^\\]|\\[^()])++ \\\) | \$ [^$]++ \$ ) )++ ) \.?""",
    re.VERBOSE,
)
_MOST_CUES_READ = 6
_LONGEST_LEAD_IN = 4
_SHORTEST_REMARK = 4


def find_answer(reply: str, question: Question, read: Reader) -> Answer | None:
    for statement in statements(reply, question):
        is_readable = len(statement.text) <= LONGEST_ANSWER
        if is_readable and " " in statement.text:
            _weigh_wording(statement)
        if statement.withdrawn:
            return None
        answer = read(statement, question) if is_readable else None
        if answer is None and statement.binding:
            answer = Answer(statement.text, fits=False)
        if answer is not None:
            answer.certain &= statement.certain
            answer.hedged |= statement.hedged
            answer.either = statement.either
            answer.denied = statement.text.startswith(("not ", "Not ", "\\text{not"))
            return answer
    return None


def _weigh_wording(statement: Statement) -> None:
    """Note what holds for every kind of answer: "anything but", "not this but that", "either"."""
    text = statement.text
    if "thing " in text or "none " in text:
        text = stance.NOTHING_BUT.sub("is", text)
    claim, _, remark = text.partition("; ")
    if remark and stance.DISOWNING.search(remark) and not stance.DISOWNING.search(claim):
        text = claim
    statement.withdrawn |= bool(stance.EXCLUSION.match(text))
    if replaced := stance.NOT_THIS_BUT.match(text):
        text = text[replaced.end() :]
    statement.text, rivals = stance.RIVAL_INSIDE.subn(" or ", text)
    statement.either |= " or " in statement.text and bool(rivals or stance.UNDECIDED.match(text))


def statements(reply: str, question: Question) -> Iterator[Statement]:
    """Where the answer may stand, in order of precedence: the last marked place comes first."""
    if "boxed" in question.text and _quotes_boxed_option(reply, question):
        reply = reply.replace("\\boxed", "")
    box, box_end = last_boxed(reply)
    tail = reply[max(box_end, len(reply) - CUE_WINDOW) :]
    if box and len(tail) < _SHORTEST_REMARK:
        yield box
        return
    supposed: list[Statement] = []
    for statement, end in islice(cued(tail), _MOST_CUES_READ):
        sequel = tail[end:]
        if statement.supposed:
            supposed.append(statement)
            continue
        if sequel and statement.binding and len(statement.text.split()) > _LONGEST_LEAD_IN:
            # A wordy statement with no answer in it may only lead to one.
            yield from _in_light_of(sequel, replace(statement, binding=False), question)
            yield from islice(prose.unmarked(sequel, question), 1)
        yield from _in_light_of(sequel, statement, question)
    if box:
        if more := _REST_OF_LIST.fullmatch(tail[:LONGEST_ANSWER]):
            box.text += more[1]
        yield from _in_light_of(tail, box, question)
    else:
        yield from prose.unmarked(tail if box_end else reply, question)
    yield from supposed


def _quotes_boxed_option(reply: str, question: Question) -> bool:
    """Scraped questions sometimes keep a box on an option. A copy of the list picks nothing."""
    options = question.options.values()
    return any("boxed" in text for text in options) and all(text in reply for text in options)


def _in_light_of(sequel: str, statement: Statement, question: Question) -> Iterator[Statement]:
    """A marked statement, as qualified or replaced by the text that follows it."""
    if len(sequel) < _SHORTEST_REMARK:
        yield statement
        return
    sequel = sequel[: prose.OPENING] + sequel[prose.OPENING :][-prose.CLOSING :]
    later = prose.new_conclusion(sequel, question)
    if later and later.text != statement.text.strip("*$. "):
        yield later
    if rival := stance.RIVAL_AFTER.match(sequel):
        other = first_sentence(sequel[rival.end() : rival.end() + 200])
        statement.text = f"{statement.text.rstrip('.')} or {other.strip(' }).')}"
        statement.after, statement.nearby, statement.either = "", (), True
    if statement.text.startswith("not ") and (instead := stance.REPLACEMENT.match(sequel)):
        statement = Statement(first_sentence(sequel[instead.end() :]))
    statement.hedged |= bool(stance.INDECISION.search(sequel))
    if retraction := stance.RETRACTION.search(sequel):
        for later in prose.unmarked(sequel[retraction.start() :], question):
            later.certain = False
            yield later
        statement.certain = False
        statement.withdrawn = bool(stance.DISAVOWAL.search(sequel))
    elif stance.DOUBT.search(sequel) and len(sequel) > 60:
        statement.certain = False
        statement.withdrawn = roles.is_cut_off(sequel)
    yield statement
