"""Find the letters that label options, and tell them from words, names and variables."""

import re
from typing import NamedTuple

from verifybench.rules.markup import plain, trimmed
from verifybench.rules.options import Options

_NAME = r"(?i:(?:the\ )?(?:answer\ )?(?:options?|choices?|statements?|letter|both)\ |选项?)"
_SEPARATOR = r"(?:\s*+(?:[,;、，&+和]|\band\b)\s*+(?:and\ )?|\s+)"
_ONLY_LETTERS = re.compile(
    rf"""[<\[{{]? {_NAME}? (?: [(\[（"']? (?: [A-Z]++ | [a-z] ) [)\]）"']? [.:]? (?![a-z])
         (?: {_SEPARATOR} {_NAME}? )? )++ [>\]}}]?""",
    re.VERBOSE,
)
_LETTERS = re.compile(r"(?<![A-Za-z])(?:[A-Z]+|[a-z])(?![A-Za-z])")
_LEADING = re.compile(
    rf"""[\s"'“]*+ (?P<named>{_NAME})?
        (?: [(\[（] (?P<enclosed>[A-Za-z]) [)\]）] [:.]?
          | (?P<punctuated>[A-Za-z]) (?: [):：）] | \.(?![a-z]\.|\ ?[A-Z]\.) )
          | (?P<bare>[A-Z]) (?! [\w'’=^(] | \ ?[=<>+*] | -\w ) )""",
    re.VERBOSE | re.ASCII,
)
_MENTION = re.compile(
    r"""(?i: \b(?:options?|choices?|statements?|answer|hypothesis|explanation) )
        \ \(? (?P<named> [A-Z] | [b-h] | a(?=\)) ) \b
      | (?<!\w) [(\[] (?P<enclosed>[A-Za-z]) [)\]]
      | (?<![\w'’=^/°-]) (?<!\d\ ) (?P<bare>[A-Z])
        (?! [\w'’=^(/-] | \ ?(?:[=<>+*∩∪]|\\c[au]p) | \.[A-Z] )""",
    re.VERBOSE | re.ASCII,
)
_NAMED_THING = re.compile(r"(?i)\b(?:points?|vitamin|set|vertex|angle|matrix|type|group|event) \Z")
_AFTER_A_LABEL = re.compile(
    r" (?:is|and|or|are|was|must|seems|best|fits|matches|because|since|as|only|has)\b"
)


class Label(NamedTuple):
    letter: str
    start: int
    end: int
    punctuated: bool = False


def is_label(letter: str, options: Options) -> bool:
    """Scraped questions lose labels, so one or two past the last still count."""
    return ord(letter) <= max(ord(max(options, default="H")) + 2, ord("E"))


def only_letters(text: str) -> list[str] | None:
    """The groups of letters in a text that holds nothing else, as "(A) and (C)" or "AC, D"."""
    if len(text) == 1:
        return [text.upper()] if text.isascii() and text.isalpha() else None
    if not _ONLY_LETTERS.fullmatch(text):
        return None
    return [group.upper() for group in _LETTERS.findall(text)]


def leading_label(text: str, start: int, options: Options) -> Label | None:
    """The label at `start`. It ends after its option's text, where that follows."""
    found = _LEADING.match(text, start)
    if found is None:
        return None
    letter = found[found.lastgroup or 0].upper()
    end = _after_own_text(text, found.end(), options.get(letter, ""))
    unclear = found["bare"] and not found["named"] and end == found.end()
    if not is_label(letter, options) or (unclear and _is_word(letter, text, end)):
        return None
    return Label(letter, start, end, punctuated=not found["bare"])


def mentioned_labels(text: str, options: Options) -> list[Label]:
    labels = []
    for found in _MENTION.finditer(text):
        letter = found[found.lastgroup or 0].upper()
        is_other = found["bare"] and (
            _is_word(letter, text, found.end()) or _NAMED_THING.search(text[: found.start()][-9:])
        )
        if found["enclosed"] and found["enclosed"].islower():
            is_other = letter not in options
        if is_label(letter, options) and not is_other:
            labels.append(Label(letter, *found.span()))
    return labels


def _after_own_text(text: str, position: int, option: str) -> int:
    option = trimmed(plain(option)).lower()
    found = text.lower().find(option, position, position + len(option) + 3) if option else -1
    end = found + len(option)
    return position if found < 0 or text[end : end + 1].isalnum() else end


def _is_word(letter: str, text: str, end: int) -> bool:
    """Whether "A" or "I" is the article or the pronoun here."""
    goes_on = text[end : end + 1] == " " and text[end + 1 : end + 2].isalnum()
    return letter in "AI" and goes_on and not _AFTER_A_LABEL.match(text, end)
