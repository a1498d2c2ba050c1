"""Taking a chat template's marks off a prompt or a reply."""

import re

# The special tokens that open a user's turn, by family of models.
_USER_HEADERS = (
    "<|im_start|>user",
    "<|start_header_id|>user<|end_header_id|>",
    "<|start_of_role|>user<|end_of_role|>",
    "<|header_start|>user<|header_end|>",
    "<|im_user|>user<|im_middle|>",
    "<|start|>user<|message|>",
    "<start_of_turn>user",
    "<seed:bos>user",
    "<|USER_TOKEN|>",
    "<｜User｜>",
    "<|user|>",
    "[INST]",
)
# A reply stops at one of these, and padding may follow.
_REPLY_ENDS = (
    "<|im_end|>",
    "<|endoftext|>",
    "<|end_of_text|>",
    "<|eot_id|>",
    "<|eom_id|>",
    "<|eot|>",
    "<|end|>",
    "<|return|>",
    "<|user|>",
    "<|END_OF_TURN_TOKEN|>",
    "<｜end▁of▁sentence｜>",
    "<end_of_turn>",
    "<seed:eos>",
    "<eos>",
    "</s>",
    "<pad>",
)
_USER_ENDS = (*_REPLY_ENDS, "<｜Assistant｜>", "<|assistant|>", "[/INST]")


def _any_of(marks: tuple[str, ...]) -> str:
    return "|".join(map(re.escape, marks))


_LAST_USER_HEADER = re.compile(rf"(?s).*(?:{_any_of(_USER_HEADERS)})(?:<\|im_sep\|>)?")
_USER_END = re.compile(_any_of(_USER_ENDS))
# Matched against the reversed reply, so that it is tried once and not from every position.
_REVERSED_ENDS = re.compile(rf"(?:\s*+(?:{_any_of(tuple(end[::-1] for end in _REPLY_ENDS))}))*+")
# Decoding without special tokens leaves only the roles' names.
_BARE_USER_HEADER = re.compile(r"(?s).*(?<![\w ])user\n")
_BARE_REPLY_HEADER = re.compile(r"(?:assistant|model)\s*+(?:<think>\s*+(?:</think>\s*+)?)?\Z")
_LONGEST_HEADER = 64


def last_user_turn(prompt: str) -> str:
    """The question in a prompt that a chat template laid out; any other prompt as it is."""
    if header := _LAST_USER_HEADER.match(prompt):
        return until_turn_ends(prompt[header.end() :]).strip()
    end = _BARE_REPLY_HEADER.search(prompt, max(len(prompt) - _LONGEST_HEADER, 0))
    if end and (header := _BARE_USER_HEADER.match(prompt, 0, end.start())):
        return prompt[header.end() : end.start()].strip()
    return prompt


def until_turn_ends(text: str) -> str:
    return _USER_END.split(text, 1)[0]


def without_end_tokens(reply: str) -> str:
    if not reply.rstrip().endswith(_REPLY_ENDS):
        return reply
    return _REVERSED_ENDS.sub("", reply[::-1], 1)[::-1]
