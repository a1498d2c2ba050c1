"""Respell an answer so that the lexer meets each thing in one form."""

import re
import unicodedata

# A LaTeX command that went through a string literal lost its backslash and first letter.
_LOST_ESCAPES = {"\f": r"\f", "\b": r"\b", "\t": r"\t", "\r": r"\r", "\a": r"\a", "\v": r"\v"}
_LOST_ESCAPE = re.compile(r"[\f\x08\a\v](?=[a-z])|\t(?=ext|imes|heta|frac|an\b)|\r(?=ight|ho\b)")
_DOUBLED_BACKSLASH = re.compile(r"\\\\(?=[a-zA-Z]{2}|[(){}\[\]%$,])")

_SUPERSCRIPTS = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᵏᵐᵗᵀ]+")
_SUBSCRIPTS = re.compile("[₀-₎ₐ-ₜᵢⱼ]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_OVERLINED_DIGITS = re.compile("(?:[0-9][\u0304\u0305])+")
_CIRCLED_NUMBER = re.compile("[①-⒛]")
# Applied before NFKC, which would turn these into plain letters or leave them apart.
_LOOK_ALIKES = str.maketrans(
    {letter: rf"\mathbb{{{name}}}" for letter, name in zip("ℝℤℕℚℂ", "RZNQC", strict=True)}
    | dict.fromkeys("−–—‐‑‒", "-")
    | dict.fromkeys("⁄∕", "/")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("′’", "'")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff", "")
    | {"″": "''", "”": "''", "、": ",", "。": ".", "∶": ":", "【": "[", "】": "]"}
)

_SURE_SEPARATOR = r"\{,\}|,\\!\s?|\\[,;: ]|~|'|_(?=\d{3}_)|(?<=_\d{3})_"
_SURELY_GROUPED = re.compile(rf"(?<![\d.])\d{{1,3}}(?:(?:{_SURE_SEPARATOR})\d{{3}})+(?!\d)")
_PERHAPS_GROUPED = re.compile(
    r"(?<![\d.^_])(?<!\d[, ])[1-9]\d{0,2}(?:(?:,\d{3})+|(?:,\d\d)+,\d{3}|(?: \d{3})+)(?![, ]?\d)"
)
_THREE_DIGITS = re.compile(r"\D\d{3}(?!\d)")
_NOT_A_DIGIT = re.compile(r"\D")
_TIMES_AS_X = re.compile(r"(?<=\d) [xX] (?=\d)|(?<=\d) ?[xX] ?(?=10\^)")
_NEXT_ASSIGNMENT = re.compile(
    r"(?<=[\w})\]$]) ?(?:\\q?quad|\n)[\s$]{0,9}(?=[A-Za-z](?:_\{?\w\}?)? ?=)"
)
_CHOOSE = re.compile(
    r"(?<![\w})])(?:\{\})?[_^]\{?(\w{1,4})\}?([CP])_\{?(\w{1,4})\}?|\b(\d+)([CP])(\d+)\b"
)
_SPACED_ARRAY = re.compile(r"\s*\[(?:[\d\s.;/\[\]]|-(?=[\d.]))+")
_BETWEEN_ENTRIES = re.compile(r"(?<=[\d.])\s+(?=[-\d.])|(?<=\])\s*(?=\[)")
_LONE_DOLLAR = re.compile(r"(?<!\\)\$(?=\s?[\d.])")


def respell(text: str) -> str:
    if not text.isprintable():
        text = _LOST_ESCAPE.sub(lambda found: _LOST_ESCAPES[found[0]], text)
    if not text.isascii():
        text = _respell_unicode(text)
    if "\\\\" in text and ("\\\\begin" in text or "\\begin" not in text):
        text = _DOUBLED_BACKSLASH.sub(r"\\", text.replace("\\\\\\\\", "\\\\ "))
    if text.count("$") == 1:
        text = _LONE_DOLLAR.sub(r"\\$", text)
    if "x" in text or "X" in text:
        text = _TIMES_AS_X.sub("*", text)
    if "quad" in text or "\n" in text:
        text = _NEXT_ASSIGNMENT.sub(", ", text)
    if "C" in text or "P" in text:
        text = _CHOOSE.sub(_as_counting_function, text)
    if "[" in text and _SPACED_ARRAY.fullmatch(text):
        text = _BETWEEN_ENTRIES.sub(", ", text)
    return text


def join_thousands(text: str, *, doubtful: bool) -> tuple[str, bool]:
    """Drop the separators in long numbers, and say whether one might part two numbers instead.

    `1,000` is one number; `100,200` is one only if `doubtful` separators are to be dropped.
    """
    if not _THREE_DIGITS.search(text):
        return text, False
    text = _SURELY_GROUPED.sub(lambda found: _NOT_A_DIGIT.sub("", found[0]), text)
    in_doubt = False

    def join(found: re.Match[str]) -> str:
        nonlocal in_doubt
        if ",0" not in found[0] and " 0" not in found[0]:
            if _in_brackets(text[: found.start()]) and ", " not in text:
                return found[0]
            in_doubt = True
            if not doubtful:
                return found[0]
        return _NOT_A_DIGIT.sub("", found[0])

    return _PERHAPS_GROUPED.sub(join, text), in_doubt


def _in_brackets(before: str) -> bool:
    opened = sum(map(before.count, ("(", "[", "\\{", "\\langle"))) + before.startswith("{")
    closed = sum(map(before.count, (")", "]", "\\}", "\\rangle")))
    return opened - before.count("\\(") - before.count("\\[") > closed - before.count("\\)")


def _respell_unicode(text: str) -> str:
    text = _SUPERSCRIPTS.sub(r"^{\g<0>}", text)
    text = _SUBSCRIPTS.sub(r"_{\g<0>}", text)
    text = _VULGAR_FRACTION.sub(_as_fraction, text)
    text = _CIRCLED_NUMBER.sub(r" \g<0>,", text).rstrip(",")
    text = _OVERLINED_DIGITS.sub(lambda found: rf"\overline{{{found[0][::2]}}}", text)
    return unicodedata.normalize("NFKC", text.translate(_LOOK_ALIKES)).translate(_LOOK_ALIKES)


def _as_counting_function(found: re.Match[str]) -> str:
    total, letter, chosen = filter(None, found.groups())
    return f" n{letter}r({total},{chosen})"


def _as_fraction(found: re.Match[str]) -> str:
    top, bottom = unicodedata.normalize("NFKC", found[0]).split("⁄")
    return rf"\frac{{{top}}}{{{bottom}}}"
