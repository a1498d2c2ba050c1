"""Tell the mathematics in a sentence from the words around it."""

import re
from dataclasses import dataclass

from verifybench.rules.extract.sentences import DELIMITED_MATHS

_MATHS_WORD = r"""
    (?: sqrt | cbrt | a?(?:rc)?(?:sin|cos|tan|cot|sec|csc)h? | log | ln | lg | exp | pi | abs | mod
      | inf | oo | floor | ceil | Rs )
"""
_NUMBER_WORD = r"""
    (?i: zero | (?<!the\ )(?<!this\ )(?<!that\ )
         one (?! ; | \ (?:of|can|that|is|must|could|might|may|more)\b)
       | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve
       | (?:thir|four|fif|six|seven|eigh|nine)teen
       | (?:twen|thir|for|fif|six|seven|eigh|nine)ty )
"""
_NUMBER_TAIL = r"""
    (?: hundred | thousand | [mb]illion | hal(?:f|ves)
      | (?: third | quarter | fourth | fifth | sixth | seventh | eighth | ninth | tenth ) s? )
"""
# A short run of letters that touches a sign is a product of variables, as in "ab + 1".
_PROSE_WORD = rf"""
    (?<![A-Za-z\\\d^_=+/]) (?<![^*]\*) (?<!(?<!text)\{{) (?! {_MATHS_WORD} (?![A-Za-z]) )
    (?: [A-Za-z]{{4,}}+
      | [A-Za-z]{{2,3}}+ (?! [\d^_(] | (?<!and)/ | (?<![oft])(?<!\bis)\ [=+^] )
      | [aAI] (?= \ [a-z]{{2}} | ['’][a-z] ) | (?<=[a-z]\ ) a (?=\ \$?\d) )
    (?: ['’][a-z]+ )?
"""
_PROSE = re.compile(rf"(?=[A-Za-z]){_PROSE_WORD} | [\u3000-\u9fff]", re.VERBOSE)
_PIECE = re.compile(
    rf"""
      (?P<delimited> {DELIMITED_MATHS} )
    | \\(?:text\w*|math\w+|operatorname) \{{ [^{{}}]*+ \}}
    | \b (?P<spelled> (?i:negative\ |minus\ )? {_NUMBER_WORD}
                      (?: (?:[ -]|(?<=hundred)\ and\ ) (?:{_NUMBER_WORD}|{_NUMBER_TAIL}) \b )*+
                      (?: \ and\ a\ (?:half|third|quarter) )? ) \b
    | (?P<prose> {_PROSE_WORD} | (?!(?<=\d)[万亿]) [\u3000-\u9fff，：\n`"“”]
               | (?<![\w)])\*\* | \*\*(?![\w(-])
               | (?<!\d\ ):(?=\ ) | (?<!Rs)\.(?=\ ) | (?<=\d)(?:st|nd|rd|th)\b )
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMAND = re.compile(r"\\[A-Za-z]+")
_TWO_LETTERS = re.compile(r"[A-Za-z]{2}")
_HAS_VALUE = re.compile(
    r"[\d\\π∞√∅½⅓⅔¼¾①-⑨²³⁰-⁹]|\bpi\b|[A-Za-z] ?[=<>^+*/] ?[A-Za-z]"
    r"|\A-?[b-z]\Z|[a-z]\([a-z]\)|\|[a-z]\|"
)
_LEADING = re.compile(r"(?:[\s,;:)!?'’]|\.(?!\d)|[-–—](?=\s)|Rs\.?)*+")
_ALIGNMENT = re.compile(r"\\(?:begin|end)\{(?:align|equation)\w*\*?\}|(?:\\\\\s*)?&(?==)")
_TRAILING = " \t,;:.．-–—(?'’"
_DELIMITER_LENGTHS = {"$$": 2, "\\[": 2, "\\(": 2, "\\b": 0}


@dataclass(frozen=True, slots=True)
class Span:
    start: int
    end: int
    text: str


def has_prose(text: str) -> bool:
    may_have = not text.isascii() or _TWO_LETTERS.search(_COMMAND.sub("", text))
    return bool(may_have and _PROSE.search(text))


def maths_spans(text: str) -> list[Span]:
    spans = []
    start = 0
    for piece in _PIECE.finditer(text):
        if piece.lastgroup is None or piece[0].startswith(("\\begin{pm", "\\begin{bm")):
            continue
        spans += _undelimited(text, start, piece.start())
        start = piece.end()
        if piece["delimited"]:
            width = _DELIMITER_LENGTHS.get(piece[0][:2], 1)
            inner = _ALIGNMENT.sub("", piece[0][width : len(piece[0]) - width]).strip().rstrip(".,")
            spans.append(Span(piece.start(), start, inner))
        elif piece["spelled"]:
            spans.append(Span(piece.start(), start, piece[0].lower()))
    return spans + _undelimited(text, start, len(text))


def _undelimited(text: str, start: int, end: int) -> list[Span]:
    """The stretch between two words, less the sentence's own punctuation, if it holds a value."""
    if end - start < 2 and not text[start:end].isalnum():
        return []
    if text[start:].startswith("(") and text[start - 1 : start].isalpha():
        return []  # A call in a program.
    leading = _LEADING.match(text, start, end)
    start = leading.end() if leading else start
    value = text[start:end].rstrip(_TRAILING)
    if value.startswith("(") and value.count("(") > value.count(")") + value.count("]"):
        start, value = start + 1, value[1:]
    elif value.endswith(")") and value.count(")") > value.count("(") + value.count("["):
        value = value[:-1]
    return [Span(start, start + len(value), value)] if _HAS_VALUE.search(value) else []
