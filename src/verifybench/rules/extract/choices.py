"""Read which options a statement picks: by their letters, or by their text or value."""

import re
from collections.abc import Iterable

from verifybench.rules import words
from verifybench.rules.compare.maths import compare_maths
from verifybench.rules.extract import stance
from verifybench.rules.extract.clauses import contrasted, main_clause
from verifybench.rules.extract.labels import is_label, leading_label, mentioned_labels, only_letters
from verifybench.rules.extract.numerals import is_numeral_list, numbers_in, read_numerals
from verifybench.rules.extract.statement import Answer, Statement
from verifybench.rules.extract.states import read_state, state_of
from verifybench.rules.extract.values import read_value, read_values
from verifybench.rules.markup import plain, trimmed
from verifybench.rules.options import Options
from verifybench.rules.question import Question

_SUB_QUESTION = re.compile(r"(?im)(?:^|(?<=[,;] ))[\w -]{0,12}(?:question|part|Q)[ \d]*: ")
_NEXT_ITEM = re.compile(
    r"""(?P<either> (?:,\ )? \b(?:or|maybe|perhaps|possibly)\b | / | 或 )
      | \n | [,;、，&和] (?:\ and\b)? | \band\b (?:\ also\b)? | \bas\ well\ as\b
      | \  (?= \(?[A-Z][.)] (?:\ |\Z) )""",
    re.VERBOSE,
)
_REASON = re.compile(r"\b(?:because|since|as(?! well)|not|while|whereas|but)\b|\. (?=\w\w)")
_DISMISSED = re.compile(
    r"(?:(?:,| and| or) \(?[A-Z]\)?)*+ (?:is|are) (?:not(?! [a-z]+ [a-z])|incorrect|wrong|false)"
)
_MARK = re.compile(
    r"""(?P<cross> [✗✘❌] | 错误?\Z | 不正确\Z | (?: [-–—,:(→.]\ ? | \b(?:is|are)\ | (?<=\))\ )
                            (?: false | incorrect | wrong | no | not\ (?:correct|true) ) \W*+ \Z )
      | (?P<tick> [✓✔✅] | 正确\Z | (?: [-–—,:(→←.]\ ? | \b(?:is|are)\ | (?<=\))\ )
                           (?: true | correct | right | yes ) \W*+ \Z )""",
    re.VERBOSE | re.IGNORECASE,
)
_ASKS_FALSEHOOD = re.compile(r"(?i)\b(?:false|incorrect|wrong|not (?:true|correct))\b")
_ALL_BUT = re.compile(r"(?i)\b(?:all|every\w*)\b[^.,]{0,40}? (?:except(?: for)?|but|apart from) ")
_PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
_ORDINAL = re.compile(rf"\b({'|'.join(_PLACES)}) (?:option|choice|one)\b")
_CLOSING_GROUP = re.compile(r"(?<![A-Z])(?:[a-z]s|are|be|:) ([A-J]{2,6})\Z")
_ENDS_ON_OPTION = re.compile(
    r", (?:(?:which|that|this) (?:is|corresponds to|matches) |i\.e\.,? )?"
    r"(?:option|choice) \(?([A-J])\)?\Z"
)
_OPEN_ENDED = re.compile(
    r"(?i)\b(?:or|not|\w+n't|wrong|incorrect)\b|(?:option|choice) .{0,400}(?:option|choice) "
)
_CHECKBOX = re.compile(r"\A\[([ xX])\] (.*)")
_NARROW = {ord("Ａ") + index: ord("A") + index for index in range(26)}
_SINGLED_OUT = re.compile(r"\)? is the (?:one|only|best|correct|right|answer|most)\b")
_ENDORSEMENT = re.compile(
    r"(?i)\b(?:correct|answer|best|right|true|most|more|choose|chose|pick|select|go with|closest"
    r"|match\w*|corresponds?|therefore|thus|hence|so|must be|it is|it's|is the (?:\w+ )?one"
    r"|leav(?:es|ing)|\Aboth|\Aonly)\b|选|正确"
    r"|: \(?[A-Z]\)?(?:,|\Z)|\(option [A-Z]\)|\AThe .{0,80} are [A-Z](?:,| and) [A-Z]"
)
_NEGATIVE_QUESTION = re.compile(r"(?i)\b(?:not|cannot|except|false|incorrect|wrong|least)\b")
_VALUE_SIGN = re.compile(r"[\d\\=π]")
_LONG_VALUE = 200
_LONG_CLAIM = 400
_LONG_OPTION = 60
_NONE_OF_THEM = re.compile(r"(?i)\bnone of (?:the|these)\b")


