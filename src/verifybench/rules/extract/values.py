"""Read a mathematical answer from a statement, which may be a sentence around it."""

import re
from itertools import pairwise, takewhile

from verifybench.rules import words
from verifybench.rules.compare.maths import reads_as_maths
from verifybench.rules.extract import stance
from verifybench.rules.extract.candidates import Candidate, candidates_in, count_new_values
from verifybench.rules.extract.clauses import main_clause
from verifybench.rules.extract.idioms import in_symbols
from verifybench.rules.extract.spans import Span, has_prose
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.markup import as_matrix, plain, trimmed, without_emphasis
from verifybench.rules.question import Question

_ASIDE = re.compile(
    r"""<< [^<>]*+ >>
      | \b[Ii]n\ base[ -]\d++,
      | (?<=[\s…]) \( (?! or\ | wrong\) | incorrect\) | sqrt | pi | mod | (?:in\ )?base )
        (?= [^()]{0,200}? (?<![\\\w]) (?: [A-Za-z]{2,}+\ [\w$] | [A-Za-z]{4,}+\) | [ie]\.[eg]\. ) )
        [^()]*+ \) (?!\^)""",
    re.VERBOSE,
)
_TEXT_COMMAND = re.compile(r"\\(?:text(?:bf|rm|it)?|mbox)\s*\{([^{}]*+)\}")
_DELIMITER = re.compile(r"\$|\\[(\[]")
_UNIT = re.compile(
    r"""(?: [ $*] | \\[)\], ;] )*+
        (?! (?:st|nd|rd|th)\b )
        ( \\?% | °[CF]? | \^\{?\\circ\}? | \\(?:text|mathrm)\{[^{}]*+\} (?:\^\{?\d\}?)?
        | [A-Za-zµ][A-Za-z/²³]*+ (?:\^\d)? (?:\ [A-Za-z]++){0,3} )""",
    re.VERBOSE,
)
_SEVERAL_RELATIONS = re.compile(
    r"[,;<>≤≥]\s|\\(?:[lg]eq?|[lg]eqslant|quad|text\{ ?(?:or|and)|implies|Rightarrow)\b"
)
_NAME = re.compile(r"\\?[A-Za-z]{1,6}(?:_\w|_\{\w+\})?(?:\([a-z]\))?")
_VARIABLE = re.compile(r"(?<![\\A-Za-z/])(?!x [$\d])[A-Za-z]")
_OPERATOR = ("\\int", "\\lim", "\\sum", "∫")
_NO_SOLUTION = re.compile(
    r"\b(?:has|have|is|are) no (?:real )?(?:solution|root)s?\Z|\bset is empty\Z"
    r"|\A[Nn]o (?:real|such) \w+ (?:satisf|work|exist)"
)
_CLOCK = re.compile(r"(?i)(?:[ $*~]|\\[, ]|\\text\{)*+([ap])\.?m\b")
_ASKS_COUNT = re.compile(r"[Hh]ow many|number of")
_COUNTED = re.compile(r"(?:[Hh]ow many|number of)((?: \w+){1,2})")
_NO_COUNT = re.compile(r"[{(\[]|\\[{(]|[a-z]\S*+ ?[=<>≤≥] ?\S++\Z")
_SUM_OF_AMOUNTS = re.compile(r"[\d.,]++ ?([A-Za-z&]++)(?: ?[-+] ?[\d.,]++ ?\1)++ ?")
_NOUN = re.compile(r" (?!hour|minu|seco|feet|inch|days|week|mont|year|cent)([a-z]{4})")
_ADVERBS = words.table("gives yields all along together apart only again here now away both")
_QUALIFIED = re.compile(r"(?: \w+)?,? (?:if|maybe|perhaps)\b|,? (?:and|is|are|but|except|unless)\b")
_ALTERS_AFTER = re.compile(
    r"""\ \(? (?: (?:at|and)\  )?
        ( wrong | incorrect | negative | halves | thirds | quarters | mil | grand | most | least
        | (?<=and\ ) (?: up | above | over | below | under )
        | point(?=\ \w) | times(?=\ (?:[a-z]\b|as\ )) )
        (?: (?<=point)\ \w+ | (?<=times)\ .+ )? \)? \.? \Z""",
    re.VERBOSE,
)
_ALTERS_BEFORE = re.compile(r"(?i)\A(wrong|incorrect)(?: answer)? ?[:=]? ?\Z")
_OF_A_NUMBER = re.compile(r" of \d[\d.,]*+\Z")
_ASKS_EXTREME = re.compile(r"(?i)\b(?:m(?:ax|in)\w*|\w+est|most|least)\b")
_EITHER = re.compile(r"\b(?:or|maybe)\b|或")


