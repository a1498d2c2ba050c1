"""Find answers that tags, JSON fields and code fences set apart."""

import json
import re

from verifybench.rules.extract.found import Mark, Place

_LAST_ANGLED_TAG = re.compile(
    r"(?s).*(<(?:(?i:(?:final[ _-]?)?answer|ans|final|result)|答案|\|begin_of_box\|)>)"
)
_CLOSING_ELEMENT = re.compile(
    r"<(?<![^\n>]<)((?i:solution|conclusion))>\s*+([^\n<]++)\s*+</\1>\s*+\Z"
)
_PLACEHOLDERS = ("and", "...")
"""As in an instruction to answer "between <answer> and </answer>"."""
_LONGEST_UNCLOSED = 200
_OBJECT_ENDS = ("}", "```", '"')

_ANSWER_FIELD = re.compile(r"""(?<=[aA]nswer)\\?["']\s*+:\s*+""")
_OTHER_FIELD = re.compile(
    r'"(?i:final\w*|\w*(?:result|choice|option|label|output|prediction)s?|ans(?:wers)?|value'
    r'|select\w+)" ?:\s*+'
)
_STRING = re.compile(r"""\\?"((?>(?:[^"\\]++|\\.)*))"|'([^']*+)'""", re.DOTALL)
_FIELD_END = re.compile(r"""\s*+(?:,\s*+["'][\w ]++["']\s*+:|,?\s*+\}|\Z)""")
_LAST_FIELD = re.compile(r"(.*?)\s*+\}\s*+(?:```)?\s*+\Z")
_BARE_VALUE = re.compile(r"[^,}\n]++")
_LATEX_OR_ESCAPE = re.compile(r"""\\(?:u[0-9a-fA-F]{4}|["\\/]|[nt](?![a-z]))""")
_DECODER = json.JSONDecoder()
_LONGEST_FIELD = 100_000


def last_tag(text: str, limit: int) -> Place | None:
    start, opening = text.rfind("[ANSWER]", 0, limit) if "]" in text else -1, "[ANSWER]"
    if (
        ">" in text
        and (angled := _LAST_ANGLED_TAG.match(text, 0, limit))
        and angled.start(1) > start
    ):
        start, opening = angled.start(1), angled[1]
    if start < 0:
        return None
    inside = start + len(opening)
    closing = opening.replace("begin", "end") if "|" in opening else f"{opening[0]}/{opening[1:]}"
    end = text.find(closing, inside, limit)
    if end >= 0 and text[inside:end].strip() in _PLACEHOLDERS:
        return Place(Mark.TAG, start, end, "")
    if end >= 0:
        return Place(Mark.TAG, start, end + len(closing), text[inside:end].strip())
    # Where the closing tag is the signal to stop, it is left out of the reply.
    is_whole = limit - inside < _LONGEST_UNCLOSED
    return Place(Mark.TAG, start, limit, text[inside:limit].strip() if is_whole else "")


def closing_element(text: str) -> Place | None:
    """Some prompts want the answer in these tags and some the work, so only a line counts."""
    found = _CLOSING_ELEMENT.search(text, len(text) - _LONGEST_UNCLOSED) if ">" in text else None
    return found and Place(Mark.TAG, found.start(), len(text), found[2].strip())


def last_field(text: str, limit: int) -> Place | None:
    """An object's answer field, which outranks whatever its other fields say."""
    if '"' not in text and "':" not in text:
        return None
    at = text.rfind('nswer"', 0, limit)
    at = max(at, text.rfind("nswer'", at + 1, limit))
    name = _ANSWER_FIELD.match(text, at + len("nswer"), limit) if at >= 0 else None
    if name is None and text.endswith(_OBJECT_ENDS) and text.startswith(("{", "```json")):
        name = next(reversed(list(_OTHER_FIELD.finditer(text, 0, limit))), None)
    if name is None:
        return None
    value, end = _value(text, name.end(), min(limit, name.end() + _LONGEST_FIELD))
    object_end = text.rfind("}", end, limit) + 1
    return Place(Mark.FIELD, name.start(), object_end or end, value.strip())


def _value(text: str, start: int, limit: int) -> tuple[str, int]:
    """Models' JSON is often invalid, above all around LaTeX, so strings are read leniently."""
    if string := _STRING.match(text, start, limit):
        if _FIELD_END.match(text, string.end(), limit):
            return _unescaped(string[string.lastindex or 0]), string.end()
    elif text.startswith(("[", "{"), start):
        try:
            end = start + _DECODER.raw_decode(text[start:limit])[1]
            return text[start:end], end
        except (ValueError, RecursionError):
            pass
    elif (bare := _BARE_VALUE.match(text, start, limit)) and _FIELD_END.match(text, bare.end()):
        return "" if bare[0].strip() == "null" else bare[0], bare.end()
    last = _LAST_FIELD.match(text, start, limit)
    return (last[1], last.end(1)) if last else ("", limit)


def _unescaped(string: str) -> str:
    if "\\" not in string:
        return string
    return _LATEX_OR_ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), string)


def last_fence(text: str, limit: int) -> Place | None:
    end = text.rfind("```", 0, limit)
    start = text.rfind("```", 0, max(end, 0))
    if start < 0 or text.count("```", 0, start) % 2:
        return None
    return Place(Mark.FENCE, start, end + 3, text[start : end + 3])