def read_choice(statement: Statement, question: Question) -> Answer | None:
    """The picked letters, as comma-separated groups in the order given."""
    source = statement.text
    if len(source) == 1 and "A" <= source <= "Z" and not statement.nearby:
        return Answer(source)
    if statement.nearby and all(only_letters(plain(boxed)) for boxed in statement.nearby):
        source = ", ".join(statement.nearby)
    text = "\n".join(trimmed(plain(line)) for line in source.translate(_NARROW).split("\n"))
    if ": " in text and len(sub_answers := _SUB_QUESTION.split(text)) > 2:
        picks = [only_letters(part.strip(",; \n")) for part in sub_answers[1:]]
        if all(picks):
            return Answer(", ".join("".join(letters) for letters in picks if letters))
    groups = only_letters(text)
    if groups and len(groups) > 1 and (letter := _option_of_options(groups, question.options)):
        return Answer(letter)
    if groups and all(_is_selection(group, question) for group in groups):
        return Answer(", ".join(groups))
    options = question.options
    if (named := _ENDS_ON_OPTION.search(text[-60:])) and not _OPEN_ENDED.search(text):
        return Answer(named[1], certain=named[1] in options)
    if "\n" in text or "；" in text:
        text = _ticked(text.replace("；", "\n").split("\n"), question)
    if letter := _exact_option(text, options):
        return Answer(letter)
    return (
        _listed(text, statement, options)
        or _by_place(text, statement, options)
        or _mentioned(text, statement, question)
        or _described(Statement(source, statement.marked, after=statement.after), question)
    )


def _picked(letters: Iterable[str], certain: bool, hedged: bool) -> Answer | None:
    text = ", ".join(dict.fromkeys(letters))
    return Answer(text, certain, hedged and len(text) > 1) if text else None


def _option_of_options(groups: list[str], options: Options) -> str | None:
    """The option that reads "Both A and B"."""
    keys = (key for key, text in options.items() if only_letters(trimmed(text)) == groups)
    return next(keys, None)


def _is_selection(group: str, question: Question) -> bool:
    """Whether capitals are labels. One letter always is, even if an option's text is a letter."""
    if len(group) == 1:
        return True
    options = question.options
    return all(is_label(letter, options) for letter in group) and not _exact_option(group, options)


def _ticked(lines: list[str], question: Question) -> str:
    """Of a list that marks its options, as in "(A) 12: wrong", the lines that it picks."""
    lines = [_CHECKBOX.sub(lambda box: box[2] + "✗✓"[box[1] != " "], line) for line in lines]
    marks = []
    for line in lines:
        label = leading_label(line, 0, question.options)
        mark = _MARK.search(line, max(label.end, len(line) - _LONG_OPTION)) if label else None
        marks.append(mark and mark.lastgroup)
    wanted, unwanted = "tick", "cross"
    if _ASKS_FALSEHOOD.search(question.asking) and marks.count("cross") < marks.count("tick"):
        wanted, unwanted = unwanted, wanted
    kept = {wanted} if wanted in marks else {*marks} - {unwanted}
    return "\n".join(line for line, mark in zip(lines, marks, strict=True) if mark in kept)


def _by_place(text: str, statement: Statement, options: Options) -> Answer | None:
    """ "The second option", or "all of them except A"."""
    if not options or stance.REJECTION.search(text) or " or " in text:
        return None
    if exception := _ALL_BUT.search(text):
        left_out = only_letters(text[exception.end() :])
        return _picked(sorted(options.keys() - left_out), False, False) if left_out else None
    ordinals = _ORDINAL.findall(text.lower())
    if len(ordinals) != 1 or mentioned_labels(text, options):
        return None
    if not (statement.marked or _ENDORSEMENT.search(text)):
        return None
    letters = list(options)
    return _picked(letters[_PLACES[ordinals[0]] :][:1], False, False)


def _squeezed(text: str) -> str:
    return trimmed(plain(text)).replace(" ", "")


def _exact_option(text: str, options: Options) -> str | None:
    """The option whose text this is. Case decides only between options that differ by it."""
    text = _squeezed(text)
    texts = {
        letter: _squeezed(option)
        for letter, option in options.items()
        if 0 < len(text) <= len(option) + 1
    }
    exact = (letter for letter, option in texts.items() if text in (option, letter + option))
    folded = (letter for letter, option in texts.items() if option.lower() == text.lower())
    return next(exact, None) or next(folded, None)


def _listed(text: str, statement: Statement, options: Options) -> Answer | None:
    """Labels that open the statement, each perhaps with its text: "B) 12 and D) 30"."""
    first = leading_label(text, 0, options)
    if first is None or _DISMISSED.match(text, first.end):
        return None
    rest = text[first.end :]
    if not statement.marked and "\n" not in text and any(map(str.isalpha, rest)):
        return None  # In running text, the option may be under discussion and not picked.
    other = _exact_option(rest.strip(" ,:-–—"), options)
    if other and options[other] != options.get(first.letter, options[other]):
        return Answer(text, hedged=True)
    letters, hedged, position = [first.letter], False, first.end
    while link := _NEXT_ITEM.search(text, position):
        if link[0] != "\n" and _REASON.search(text, position, link.start()):
            break
        adjoins = link.start() - position < 3
        position = link.end()
        label = leading_label(text, position, options)
        if label and (adjoins or label.punctuated or link["either"]):
            if _DISMISSED.match(text, label.end):
                break
            letters.append(label.letter)
            hedged |= bool(link["either"])
            position = label.end
        elif adjoins and link[0].endswith("or") and len(letters) == 1:
            return Answer(text, hedged=True)
    return _picked(letters, True, hedged)


