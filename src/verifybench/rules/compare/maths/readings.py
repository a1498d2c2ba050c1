"""Compare two texts: choose among the ways of reading each, then compare the trees."""

import re

from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.maths.answers import compare
from verifybench.rules.compare.maths.context import Context
from verifybench.rules.compare.maths.families import compare_families
from verifybench.rules.compare.maths.form import mind_form
from verifybench.rules.compare.maths.outcomes import doubted
from verifybench.rules.compare.maths.regions import is_region, subjects, whole_members
from verifybench.rules.compare.maths.tidy import Answer, members, tidy
from verifybench.rules.compare.outcomes import IDENTICAL, differ
from verifybench.rules.notation import Reading, read
from verifybench.rules.notation.tree import Node, integer, substitute, symbol, variables, walk
from verifybench.rules.notation.unit_names import unit_named

_DECIMAL_COMMA = re.compile(r"\s*(-?\d+),(\d+)\s*")


def compare_readings(
    texts: tuple[str, str], expected: Reading, given: Reading, context: Context
) -> Comparison | None:
    if (
        expected.only_letters
        and given.only_letters
        and not _are_variables(expected, given, context)
    ):
        return None
    letter_units = not _letters_are_variables(expected, given, context)
    if not letter_units:
        expected, given = (
            read(text, letter_units=False) or old
            for text, old in zip(texts, (expected, given), strict=True)
        )
    outcome = _compare_trees(expected.tree, given.tree, context)
    if outcome.equal:
        if outcome is IDENTICAL:
            return outcome
        return mind_form(expected.tree, given.tree, texts[1], context) or outcome
    for ours, theirs, doubt in _other_readings(texts, expected, given, letter_units):
        if ours and theirs and (second := _compare_trees(ours.tree, theirs.tree, context)).equal:
            return doubted(second, doubt) if doubt else second
    if (expected.only_letters or given.only_letters) and not _are_variables(
        expected, given, context
    ):
        word = expected if expected.only_letters else given
        return (
            outcome
            if variables(word.tree) & variables((given if word is expected else expected).tree)
            else None
        )
    return outcome


def _other_readings(
    texts: tuple[str, str], expected: Reading, given: Reading, letter_units: bool
) -> list[tuple[Reading | None, Reading | None, str]]:
    """Second readings that the other side calls for, each with what is doubtful about it."""
    found: list[tuple[Reading | None, Reading | None, str]] = []
    if expected.doubtful_separator and (len(members(given.tree)) > 1 or given.doubtful_separator):
        ours, theirs = (read(text, separators=False, letter_units=letter_units) for text in texts)
        if not given.doubtful_separator or given.tree.op != "integer":
            found.append((ours, theirs, ""))
    elif given.doubtful_separator and len(members(expected.tree)) > 1:
        found.append((expected, read(texts[1], separators=False, letter_units=letter_units), ""))
    if (
        expected.tree.op != "list"
        and (comma := _DECIMAL_COMMA.fullmatch(texts[1]))
        and len(comma[2]) != 3
    ):
        found.append((expected, read(f"{comma[1]}.{comma[2]}"), "its comma was read as a point"))
    if any("j" in text or "I" in text for text in texts):
        names = [variables(side.tree) for side in (expected, given)]
        if names[0] != names[1] and names[0] | names[1] in ({"j"}, {"I"}):
            as_i = dict.fromkeys("jI", symbol("i"))
            ours, theirs = (Reading(substitute(side.tree, as_i)) for side in (expected, given))
            found.append((ours, theirs, "a letter was read as the imaginary unit"))
    return found


def _are_variables(expected: Reading, given: Reading, context: Context) -> bool:
    """Whether answers made of letters alone are formulas, and not words or choices."""
    names = variables(expected.tree) | variables(given.tree)
    if any(side.tree.op == "labelled" for side in (expected, given)) or any(
        map(str.isupper, names)
    ):
        return False
    if all(not side.only_letters or side.tree.op == "symbol" for side in (expected, given)):
        return True
    is_product = all(side.tree.op in ("mul", "symbol") for side in (expected, given))
    return is_product and "in terms of" in context.lowered and all(map(context.uses, names))


def _letters_are_variables(expected: Reading, given: Reading, context: Context) -> bool:
    """Whether the m of `5m` is a variable, by the other answer and the question."""
    for reading, other in ((expected, given), (given, expected)):
        for letters, is_spaced in reading.doubtful_units:
            if variables(other.tree) & set(letters):
                return True
            if other.doubtful_units or any(node.op == "quantity" for node in walk(other.tree)):
                continue
            if _is_unit_in_question(letters, context):
                continue
            if all(map(context.uses, letters)) or (len(letters) == 1 and not is_spaced):
                return True
    return False


def _is_unit_in_question(letters: str, context: Context) -> bool:
    names = unit_named(letters) or unit_named(letters[0]) or {}
    if any(name.replace("meter", "met") in context.lowered for name in names):
        return True
    after_number = rf"\d[\s$~]*(?:\s|\\[,; ]|\\(?:text|mathrm)\{{\s*){re.escape(letters)}\b"
    return re.search(after_number, context.question) is not None


def _compare_trees(expected: Node, given: Node, context: Context) -> Comparison:
    if expected == given:
        return IDENTICAL
    ours, theirs = _answer(expected, context), _answer(given, context)
    outcome = compare(ours.tree, theirs.tree, context)
    if outcome.equal:
        return _mind_domains(ours, theirs, outcome)
    if any(sum(node.op == "pm" for node in walk(side)) > 1 for side in (expected, given)):
        a, b = (tidy(side, linked_signs=True).tree for side in (expected, given))
        if (second := compare(a, b, context)).equal:
            return doubted(second, "only if the ± signs go together")
    return compare_families(ours, theirs, context) or outcome


def _answer(tree: Node, context: Context) -> Answer:
    """The tidied tree, with a domain declared for the variable that it bounds taken in."""
    answer = tidy(tree)
    if not answer.declared or not is_region(answer.tree):
        return answer
    for subject in subjects(answer.tree)[:1]:
        domain = answer.declared.get(subject.text, "R")
        if domain == "R+":
            positive = Node("relation", (subject, integer(0)), ">")
            return Answer(Node("intersect", (answer.tree, positive)), {})
        if domain != "R" and (found := whole_members(answer.tree, domain, context)):
            return Answer(found, {})
    return answer


def _mind_domains(ours: Answer, theirs: Answer, outcome: Comparison) -> Comparison:
    wanted, offered = set(ours.declared.values()), set(theirs.declared.values())
    if wanted and offered and wanted.isdisjoint(offered) and wanted | offered != {"N", "Z+"}:
        return differ("a variable ranges over different sets", certain=False)
    for side, other in ((ours, theirs), (theirs, ours)):
        bounded = subjects(side.tree)[:1] if side.declared and is_region(side.tree) else []
        if not other.declared and any(side.declared.get(s.text, "R") != "R" for s in bounded):
            return doubted(outcome, "only one keeps to whole numbers")
    return outcome
