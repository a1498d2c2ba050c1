"""What is left of a sentence once its known decoration is taken off."""

import re
from collections.abc import Iterator

from verifybench.rules.extract.found import Span
from verifybench.rules.extract.statement import LINK, LONG_LINE, LONGEST_STATEMENT, PREMISE, WORD
from verifybench.rules.question import cues
from verifybench.rules.question.asked import Asked
from verifybench.rules.text import stance, words
from verifybench.rules.text.languages import any_word, phrases
from verifybench.rules.text.markup import trimmed, unquoted, without_emphasis
from verifybench.rules.text.numbers import CARDINALS, ORDINALS

FRAMING = words.table(
    """answer final correct best right option choice result value number total amount solution
    solutions expression required simplified resulting desired equal exactly approximately all
    altogether get gets obtain find conclude believe think statement claim output missing fact
    left remaining overall now only possible given following us me label"""
)
"""Words that present an answer, and say nothing of their own."""

_MOST_CANDIDATES = 4
_LONGEST_RESTATEMENT = 16
_THE_ANSWER = words.outline("result solution statement claim label total")
_SO = re.compile(r"(?:\S++ ){2}.*, (?:and )?so (?!that)")
_RULES_OUT = re.compile(r"(-?[\d.]++|[A-J])(?:,| and) not (?!\1\Z)(?:-?[\d.]++|[A-J])")
_REASON = re.compile(r"(?:,? (?:because|since)|, as(?! well))(?= \S+ \S)")
_ENDING = re.compile(rf"\s*{any_word(phrases(lambda language: language.endings))}\Z")
_OPTION = r"(?i:(?:all |both |only )?(?:option|choice|statement)s? |both |only )?"
_LABEL = re.compile(r"\b[A-J]\b")
_LABELS = re.compile(rf"{_OPTION}(\(?[A-J]\)?(?>(?:(?:,| and|, and) \(?[A-J]\)?)*))")
_WRONG = ("incorrect.", "wrong.", "false.", "not.", "not correct.")
_OTHERS_ARE_WRONG = re.compile(
    rf",? (?:but|while|whereas|and) {_LABELS.pattern} (?:is|are) (?:both |all )?"
    rf"(?:{'|'.join(map(re.escape, _WRONG))})\Z"
)
_ASKS_FOR_A_FAULT = re.compile(rf"{stance.NOT}|false")
_LATER_PART = re.compile(r"(\\text\{)?\((?:[2-9]|ii+|II+)\):? ")
_QUOTED_SUBJECT = re.compile(r"""([`"])((?>(?:[^\s`"]++ ){2,})[^\s`"]++)\1(?= is )""")
_TICKS = " ✅✓✔\ufe0f"
_ONE_BOLD = re.compile(r"([^*]*+)\*\*([^*]*?[^*:\s])\*\*(?!:)([^*]*+)")
_JOINED = re.compile(
    r"(?:\d\W*?(?:to |and )?|[A-Za-z)]|[-+/^<>] ?|\band |\b[A-J][,;] )\0"
    r"|\0(?:,? and\b|,? ?\d|[,;] [A-J]\b(?! [a-z])|[-+/^A-Za-z]| [-+/^×] ?\d|'s)"
)
"""Around a NUL that stands for the bold type: a sign that it is only a part of something."""
_RATE = re.compile(r"\d (?:\w++ )?(?:per|an?|each) (day|week|month|year|hour|minute|second)")
_DIGITS = re.compile(r"\d++")
_OR = re.compile(rf",? ?(?:\\text\{{ ?)?{stance.OR}(?: equivalently| simply)?(?: ?\}})?")
_MAY_OFFER = re.compile("|".join(sorted(filter(str.isascii, stance.ALTERNATIVES))))
_NUMBER = re.compile(r"[-−$€£\\(]*+\.?\d|\$|\\[(\[]")
_NUMBER_WORD = re.compile(rf"(?<= )(?:{'|'.join(CARDINALS)})\b(?! of\b)")


def is_about_the_answer(sentence: str, asked: Asked) -> bool:
    subject = words.outline(sentence)
    return "**" in sentence or not (
        subject.isdisjoint(_THE_ANSWER) and subject.isdisjoint(asked.fact(cues.asking_outline))
    )


def candidates(span: Span) -> list[Span]:
    """The pieces of "41 or 42". Empty where nothing is offered in another's place."""
    text = span.text
    if len(text) > LONG_LINE or (text.isascii() and not _MAY_OFFER.search(text)):
        return []
    pieces = [Span(piece) for piece in map(str.strip, _OR.split(text)) if piece]
    return pieces if 1 < len(pieces) <= _MOST_CANDIDATES else []


def cores(sentence: str, asked: Asked, is_closing: bool) -> Iterator[Span]:
    """What a sentence puts forward, as more and more of its known decoration is taken off.

    Decoration is the question's own words and those that only present an answer. The subject of
    a closing statement may have some others, since nothing else in the reply is its answer.
    """
    last = None
    for core in _pieces(sentence, asked, is_closing):
        # Each lies within the one before, so that no two are rival answers.
        if core.text and (last is None or core.text in last):
            last = core.text
            yield core