def read_value(statement: Statement, question: Question) -> Answer | None:
    text = trimmed(without_emphasis(statement.text)).lstrip(": ")
    if (matrix := as_matrix(text)) != text:
        return Answer(matrix)
    if _is_one_formula(text, question) if statement.marked else _is_formula_line(text):
        has_value = not text.isascii() or any(map(str.isalnum, text))
        return Answer(_with_unit(text, statement.after, question)) if has_value else None
    candidates = _candidates(statement, question)
    if not candidates:
        nothing = _NO_SOLUTION.search(trimmed(main_clause(plain(text), statement.marked)))
        return Answer("no solution", certain=False) if nothing else None
    if len(candidates) > 1 and _ASKS_COUNT.search(question.asking):
        asked = _things_counted(question)
        for candidate in candidates:
            noun = _NOUN.match(candidate.after)
            candidate.score += 2.5 * bool(noun and noun[1] in asked and candidate.score > 0)
            candidate.score -= 3 * (
                len(candidate.spans) > 1 or bool(_NO_COUNT.match(candidate.spans[0].text))
            )
    best = max(reversed(candidates), key=lambda candidate: candidate.score)
    if statement.marked and _is_altered(best, question):
        return Answer(text)
    clear = all(other.score < best.score - 1 for other in candidates if other is not best)
    hedged = bool(stance.RIVAL_AFTER.match(best.after)) or stance.ends_with_rival(best.before)
    if statement.marked and _QUALIFIED.match(best.after):
        clear = False
    if (
        len(best.spans) > 1
        and not _EITHER.search(_gaps(best))
        and (span := _counted(best, question))
    ):
        best.spans, clear = [span], False
    if not statement.marked and _ends_on_another_quantity(best):
        del best.spans[:-1]
        clear = False
    is_result = "=" in best.spans[-1].text and best is candidates[-1] and len(best.after) < 30
    if clear and not (statement.marked or is_result or best.before.endswith("**")):
        clear = count_new_values(statement.text, question) < 2
    return Answer(_written(best, question), clear and best.score > 0, hedged)


def read_values(statement: Statement, question: Question) -> Answer | None:
    """As `read_value`, where several values are expected and words may stand between them."""
    if statement.nearby and ", ".join(statement.nearby) != statement.text:
        return Answer(", ".join(statement.nearby), certain=False)
    text = as_matrix(statement.text)
    if not _is_one_formula(text, question) or (
        not statement.marked and "=" in text and has_prose(text)
    ):
        found = _candidates(statement, question)
        stated = [each for each in found if each.stated and each.score > 1]
        listed = found if statement.marked and len(stated) < 2 else stated
        if stated and [each for each in stated if len(each.spans) > 1] == stated[-1:]:
            listed = stated[-1:]  # "The sum is 1, and the roots are 4 and -3."
        if len(listed) > 1 or (listed and _ends_on_another_quantity(listed[0])):
            written = dict.fromkeys(_written(each, question) for each in listed)
            return Answer(", ".join(written), certain=False)
    return read_value(statement, question)


def _is_altered(candidate: Candidate, question: Question) -> bool:
    """Whether a word makes something else of the value, and is not the question's own word."""
    found = _ALTERS_AFTER.match(candidate.after) or _ALTERS_BEFORE.search(candidate.before)
    if found is None:
        return "/" in candidate.spans[-1].text and bool(_OF_A_NUMBER.match(candidate.after))
    if found[1] in ("most", "least") and _ASKS_EXTREME.search(question.asking):
        return False
    return words.stem(found[1]) not in question.words


def _is_one_formula(text: str, question: Question) -> bool:
    """Text without words is left whole, so that no part of an unreadable formula can match."""
    if "\n" in text and "\\" not in text:
        return False
    return not has_prose(text) or reads_as_maths(text, question.readings)


