"""Find answers that words or tags announce: "the answer is", `<answer>`, JSON, `####`."""

import re
from collections.abc import Iterator

from verifybench.rules.extract import patterns, roles, stance
from verifybench.rules.extract.labels import only_letters
from verifybench.rules.extract.sentences import first_sentence, sentence_around
from verifybench.rules.extract.statement import Statement
from verifybench.rules.markup import plain, trimmed

MOST_CUES = 40
"""How many of the words that might begin a cue are looked at, from the end."""
LONGEST_STATEMENT = 1_500

_LINK = r"""
    [*_\s]{0,6}+
    (?: (?P<verb> (?: (?:would|should|must|will|could|might|may|has\ to|seems\ to|appears\ to)
                      \ (?:\w+ly\ |also\ )?be
                    | is | are | was | remains | becomes | equals ) \b [*_]*+ [ ]?[:：]? )
      | [:：=] | [-–—](?=\ ) | ->|→ )
"""
_CUE = re.compile(
    rf"""
      answer (?P<tag> > )
    | (?: (?<=change\ my\ ) | (?<=changing\ my\ ) | (?<=revise\ my\ ) ) answer\ to\b
    | answer \\?["'] \s*:\s* (?P<json>)
    | answers? (?: \ (?:to|for|of|in|here|choice|option|based|given|from|among|therefore|then)\b
                   (?! \ \(?[a-j]\)?\ is )
                   [^.:\n]{{0,80}}? | ,\ (?:\w+,|which) | \ ?\([^()\n]{{2,30}}\) )?? {_LINK}
    | answers? [*_]*+ [ ]*+ (?P<heading> \n | \}} )
    | (?: option | choice ) s? (?: \ (?:here|that|which|among|for)\b [^.:\n]{{0,80}}? )??
      {_LINK.replace("?P<verb>", "?:")}
    | results? [*_]*+ (?: : | \ (?:is|are) \b :? | \ *+\n )
    | correct\ (?: value | result | solution | number | total | one | response | word | name )
      {_LINK.replace("?P<verb>", "?:")}
    | 正确的?(?:选项|结果) [是为:：]
    | 答案 (?: 应该?|就)? [*\s]*+ (?: [是为選选] [:：]? | [:：】] | \n )
    | [故应以]选 [:：]? | 答[:：]
    """,
    re.VERBOSE,
)
_ANCHORS = ("answer", "option", "choice", "result", "correct ")
_CHINESE_ANCHORS = ("答", "故选", "应选", "以选", "正确")
_PREFERRED = re.compile(
    r"\b(?:correct|right|best|final|closest|nearest|my|(?:most|more) \w+|only \w+|matching) \**\Z"
)
_NOT_OURS = re.compile(
    rf"""
      \b(?: reference | gold | expected | your | their | his | her | wrong | incorrect | previous
          | initial | earlier | original | first | naive | tempting | other | remaining
          | to | each | no | sample )
        \ (?:final\ )? \Z
    | \b(?: if | whether | suppose | assum\w+ | unless | false | wrong | incorrect | impossible
          | doubt | deny | thought | claims | thinks | {stance.WITHHOLDING} )
        \ (?:that\ )? (?:the|my|our)\ (?:\w+\ )? \Z
    | </ \Z
    """,
    re.VERBOSE,
)
_HEADING_LEAD = re.compile(r"(?:\A|\n|\{)[#*_\s]*+(?:\w+ )?\Z")
_COMMENT = re.compile(
    r"""(?: (?:indeed|also|therefore|thus|already|now|fully)\ )?
        (?: correct(?!\ (?:option|answer|choice)) | right(?=\W*\Z) | consistent | reasonable
          | verified | confirmed | based | derived | obtained | supported | rounded | expressed
          | given\ (?:in|as|to|above) | written | in\ (?:\w+\ ){0,2}(?:form|terms) | unique
          | exact\b | accurate | the\ same | (?:as\ )?(?:shown|stated|above) | boxed | justified
          | not\ (?:listed|among|in\ the|one\ of|available|an\ option|provided) )""",
    re.VERBOSE | re.IGNORECASE,
)
_FILLER = re.compile(
    r"""(?: [\s:：] | \*\*(?=[\s:]) | that\b
          | ,?\ ? (?: therefore | thus | indeed | simply | clearly | definitely | actually | still
                    | probably | (?:most\ )?likely | as\ follows ) \b ,? )*+""",
    re.VERBOSE,
)
_OTHER_FIELD = re.compile(
    r'"(?:final\w*|\w*(?:result|choice|option|label|output|prediction)s?|ans(?:wers)?|value'
    r'|select\w+)" ?: *+'
)
_JSON_VALUE = re.compile(
    r"""\\?"((?:[^"\\]|\\.)*+)" | '([^']*+)'
      | \[(.*?)\] (?= \s*+ (?: ,\s*+["'][\w ]++["']: | \} | \Z ) )
      | ([^,}\n]+)""",
    re.VERBOSE,
)
_JSON_ESCAPE = re.compile(r"""\\(?:u([0-9a-fA-F]{4})|(["\\/])|n(?![a-z]))""")
_LAST_LINE = re.compile(r"[^#]*+#### *+(?!Step|Part|Case)([^#].*)|A(?::|ns[.:]) (\S+(?: \S+){0,2})")
_CONTEXT = 50
_LONGEST_RUN_STEP = 200