def _mentioned(text: str, statement: Statement, question: Question) -> Answer | None:
    """Labels inside a sentence, less those that it rejects."""
    options = question.options
    is_pick = statement.marked or _ENDORSEMENT.search(text) or "**" in statement.text
    if not options and " or " not in text and question.asks_order:
        return _picked((label.letter for label in mentioned_labels(text, options)), False, False)
    group = _CLOSING_GROUP.search(text) if is_pick or not options else None
    if group and _is_selection(group[1], question) and not stance.REJECTION.search(text):
        return Answer(group[1], certain=bool(options))
    if not is_pick:
        return None
    for option in sorted(map(plain, options.values()), key=len, reverse=True):
        if len(option) > 3:
            text = text.replace(trimmed(option) or option, "…")
    letters, hedged = [], False
    for clause in contrasted(main_clause(text, statement.marked)):
        labels = mentioned_labels(clause.partition(" than ")[0], options)
        if not labels or stance.is_denied(clause[: labels[0].start]):
            continue
        if (
            _SINGLED_OUT.match(clause, labels[-1].end)
            or not stance.REJECTION.search(clause)
            or _NEGATIVE_QUESTION.search(question.asking)
        ):
            letters += [label.letter for label in labels]
            hedged |= " or " in clause
    return _picked(letters, statement.marked or len(letters) == 1 or "correct" in text, hedged)


def _described(statement: Statement, question: Question) -> Answer | None:
    """The options that a statement names by their state, value or words."""
    options = question.options
    if not options:
        return None
    states = {state_of(text): letter for letter, text in options.items()}
    if None not in states:
        said = read_state(statement, question)
        letter = states.get(state_of(said.text)) if said else None
        return Answer(letter, said.certain) if said and letter and not said.hedged else None
    if sum(map(is_numeral_list, options.values())) > len(options) / 2:
        picked = read_numerals(statement, question)
        numbers = set(numbers_in(picked.text)) if picked and not picked.hedged else None
        letters = (key for key, text in options.items() if numbers == set(numbers_in(text)))
        return (
            _picked(letters, False, False) if picked else _by_words(plain(statement.text), options)
        )
    return _by_value(statement, question) or _by_words(plain(statement.text), options)


def _by_value(statement: Statement, question: Question) -> Answer | None:
    options = {key: text for key, text in question.options.items() if len(text) < _LONG_VALUE}
    if not any(_VALUE_SIGN.search(text) or " " not in text for text in options.values()):
        return None
    lists = any(", " in text or " and " in text for text in options.values())
    value = (read_values if lists else read_value)(statement, question)
    if value is None or value.hedged:
        return None
    near = None
    for letter, option in options.items():
        comparison = compare_maths(option, value.text, question.text, question.readings)
        if comparison and comparison.equal:
            if comparison.certain:
                return Answer(letter, value.certain)
            near = near or Answer(letter, certain=False)
    return near


def _by_words(text: str, options: Options) -> Answer | None:
    if _NONE_OF_THEM.search(text):
        letters = [letter for letter, option in options.items() if _NONE_OF_THEM.search(option)]
        return _picked(letters[:1], False, False)
    outline = words.outline(text)
    options = {
        letter: option
        for letter, option in options.items()
        if len(option) < _LONG_OPTION
        or (len(option) < _LONG_CLAIM and words.outline(option) <= outline)
    }
    if not options:
        return None
    clauses = main_clause(text).split("; ")
    said = " ; ".join(["", *(" ".join(words.content(clause)) for clause in clauses), ""])
    phrases = {letter: " ".join(words.content(plain(option))) for letter, option in options.items()}
    letters = []
    # The longest first, so that "necessary and sufficient" is not also read as "necessary".
    for letter, phrase in sorted(phrases.items(), key=lambda item: -len(item[1])):
        before, found, after = said.partition(f" {phrase} ")
        if found and phrase:
            neighbours = before.split()[-2:] + after.split()[:1]
            if words.NEGATORS.isdisjoint(neighbours) and "/" not in text:
                letters.append(letter)
            said = f"{before} … {after}"
    if not letters and (parts := set(said.replace(";", " ").split())):
        # A few words that only one option has, as "Eli" for "Eli finished first".
        holders = [letter for letter, phrase in phrases.items() if parts <= set(phrase.split())]
        is_plain = len(holders) == 1 and words.NEGATORS.isdisjoint(phrases[holders[0]].split())
        letters = holders if is_plain and text[:1].isupper() and len(text.split()) < 4 else []
    return _picked(sorted(letters), False, " or " in text)
