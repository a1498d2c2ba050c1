"""Reduce a completion to the part that counts."""

import re
from collections import deque

from verifybench.rules.markup import without_struck_out
from verifybench.rules.notation.spelling import restore_escapes

_THINKING_TAG = re.compile(
    r"""<(?: (?P<closes> /(?:seed:)?(?:think|thinking|thought|reasoning|scratchpad)>
                       | \|end_of_thought\|> | \|channel\|>final<\|message\|> )
           | (?:seed:)?(?:think|thinking|thought|reasoning|scratchpad)>
           | \|begin_of_thought\|> | \|channel\|>analysis )""",
    re.VERBOSE,
)
_OTHER_SPELLINGS = {
    "K]": {"[THINK]": "<think>", "[/THINK]": "</think>"},
    "▷": {"◁think▷": "<think>", "◁/think▷": "</think>"},
    "R]": {"[ANSWER]": "<answer>", "[/ANSWER]": "</answer>"},
    "</": {
        f"<{end}{name}>": f"<{end}answer>"
        for name in ("ans", "final", "result")
        for end in ("", "/")
    },
    "|>": {"<|begin_of_box|>": "<answer>", "<|end_of_box|>": "</answer>"},
}
_SPECIAL_TOKEN = re.compile(
    r"<(?:[|｜][\w▁]{1,30}[|｜]|/s|eos|end_of_turn|pad|/?(?:response|output|solution))>"
)
_EMPTY_BOX = re.compile(r"\\boxed\{\}(?![\s)\]>]{0,200}\})")
_ANSWERED = re.compile(r"[Aa]nswer(?: is|:) \S|boxed|#### ")
_LONGEST_BARE = 200
_SHORTEST_ECHO = 12


def visible_reply(completion: str, question: str = "") -> str:
    """What follows the thinking, less special tokens and any copy of the question.

    Empty where the thinking never ends.
    """
    completion = completion.rpartition("</think>")[2] if ">" in completion else completion
    for sign, spellings in _OTHER_SPELLINGS.items():
        if sign[0] in completion and sign in completion:
            for theirs, ours in spellings.items():
                completion = completion.replace(theirs, ours)
    if "<" in completion and ">" in completion:
        completion = _SPECIAL_TOKEN.sub("", _after_thinking(completion))
    if len(question) >= _SHORTEST_ECHO or completion.strip() == question:
        completion = completion.replace(question, "\n")
    completion = without_struck_out(completion)
    return (_before_next_question(completion) if question else completion).strip()


def _before_next_question(reply: str) -> str:
    """A base model may answer, and then go on to set and answer a question of its own."""
    for heading in ("\nQuestion: ", "\nQ: "):
        answered, found, _ = reply.partition(heading)
        if found and _ANSWERED.search(answered[-_LONGEST_BARE:]):
            return answered
    return reply


def visible_reference(reference: str) -> str:
    """As `visible_reply`, and with the damage undone that data sets suffer on their way."""
    if reference.isalnum():
        return reference
    if len(reference) < _LONGEST_BARE:
        reference = restore_escapes(reference)
    if "\\boxed{}" in reference:
        reference = _EMPTY_BOX.sub("", reference)
    return visible_reply(reference)


def _after_thinking(reply: str) -> str:
    for last in deque(_THINKING_TAG.finditer(reply), maxlen=1):
        return reply[last.end() :] if last["closes"] else ""
    return reply
