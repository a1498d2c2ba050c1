"""Compare two tidied trees, by what kind of thing they are."""

from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.maths.arrays import compare_arrays, compare_ratios
from verifybench.rules.compare.maths.asked import compare_as_asked
from verifybench.rules.compare.maths.context import Context
from verifybench.rules.compare.maths.cues import Cue
from verifybench.rules.compare.maths.lists import compare_in_order, compare_several
from verifybench.rules.compare.maths.measures import compare_measures
from verifybench.rules.compare.maths.outcomes import OTHER_KIND, all_of, doubted
from verifybench.rules.compare.maths.regions import compare_regions, is_region
from verifybench.rules.compare.maths.statements import compare_stated
from verifybench.rules.compare.maths.tags import are_opposed, stems
from verifybench.rules.compare.outcomes import IDENTICAL, differ
from verifybench.rules.notation.tree import Node

_STRUCTURES = frozenset(
    {"list", "set", "qualified", "labelled", "relation", "brackets", "matrix", "ratio"}
    | {"union", "intersect", "without", "domain", "builder", "exists", "sign"}
)


def compare(expected: Node, given: Node, context: Context) -> Comparison:
    if expected == given:
        return IDENTICAL
    context.charge(expected, given)
    ops = {expected.op, given.op}
    if ops.isdisjoint(_STRUCTURES):
        return compare_measures(expected, given, context)
    if outcome := compare_as_asked(expected, given, context, compare):
        return outcome
    if ops == {"exists"}:
        return compare_in_order(expected.args, given.args, context, compare)
    has_region = is_region(expected) or is_region(given)
    if has_region and (outcome := compare_regions(expected, given, context)):
        if (
            outcome.equal
            and not (is_region(expected) and is_region(given))
            and _asks_for_points(context)
        ):
            return differ("a point is not an interval", certain=False)
        return outcome
    if "list" in ops or "set" in ops:
        return compare_several(expected, given, context, compare)
    if "qualified" in ops:
        return _compare_qualified(expected, given, context)
    if "labelled" in ops:
        return _compare_labelled(expected, given, context)
    if "relation" in ops:
        return compare_stated(expected, given, context, compare)
    if "brackets" in ops or "matrix" in ops:
        return compare_arrays(expected, given, context, compare)
    if "ratio" in ops:
        return compare_ratios(expected, given, context, compare)
    if expected.op == given.op == "union":
        return compare_several(
            Node("set", expected.args), Node("set", given.args), context, compare
        )
    return (
        differ("the sets differ", certain="N" not in (expected.text, given.text))
        if ops == {"domain"}
        else OTHER_KIND
    )


def _asks_for_points(context: Context) -> bool:
    return context.asks(Cue.POINTS) and not context.asks(Cue.INTERVAL)


def _compare_qualified(expected: Node, given: Node, context: Context) -> Comparison:
    ours, theirs = (side.args[0] if side.op == "qualified" else side for side in (expected, given))
    outcome = compare(ours, theirs, context)
    if expected.op != given.op or not outcome.equal:
        return doubted(outcome, "only one states a condition")
    conditions = compare(expected.args[1], given.args[1], context)
    return (
        all_of([outcome, conditions])
        if conditions.equal
        else differ("the conditions differ", certain=False)
    )


def _compare_labelled(expected: Node, given: Node, context: Context) -> Comparison:
    values = [side.args[0] if side.op == "labelled" else side for side in (expected, given)]
    if any(value.op in _STRUCTURES for value in values):
        if expected.op == given.op and are_opposed(stems(expected.text), stems(given.text)):
            return differ("the labels are opposed")
        return compare(values[0], values[1], context)
    return compare_measures(expected, given, context)