def _is_formula_line(text: str) -> bool:
    return text[:1] in "$\\" and "=" not in text and "\n" not in text and not has_prose(text)


def _candidates(statement: Statement, question: Question) -> list[Candidate]:
    sentence = statement.text
    if statement.marked and not _DELIMITER.search(sentence):
        sentence = _TEXT_COMMAND.sub(r" \1 ", sentence).replace("\\ ", " ")
        sentence = " ".join(filter(None, sentence.split(" ")))
    sentence = in_symbols(_ASIDE.sub("", sentence), question)
    # In "x = 5, so we are done", the inference holds no value.
    claim = main_clause(sentence, statement.marked)
    found = candidates_in(claim, statement.marked, question)
    if not found and claim != sentence and (first := main_clause(sentence, True)) != claim:
        return candidates_in(first, statement.marked, question)
    return found


def _things_counted(question: Question) -> set[str]:
    return words.outline(" ".join(_COUNTED.findall(question.asking)))


def _counted(candidate: Candidate, question: Question) -> Span | None:
    """Of "6 cats and 2 dogs", the one that the question asks about, if it asks about just one."""
    asked = _things_counted(question)
    nouns = [_NOUN.match(candidate.sentence, span.end) for span in candidate.spans]
    spans = [
        span for span, noun in zip(candidate.spans, nouns, strict=True) if noun and noun[1] in asked
    ]
    return spans[0] if len(spans) == 1 and all(nouns) else None


def _ends_on_another_quantity(candidate: Candidate) -> bool:
    """Whether a list ends by naming something new, as in "a = 1, b = 2 and a + b = 3"."""
    *earlier, last = (span.text.partition("=") for span in candidate.spans)
    is_new = all(name.strip() != last[0].strip() for name, _, _ in earlier)
    return bool(earlier and last[1]) and is_new and not _EITHER.search(_gaps(candidate))


def _gaps(candidate: Candidate) -> str:
    spans = pairwise(candidate.spans)
    return "".join(candidate.sentence[one.end : other.start] for one, other in spans)


def _written(candidate: Candidate, question: Question) -> str:
    sentence = candidate.sentence
    items = [
        _with_unit(_result(span.text), sentence[span.end :], question) for span in candidate.spans
    ]
    return (" or " if _EITHER.search(_gaps(candidate)) else ", ").join(items)


def _result(formula: str) -> str:
    """The end of a calculation such as "x = 3 + 4 = 7", with the name that it is given."""
    start, equals, end = formula.rpartition("=")
    if not equals or _is_inside_brackets(end) or start.endswith(("<", ">", "!")):
        return formula
    name = start.partition("=")[0].strip(" &")
    is_equation = "=" not in start and _VARIABLE.search(start) and start[0] not in "+*/"
    amounts = _SUM_OF_AMOUNTS.fullmatch(start)
    if start.startswith(_OPERATOR) or (amounts and (len(amounts[1]) > 1 or amounts[1] in end)):
        return end.strip()
    if is_equation or _SEVERAL_RELATIONS.search(start.replace("\\,", "")):
        return formula
    return f"{name} ={end}" if _NAME.fullmatch(name) else end.strip()


def _is_inside_brackets(rest: str) -> bool:
    return rest.count("}") > rest.count("{") or rest.count("\\rangle") > rest.count("\\langle")


def _with_unit(value: str, after: str, question: Question) -> str:
    """Add the words after a value for as long as they read as its unit."""
    if ":" in value and (clock := _CLOCK.match(after)):
        return f"{value} {clock[1]}m"
    found = _UNIT.match(after) if after else None
    if found is None:
        return value
    unit = [found[1]] if found[1][0] == "\\" else found[1].split(" ")
    unit = list(takewhile(_may_be_unit, unit))
    for count in range(len(unit), 0, -1):
        quantity = " ".join([value, *unit[:count]])
        if reads_as_maths(quantity, question.readings):
            return quantity
    return value


def _may_be_unit(word: str) -> bool:
    is_name = len(word) > 3 and not word[1:].islower() and word.isalpha()
    is_number = words.stem(word).isdecimal() and word != "second"
    is_noun = words.is_content(word) and word not in _ADVERBS
    return word == "per" or (is_noun and not is_name and not is_number)