def cued(text: str) -> Iterator[tuple[Statement, int]]:
    """Announced answers, last first, each with the place where it ends."""
    if ("####" in text or "A:" in text or "Ans" in text[-60:]) and (line := _last_line(text)):
        yield Statement(line, binding=False), len(text)
    lowered = patterns.lowered(text)
    # In an object, the answer field outranks whatever later fields say.
    is_object = lowered.endswith(("}", "```"))
    field = lowered.rfind('answer":') if is_object else -1
    if is_object and field < 0 and (fields := list(_OTHER_FIELD.finditer(lowered))):
        yield _json(text, fields[-1])
    for cue in _cues_from_end(lowered, field + len('answer":') if field >= 0 else None):
        statement, end = _read(text, cue)
        if statement.text:
            statement.hedged = _offers_several(statement, cue, text)
            yield statement, end


def _read(text: str, cue: re.Match[str]) -> tuple[Statement, int]:
    if cue["tag"]:
        return _tagged(text, cue)
    return _announced(text, cue) if cue["json"] is None else _json(text, cue)


def _last_line(text: str) -> str | None:
    """Word problems end with "#### 12" or "A: 12"."""
    line = _LAST_LINE.fullmatch(text[-LONGEST_STATEMENT:].rpartition("\n")[2])
    return line[line.lastindex or 0] if line and "answer" not in line[0].lower() else None


def _cues_from_end(lowered: str, end: int | None = None) -> Iterator[re.Match[str]]:
    anchors = _ANCHORS if lowered.isascii() else _ANCHORS + _CHINESE_ANCHORS
    places = {anchor: lowered.rfind(anchor, 0, end) for anchor in anchors}
    for _ in range(MOST_CUES):
        anchor = max(places, key=places.__getitem__)
        place = places[anchor]
        if place < 0:
            return
        places[anchor] = lowered.rfind(anchor, 0, place)
        cue = _CUE.match(lowered, place)
        if cue and _announces(cue):
            yield cue


def _lead(cue: re.Match[str]) -> str:
    return cue.string[max(0, cue.start() - _CONTEXT) : cue.start()]


def _announces(cue: re.Match[str]) -> bool:
    lead = _lead(cue)
    if cue[0].startswith(("option", "choice")):
        return bool(_PREFERRED.search(lead))
    if cue[0].startswith("result"):
        return lead.endswith("final ")
    if cue[0].startswith("correct"):
        return lead.endswith("the ") and not _NOT_OURS.search(lead)
    if cue["tag"]:
        return lead.endswith(("<", "<final_"))
    if cue["json"] is not None and lead.endswith('"'):
        return True
    if cue["heading"]:
        return bool(_HEADING_LEAD.search(lead))
    return not _NOT_OURS.search(lead) and not stance.TO_THE_GRADER.search(lead.rpartition("\n")[2])