def _pieces(sentence: str, asked: Asked, is_closing: bool) -> Iterator[Span]:
    lead, _, filled = sentence.partition("==")
    if filled and _is_given(f"{lead}==", asked.closing):
        yield Span(filled.strip())
        return
    if len(sentence) > LONGEST_STATEMENT:
        return
    text = main_claim(trimmed(without_emphasis(_without_givens(sentence, asked))))
    if text != sentence:
        yield Span(text)
    if " " in text and _is_about_another(text, asked):
        return
    if "**" in sentence and (bold := _in_bold(sentence, asked)) and bold.text in text:
        yield bold
        text, is_closing = bold.text, False
    if " " not in text:
        return
    links = list(LINK.finditer(text))
    if not links or text[0].isdigit():
        yield from _among_known_words(text, asked, is_closing)
    for link in links[:1] + links[1:][-1:]:
        subject, rest = text[: link.start()], unquoted(text[link.end() :].removeprefix("that "))
        labels = _LABELS.fullmatch(subject)
        if _names_the_answer(rest, "" if labels else subject, asked):
            yield Span(labels[1] if labels else subject)
        elif _is_subject(subject, asked, is_closing):
            yield Span(rest)
            yield from _among_known_words(rest, asked, is_closing=False)
    if filled := _filled_blank(text, asked):
        yield Span(filled)


def _without_givens(sentence: str, asked: Asked) -> str:
    """Less a part's label, a subject that quotes the question, and options that are ruled out."""
    if (label := _LATER_PART.match(sentence)) and cues.has_parts(asked):
        sentence = (label[1] or "") + sentence[label.end() :]
    quote = _QUOTED_SUBJECT.search(sentence) if " is " in sentence else None
    if quote and _is_given(quote[2], asked.asking):
        sentence = f"{sentence[: quote.start()]}it{sentence[quote.end() :]}"
    others = _OTHERS_ARE_WRONG.search(sentence[-80:]) if sentence.endswith(_WRONG) else None
    if others and not _ASKS_FOR_A_FAULT.search(asked.asking.lower()):
        kept = sentence.removesuffix(others[0])
        return kept if set(_LABEL.findall(kept)).isdisjoint(others[1]) else sentence
    return sentence


def _is_given(piece: str, question: str) -> bool:
    return "".join(piece.split()) in "".join(question.split())


def _is_about_another(text: str, asked: Asked) -> bool:
    """Whether it speaks of another of the question's people, or gives a rate of another kind."""
    subject = text.split(" ", 1)[0].removesuffix("'s")
    if (
        subject.istitle()
        and subject.lower() not in words.FUNCTION_WORDS
        and subject in asked.closing
    ):
        wanted = asked.fact(cues.asking_names)
        is_someone_else = wanted and wanted.isdisjoint(WORD.findall(text.replace("'s", "")))
        if is_someone_else and subject.lower() not in asked.closing:
            return True
    rate = _RATE.search(text)
    return bool(rate and " per " in asked.asking and rate[1] not in asked.asking)


def _in_bold(sentence: str, asked: Asked) -> Span | None:
    """Its one piece of bold type, unless the words around it deny, change or add to it."""
    found = _ONE_BOLD.fullmatch(sentence)
    if found is None or _JOINED.search(f"{found[1][-12:]}\0{found[3][:8]}"):
        return None
    # The words around it would be paid too, with it as their decoration.
    if found[2].lower() in FRAMING and found[1] + found[3]:
        return None
    before, after = stance.lowered(found[1]), stance.lowered(found[3])
    around = f"{main_claim(before)} {after}"
    if stance.RIVAL.search(around) or stance.disowns(around):
        return None
    asking = asked.asking.lower()
    near = [
        *stance.NEGATION.findall(around),
        *filter(stance.changes, before.split()[-3:] + after.split()[:1]),
    ]
    is_topic = (
        found[2].lower() in asking
        and not found[2].isdigit()
        and " or " not in asking
        and not asked.options
    )
    is_plain = not is_topic and all(word in asking for word in near)
    return Span(trimmed(found[2]), found[3][:60]) if is_plain else None


def _filled_blank(text: str, asked: Asked) -> str:
    """The "uncle" in "Al is Bo's uncle", where the rest is from the sentence that asks."""
    said = text.replace("[", "").replace("]", "").split()
    if not 2 < len(said) <= _LONGEST_RESTATEMENT or not said[-1].isalnum() or said[-1].isdigit():
        return ""
    if not all(
        word in FRAMING
        or word in words.FUNCTION_WORDS
        or word.removesuffix("'s")[:3] in asked.lowered
        for word in map(str.lower, said[:-1])
    ):
        return ""
    asking = words.content(asked.asking)
    *lead, last = map(words.stem, said)
    repeated = [root for root in lead if root not in words.FUNCTION_WORDS and root not in FRAMING]
    if (
        not repeated
        or last in asking
        or not set(repeated) <= set(asking)
        or any(map(stance.changes, said))
    ):
        return ""
    names = [
        asking.index(words.stem(word))
        for word in said[:-1]
        if word[0].isupper() and words.stem(word) in repeated
    ]
    return said[-1] if names == sorted(names) else ""


