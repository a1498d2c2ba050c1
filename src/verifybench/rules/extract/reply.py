"""Reduce a completion to what the model itself said, after its thinking."""

import re

from verifybench.core.reply_formats import (
    TOOL_CALLS,
    TOOL_RESULTS,
    any_of,
    reply_start,
    without_end_tokens,
)
from verifybench.rules.extract.marks import closing_element
from verifybench.rules.extract.statement import PLEASANTRY
from verifybench.rules.text.languages import phrases
from verifybench.rules.text.markup import without_struck_out

_TOOL_TEXT = TOOL_CALLS | TOOL_RESULTS
_TOOL_START = re.compile(rf"{any_of(_TOOL_TEXT)}|(?<=</search>)\s*+<result>")
_CALL_START = re.compile(any_of(TOOL_CALLS))
_MAY_HOLD_TOOLS = re.compile(f"<(?:{any_of(mark[1:] for mark in _TOOL_TEXT if mark[0] == '<')})")
_OTHER_TOOL_STARTS = tuple(mark for mark in _TOOL_TEXT if mark[0] != "<")
_WRAPPER = re.compile(
    r"<(?:[|｜](?!(?:begin|end)_of_box)[\w▁]{1,30}[|｜]|eo[ea]"
    r"|/?(?i:response|output|solution|conclusion))>"
)
_HEADINGS = sorted(
    {
        form
        for one in phrases(lambda language: language.heading)
        for form in (one.title(), one.upper())
    }
)
_NEW_TURN = re.compile(
    rf"\n[#*\[【 ]*+(?P<heading>{any_of(_HEADINGS)})"
    r"(?:(?P<number> ?\d{1,3}+)(?:\.(?= )|\**+ ?[:：])|\**+(?: ?[:：]|[\]】]))"
)
_GLUED_TURN = re.compile("Human:")
"""Where special tokens are skipped, a base model's next document begins with no line break."""
_OBSERVATION = re.compile(
    r"(?m)^(Action[^\n]*+\n++)Observation ?\d*+:(?:(?s:.{0,4000}?)(?=^(?:Thought|Action|Final))|.*)"
)
_NEW_USER = re.compile(r"<\|(?:endoftext|end_of_text|im_start)\|>")
_ANSWERED = re.compile(
    r"(?i)answer(?: is|\W{0,2}:|>)\s*\S|boxed|#### |\nA: |答案|答[:：]|\A.{1,40}\Z|</\w++>\Z"
)
_SIGN_OFF = re.compile(
    rf"(?i:{PLEASANTRY})(?!.*\b(?:answer|or|but|not|wrong)\b)[A-Za-z ,'’]{{8,}}+[.!?]\W{{0,4}}"
    r"|\**Confidence\**:\** [\d.]++%?|(?<=\n\n)---++"
)
_MOST_SIGN_OFFS = 3
_LAST_LINES = 300
_MOST_TURNS = 8
_SHORTEST_ECHO = 12


def after_thinking(completion: str) -> str | None:
    """None where the thinking never ends."""
    if (start := reply_start(completion)) is None:
        return None
    return without_end_tokens(completion[start:]).strip().removeprefix("thought\n")


def tool_calls(reply: str) -> str:
    """What the reply's calls hold, a line apart. Empty where it has none, or leaves one open."""
    calls, at = [], 0
    while start := _CALL_START.search(reply, at):
        at = reply.find(TOOL_CALLS[start[0]], start.end())
        if at < 0:
            return ""
        calls.append(reply[start.end() : at].strip())
    return "\n".join(calls)


def own_words(reply: str, question: str) -> tuple[str, bool]:
    """A reply less tool text, a turn that it runs on into, and any copy of the question.

    Also whether it ends in tool text, and so was still at work.
    """
    is_working = False
    if "\r" in reply:
        reply = reply.replace("\r\n", "\n")
    has_tags = ">" in reply
    if (has_tags and _MAY_HOLD_TOOLS.search(reply)) or any(
        map(reply.__contains__, _OTHER_TOOL_STARTS)
    ):
        reply, is_working = _without_tool_text(reply)
    if "\nObservation" in reply:
        kept = _OBSERVATION.sub("", reply)
        reply, is_working = kept, is_working or (kept != reply and reply.startswith(kept))
    if question and (len(question) >= _SHORTEST_ECHO or reply == question):
        reply = reply.replace(question, "\n")
    reply = _first_turn(reply, _NEW_TURN)
    if _GLUED_TURN.pattern in reply:
        reply = _first_turn(reply, _GLUED_TURN)
    if has_tags:
        reply = _first_turn(reply, _NEW_USER)
        end = element.start if (element := closing_element(reply)) else len(reply)
        reply = without_wrappers(reply[:end]) + reply[end:]
    return _without_sign_off(without_struck_out(reply).strip()), is_working


def _without_sign_off(reply: str) -> str:
    for _ in range(_MOST_SIGN_OFFS):
        at = reply.rfind("\n", -_LAST_LINES)
        if at < 0 or not _SIGN_OFF.fullmatch(reply, at + 1):
            break
        reply = reply[:at].rstrip()
    return reply


def without_wrappers(reply: str) -> str:
    return _WRAPPER.sub("", reply)


def _without_tool_text(reply: str) -> tuple[str, bool]:
    kept, at = [], 0
    while start := _TOOL_START.search(reply, at):
        kept.append(reply[at : start.start()])
        ending = _TOOL_TEXT.get(start[0], "</result>")
        end = reply.find(ending, start.end())
        at = len(reply) if end < 0 else end + len(ending)
    return "\n".join([*kept, reply[at:]]), not reply[at:].strip()


def _first_turn(reply: str, opening: re.Pattern[str]) -> str:
    """A base model may answer, and then go on to set and answer a question of its own."""
    at = 0
    for _ in range(_MOST_TURNS):
        if not (turn := opening.search(reply, at)):
            break
        before = reply[max(0, turn.start() - _LAST_LINES) : turn.start()].strip()
        if _ANSWERED.search(before) and not before.endswith(":") and not _is_next_part(turn):
            return without_end_tokens(reply[: turn.start()])
        at = turn.end()
    return reply


def _is_next_part(turn: re.Match[str]) -> bool:
    """Whether "Problem 2" follows the reply's own "Problem 1"."""
    is_numbered = turn.groupdict().get("number")
    return bool(is_numbered) and turn.string.find(turn["heading"], 0, turn.start()) >= 0
