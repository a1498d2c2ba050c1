"""Split a bounded piece of text into sentences, keeping mathematics and lists whole."""

import re

from verifybench.rules.markup import as_matrix

DELIMITED_MATHS = r"""
      \$\$ [^$]++ \$\$
    | \\\[ (?: [^\\] | \\[^\[\]] )*+ \\\]
    | \\\( (?: [^\\] | \\[^()] )*+ \\\)
    | \\begin\{\w+\*?\} (?: [^\\] | \\(?!begin|end). )*+ \\end\{\w+\*?\}
    | \$ (?<!\\\$) (?! \d[\d,.]*+ \s+ [a-z]{2,}\b ) (?: [^$\n\\] | \\. )++ \$ (?!\d)
"""
"""A verbose pattern. A dollar sign that reads as money opens nothing."""

CONCLUSION_LEAD = "Conclusion:"
"""What becomes of a heading that brings in the conclusion."""

_BLOCK = re.compile(
    rf"```(?P<language>[a-z]*)\n(?P<code>(?:[^`]|`(?!``))*+)```|{DELIMITED_MATHS}",
    re.VERBOSE | re.DOTALL,
)
_BOUNDARY = re.compile(
    rf"""(?=[$\\.?!。！？])
    (?: (?: {DELIMITED_MATHS} )
        (?P<in_maths> (?: (?<=\.\$) | (?<=\.\$\$) | (?<=\.\\\)) | (?<=\*\}}) | (?<=\\\]) )
                      (?= \s*+ [A-Z][a-z] ) )?
      | (?P<end> (?: [.?] | (?<![\d)])! ) [.?!]*+ ["'”’*)]*+ (?=\s) | [。！？] ) )""",
    re.VERBOSE,
)
_MAY_END = re.compile(r"[.?!]\S*+\s|[。！？]|\\\]|\*\}|\.\$|\.\\\)")
"""Far quicker to search for than a boundary, which has to pass over mathematics."""
_ABBREVIATION = re.compile(
    r"""[(*"“'‘]*+ (?: [A-Z]\.(?=[A-Z]) )*+
        (?: Mrs? | Ms | Dr | Prof | St | Mt | Rs | Jr | Sr | vs | approx | i\.e | e\.g | sq
            | No(?=\.\s\d)
            | [A-Z] (?! \.\s+ (?: This | That | However | But | So | Thus | Therefore | Hence | Or
                                | Wait | Actually
                                | (?: A | (?<=is\ ...) [A-Z][a-z]++ ) \ [a-z]+ )\b )
          )\.\s""",
    re.VERBOSE,
)
_BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)]|#{1,6}|>(?=\s+\w))\s+(?=\S)")
_SIGN_BULLET = re.compile(r"(?:[*•]|-(?=\s+[^\d\s\\])|#{1,6}|>(?=\s+\w))\s+(?=\S)")
_LATER_BULLET = re.compile(r"\n *+(?:-|\d{1,2}[.)]) ")
_ITEM = re.compile(
    r"""(?P<bullet> [-*•+]\s ) | (?P<number> \d{1,2}[.)]\s ) | (?P<letter> \**\(?[A-Z][.):] )
      | (?P<row> \| ) | (?P<field> [*\w -]{2,25} : \** \ .{1,12} \Z )""",
    re.VERBOSE,
)
_STEP = re.compile(r"\A\S+ (?:Therefore|Thus|Hence|So)\b|(?: [A-Za-z]{2,}+\b\S*+){5}")
"""Makes a numbered line a step of the work, and no item of a list."""
_INNER_STOP = re.compile(r"[.?!]\S*+\s|[。！？].")
_HEADING = re.compile(
    r"""^ (?: \#{1,4}\ [^\n=.]*+ | \*\* (?:Conclusion|Summary|Step\ \d) [^\n*=]*+ \*\* )
        (?= \n\s*+\S )""",
    re.VERBOSE | re.MULTILINE,
)
_CLOSING_TITLE = re.compile(r"(?i)conclusion|summary|result|final|answer")
_RULE = re.compile(r"[-*_=`\s]*+|\\\[ \\\]|\$\$ \$\$")
_RUNS_ON = re.compile(r"(?:[:：,=]|\b(?:is|are|be|get|and|or))\**\Z")
_DISPLAY = ("$$", "\\[", "\\begin")
_LONGEST_ITEM = 200


