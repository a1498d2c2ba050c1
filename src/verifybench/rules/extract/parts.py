"""Read one answer for each part of a question with numbered parts."""

import re
from itertools import islice

from verifybench.rules.extract.boxes import boxes_from_end
from verifybench.rules.extract.find import CUE_WINDOW, LONGEST_ANSWER, find_answer
from verifybench.rules.extract.sentences import first_sentence
from verifybench.rules.extract.spans import has_prose
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.extract.values import read_value
from verifybench.rules.question import Question

MOST_PARTS = 8
_SUMMARY = 200
_NUMBERINGS = (
    ("1", "2", "3", "4", "5"),
    ("I", "II", "III", "IV"),
    ("Ⅰ", "Ⅱ", "Ⅲ"),
    ("i", "ii", "iii", "iv"),
    ("a", "b", "c", "d", "e"),
)
_LABEL = re.compile(
    r"""(?<![^\s{;,*$]) (?: (?:Part\ )? \( (\w{1,3}) \) | Part\ (\w{1,3})\b )
      | ^ [#* ]*+ (\w) [.)] (?=\ )""",
    re.VERBOSE | re.MULTILINE,
)
_BREAK_IN_BOX = re.compile(
    r"""(?: (?: ^ | [;,] | \\\\ | \\q?quad ) [\s&\\]*+ (?: text\w*\{\s* )?
            \( (?: [1-5a-e] | I{1,3} | i{1,3} ) \) [:\s]*+ \}? (?:\\\ )? ) | (?<!\\);""",
    re.VERBOSE,
)


def boxed_parts(reply: str, question: Question) -> list[str]:
    """The distinct boxed results in reading order, with boxes of several parts taken apart."""
    parts: list[str] = []
    for box in islice(boxes_from_end(reply), 2 * MOST_PARTS):
        if box.closed and len(box.content) <= LONGEST_ANSWER:
            pieces = [piece.strip() for piece in _BREAK_IN_BOX.split(box.content)]
            parts += [_value(piece, question) for piece in reversed(pieces) if piece]
    return list(dict.fromkeys(parts))[:MOST_PARTS][::-1]


def _value(piece: str, question: Question) -> str:
    if piece.count("}") > piece.count("{"):
        piece = "\\text{" + piece
    answer = read_value(Statement(piece), question) if has_prose(piece) else None
    return answer.text if answer else piece


def section_answers(reply: str, question: Question) -> list[str]:
    """The results of each numbered section: its boxes, or else the value that it ends on."""
    reply = reply[-CUE_WINDOW:]
    labels = list(_LABEL.finditer(reply))
    runs = [run for numbering in _NUMBERINGS if (run := _last_run(labels, numbering))]
    # "1." and "2." may only number the steps of one part, so "(1)" and "Part 1" come first.
    run = max(runs, key=lambda run: (run[0][3] is None, run[-1].start()), default=[])
    ends = [*(label.start() for label in run[1:]), len(reply)]
    results = []
    for label, end in zip(run, ends, strict=False):
        section = reply[label.end() : end].strip(" :*$\n")
        if boxed := boxed_parts(section, question):
            results += boxed
        elif (answer := _unboxed(section, question)) and not answer.hedged:
            results.append(answer.text)
    return results


def _unboxed(section: str, question: Question) -> Answer | None:
    """A section of one line sums a part up, and may give it several values."""
    if len(section) < _SUMMARY and first_sentence(section) == section and "\n" not in section:
        return read_value(Statement(section), question)
    return find_answer(section, question, read_value)


def _last_run(labels: list[re.Match[str]], numbering: tuple[str, ...]) -> list[re.Match[str]]:
    """The last labels that count up from the first, if there are at least two."""
    best: list[re.Match[str]] = []
    run: list[re.Match[str]] = []
    for label in labels:
        name = label[label.lastindex or 0]
        if run and label[3] and not run[0][3]:
            continue
        if name == numbering[0]:
            run = [label]
        elif run and numbering[len(run) : len(run) + 1] == (name,):
            run.append(label)
            best = run
    return best