def _tagged(text: str, cue: re.Match[str]) -> tuple[Statement, int]:
    end = cue.string.find("answer>", cue.end())
    if end < 0:
        # Where the closing tag is the signal to stop, it is left out of the reply.
        rest = text[cue.end() :].strip()
        is_whole = len(rest) < _LONGEST_RUN_STEP and not roles.is_cut_off(rest)
        return Statement(rest if is_whole and "<" not in rest else "", certain=False), len(text)
    content = text[cue.end() : end].rpartition("</")[0]
    return Statement(content.strip()), end + len("answer>")


def _json(text: str, cue: re.Match[str]) -> tuple[Statement, int]:
    """Read the value by hand: models' JSON is often invalid, above all around LaTeX."""
    value = _JSON_VALUE.match(text, cue.end(), cue.end() + LONGEST_STATEMENT)
    if value is None or (value[4] or "").startswith(('"', "null")):
        return Statement("null", withdrawn=True), len(text)
    content = value[value.lastindex or 0]
    if value[3] is not None:
        content = content.replace('"', "") if "[" not in content else f"[{content}]"
    content = _JSON_ESCAPE.sub(
        lambda escape: chr(int(escape[1], 16)) if escape[1] else escape[2] or "\n", content
    )
    object_end = text.find("\n}", value.end())
    return Statement(content.strip()), object_end if object_end >= 0 else len(text)


def _announced(text: str, cue: re.Match[str]) -> tuple[Statement, int]:
    filler = _FILLER.match(text, cue.end())
    start = filler.end() if filler else cue.end()
    window = text[start : start + LONGEST_STATEMENT]
    content = first_sentence(window.partition("</answer>")[0])
    if len(content) >= LONGEST_STATEMENT - 1:
        content = text[start:].partition("\n")[0]
    if (
        content.endswith("?")
        or stance.ends_in_dismissal(content)
        or (cue["verb"] and _COMMENT.match(content))
    ):
        return Statement(""), 0
    last_word = content.rsplit(None, 1)[-1] if content else ""
    end = start + window.find(last_word, max(0, len(content) - len(last_word))) + len(last_word)
    # "The answer is a whole number, as expected" is a remark; "Answer: ..." never is.
    may_be_remark = cue["verb"] and len(content.split()) > 4 and not roles.GIVES_UP.search(content)
    is_weak = may_be_remark or cue[0].startswith(("option", "choice", "correct"))
    binding = not is_weak or _lead(cue).endswith("final ")
    certain = " if " not in content and " but " not in content
    supposed = " would " in cue[0] and (
        " for " in cue[0] or stance.supposes(sentence_around(text, cue.start(), end))
    )
    return Statement(content, binding=binding, certain=certain, supposed=supposed), max(start, end)


def _offers_several(statement: Statement, cue: re.Match[str], text: str) -> bool:
    """Whether the cue lists candidates, or ends a run of like cues that name other answers."""
    if cue[0].startswith("answers") and _lead(cue).endswith(("possible ", "candidate ")):
        return True
    sign = "<" if cue["tag"] else ""
    start = cue.string.rfind(sign + cue[0], max(0, cue.start() - _LONGEST_RUN_STEP), cue.start())
    earlier = _CUE.match(cue.string, start + len(sign)) if start >= 0 else None
    if earlier is None:
        return False
    other, end = _read(text[: cue.start()] + " ", earlier)
    if trimmed(plain(other.text)) in ("", trimmed(plain(statement.text))):
        return False
    if only_letters(trimmed(statement.text)) and any(map(str.isdigit, other.text)):
        return False  # A value, and then the option that holds it.
    between = cue.string[end : cue.start()].lstrip(" \n.,;")
    return _lead(earlier).endswith(between) or between.startswith("or ")