def main_claim(text: str) -> str:
    """Without the words that draw it as a conclusion, and the reasons given for it."""
    if text.startswith("- ") and text[2:4].isalpha():
        text = text[2:]
    if lead := stance.CONCLUSION.match(stance.lowered(text)):
        text = text[lead.end() :]
    if premise := PREMISE.match(text) or _SO.match(text):
        text = text[premise.end() :]
    if rules_out := _RULES_OUT.fullmatch(text):
        return rules_out[1]
    reason = _REASON.search(text)
    if reason and not stance.SECOND_THOUGHT.search(stance.lowered(text), reason.end()):
        text = text[: reason.start()]
    return text if text.isascii() else _ENDING.sub("", text.strip(_TICKS))


def is_known(word: str, asked: Asked) -> bool:
    word = word.lower()
    if word in words.FUNCTION_WORDS or word in FRAMING:
        return True
    is_in_question = word[:5] in asked.lowered or words.stem(word)[:5] in asked.lowered
    is_a_number = word in CARDINALS or word in ORDINALS
    return is_in_question and not is_a_number and word not in asked.fact(cues.candidates)


def _is_subject(subject: str, asked: Asked, is_closing: bool) -> bool:
    said = WORD.findall(subject)
    if any(stance.changes(word) and f" {word.lower()}" not in f" {asked.lowered}" for word in said):
        return False
    if stance.RIVAL.search(lowered := stance.lowered(subject)) or stance.disowns(lowered):
        return False
    if not asked.options.keys().isdisjoint(subject.split()):
        return False
    if ":" in subject or not asked.fact(cues.candidates).isdisjoint(map(str.lower, said)):
        return False
    if not all(number in asked.closing for number in _DIGITS.findall(subject)):
        return False
    if said and said[-1].lower() in ("not", "cannot", "never", "that", "which"):
        return False
    content = [word for word in said if word.lower() not in words.FUNCTION_WORDS]
    unknown = sum(not is_known(word, asked) for word in content)
    return unknown <= (len(content) / 2 if is_closing else 0)


def _names_the_answer(complement: str, subject: str, asked: Asked) -> bool:
    """Whether it only says that the subject is what was asked for: "Lima is the capital"."""
    said = WORD.findall(complement)
    return (
        complement.startswith(("the ", "correct"))
        and len(said) == len(complement.split())
        and all(is_known(word, asked) and not stance.changes(word) for word in said)
        and not any(is_known(word, asked) for word in WORD.findall(subject))
    )


def _among_known_words(text: str, asked: Asked, is_closing: bool) -> Iterator[Span]:
    """The one number or formula in "Sam has 36 apples in his 3 bags"."""
    if not (number := _NUMBER.search(text) or _NUMBER_WORD.search(text)):
        return
    lead = text[: number.start()]
    said = WORD.findall(lead)
    if len(said) != len(lead.split()) or lead[-1:].strip():
        return
    # A conclusion may have a verb of its own.
    unknown = [word for word in said if not is_known(word, asked)]
    if len(unknown) > (is_closing and len(said) > 2) or any(map(stance.changes, said)):
        return
    value = text[number.start() :]
    if lead:
        yield Span(value)
    delimited = max(value.rfind("$"), value.rfind("\\)"), value.rfind("\\]"), 0)
    # The value may be said again in brackets, which the mathematics then reads with it.
    word = WORD.search(value, max(delimited, value.rfind(") ")))
    if (
        word
        and value[word.start() - 1] == " "
        and _is_tail(value[word.start() :], asked, is_closing)
    ):
        yield Span(value[: word.start()].strip(), value[word.start() :])


def _is_tail(tail: str, asked: Asked, is_closing: bool) -> bool:
    """Whether it is made of known words, and of numbers beside their words in the question."""
    pieces = tail.lower().split()
    spare = int(is_closing)
    if pieces[0] in ("and", "to", "by", "of", "in") and not WORD.match(" ".join(pieces[1:])):
        return False
    for piece, following in zip(pieces, [*pieces[1:], "\n"], strict=True):
        if not WORD.fullmatch(piece := piece.strip(",")) and piece != "a":
            if f"{piece} {following[:3]}" not in asked.lowered:
                return False
        elif stance.changes(piece):
            if piece in stance.ALTERNATIVES or piece not in asked.fact(cues.asking_stems):
                return False
        elif not is_known(piece, asked):
            # The word next to a number may be its unit; a later one may be the writer's own.
            if piece == pieces[0].strip(",") or not spare:
                return False
            spare -= 1
    return True