def sentences(text: str) -> list[str]:
    found = []
    for line in _lines(_BLOCK.sub(_on_one_line, text)):
        start = 0
        may_divide = "\n" not in line and _MAY_END.search(line)
        for boundary in _BOUNDARY.finditer(line) if may_divide else ():
            if _ends_sentence(boundary):
                found.append(line[start : boundary.end()].strip())
                start = boundary.end()
        found.append(line[start:].strip())
    return [sentence for sentence in found if sentence]


def first_sentence(text: str) -> str:
    text = text.strip()
    if text[:1] not in "-*•#>" and "\n" not in text and not _INNER_STOP.search(text):
        return text
    return next(iter(sentences(text)), "")


def sentence_around(text: str, start: int, end: int) -> str:
    """Roughly, the sentence that holds a place."""
    before = text[max(0, start - _LONGEST_ITEM) : start].rpartition("\n")[2].rpartition(". ")[2]
    after = text[end : end + _LONGEST_ITEM].partition("\n")[0].partition(". ")[0]
    return f"{before} {text[start:end][:_LONGEST_ITEM].replace('.', '')} {after}"


def _ends_sentence(boundary: re.Match[str]) -> bool:
    if boundary["end"] is None:
        return boundary["in_maths"] is not None
    last_word = boundary.string.rfind(" ", 0, boundary.start()) + 1
    return not _ABBREVIATION.match(boundary.string, last_word)


def _on_one_line(block: re.Match[str]) -> str:
    """A program states no answer, though its output may."""
    is_program = block["language"] in ("python", "py", "cpp", "java", "javascript")
    return "" if is_program else " ".join(as_matrix(block["code"] or block[0]).split())


def _as_lead(heading: re.Match[str]) -> str:
    """A heading says nothing, unless it brings in the conclusion."""
    return CONCLUSION_LEAD if _CLOSING_TITLE.search(heading[0]) else ""


def _lines(text: str) -> list[str]:
    """Lines, each with what completes it: a formula, or a list of items on inner lines."""
    lines: list[str] = []
    list_style = None
    # A lone "2. " is a number that ends a sentence.
    bullets = _BULLET if _LATER_BULLET.search(text) else _SIGN_BULLET
    for raw in _HEADING.sub(_as_lead, text).split("\n"):
        line = raw.strip()
        if _RULE.fullmatch(line):
            continue
        previous = lines[-1] if lines else ""
        style = _item_style(line)
        if bullet := bullets.match(line):
            line = line[bullet.end() :]
        if line.startswith("=") and previous:
            lines[-1] += " " + line
        elif style and style == list_style:
            lines[-1] += "\n" + line
        elif _RUNS_ON.search(previous[-8:]) or _continues(previous, line):
            lines[-1] += " " + line
        else:
            lines.append(line)
        list_style = style
    return lines


def _item_style(line: str) -> str | None:
    item = _ITEM.match(line) if len(line) < _LONGEST_ITEM else None
    if item is None or _RUNS_ON.search(line[-8:]) or (item["number"] and _STEP.search(line)):
        return None
    return item.lastgroup


def _continues(previous: str, line: str) -> bool:
    if not previous or previous[-1] in ".!?":
        return False
    if line.startswith(_DISPLAY):
        return previous[-1].isalpha()
    return previous.endswith(("$$", "\\]")) and (line[0].islower() or line[0] in ".,")
