"""Read which numbered statements an answer picks: "①③", "I and III", "(1)(3)"."""

import re
import unicodedata

from verifybench.rules.extract import stance
from verifybench.rules.extract.clauses import contrasted, main_clause
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.question import Question

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII")
_SIGN = r"[①-⑨⑴-⑼❶-❾➀-➈Ⅰ-Ⅷ]"
_NUMERAL = re.compile(
    rf"{_SIGN}|(?<![\w.])(?:[1-9]|I{{1,3}}|IV|VI{{0,3}}|i{{1,3}}|iv|vi{{0,3}})(?!\w|\.\d)", re.ASCII
)
_FILLING = re.compile(r"(?i)[\s,;、，()（）{}&和]|\b(?:and|only|both|statements?)\b")
_DISTINCTIVE = re.compile(rf"{_SIGN}|\b(?:II|IV|VI|ii|iv)|\(\d\) ?\(\d\)|\bI only")
_MAY_BE_STYLED = re.compile(r"[IVi]|circled|\) ?\(")
_PRONOUN = re.compile(r"\bI (?!and|only|is|or)(?=[a-z])")
_CIRCLED = re.compile(r"\\(?:text)?circled\s*\{?(\d)\}?")


def _shown(text: str) -> str:
    return trimmed(plain(_CIRCLED.sub(lambda digit: chr(ord("①") + int(digit[1]) - 1), text)))


def _number(numeral: str) -> str:
    if numeral.upper() in _ROMAN:
        return str(_ROMAN.index(numeral.upper()) + 1)
    return str(int(unicodedata.numeric(numeral)))


def numbers_in(text: str) -> list[str]:
    return [_number(numeral) for numeral in _NUMERAL.findall(_shown(text))]


def is_numeral_list(text: str) -> bool:
    """Whether the text is only numerals, in a style that no quantity is written in."""
    if len(text) > 100 or (text.isascii() and not _MAY_BE_STYLED.search(text)):
        return False
    text = _shown(text)
    return bool(_DISTINCTIVE.search(text)) and not _FILLING.sub("", _NUMERAL.sub("", text))


def _is_rejected(clause: str) -> bool:
    return bool(stance.REJECTION.search(clause)) or clause.endswith(("错误", "不正确"))


def read_numerals(statement: Statement, question: Question) -> Answer | None:
    text = main_clause(_shown(", ".join(statement.nearby) or statement.text))
    text = question.options.get(text.strip("()"), text)
    if text.isascii() and text.isdecimal():
        return Answer(", ".join(text), certain=len(text) == 1)
    picked = " ".join(part for part in contrasted(text) if not _is_rejected(part))
    numerals = _NUMERAL.findall(_PRONOUN.sub("", picked))
    if not numerals:
        return None
    return Answer(", ".join(dict.fromkeys(numerals)), statement.marked, hedged=" or " in picked)
