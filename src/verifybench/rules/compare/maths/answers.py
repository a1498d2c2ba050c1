"""Compare two tidied trees, by what kind of thing they are."""

from itertools import pairwise

from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.maths.context import Context, Cue
from verifybench.rules.compare.maths.equations import compare_relations, solves
from verifybench.rules.compare.maths.formulas import compare_exactly
from verifybench.rules.compare.maths.lists import compare_in_order, compare_several
from verifybench.rules.compare.maths.measures import as_measure, compare_measures
from verifybench.rules.compare.maths.outcomes import OTHER_KIND, all_of, any_of, doubted
from verifybench.rules.compare.maths.regions import compare_regions, is_region
from verifybench.rules.compare.maths.rounding import is_approximation
from verifybench.rules.compare.maths.shapes import (
    Assignment,
    as_assignment,
    as_sequence,
    is_equation,
    is_name,
    is_plain_name,
    is_variable,
    named,
)
from verifybench.rules.compare.outcomes import IDENTICAL, agree, differ
from verifybench.rules.notation.tree import Node, integer, substitute, variables, walk

_STRUCTURES = frozenset(
    {"list", "set", "qualified", "labelled", "relation", "brackets", "matrix", "ratio"}
    | {"union", "intersect", "without", "domain", "builder", "exists"}
)
_BASES = (("vec i", "vec j", "vec k"), ("vec x", "vec y", "vec z"), ("i", "j", "k"))


def compare(expected: Node, given: Node, context: Context) -> Comparison:
    if expected == given:
        return IDENTICAL
    context.charge(expected, given)
    ops = {expected.op, given.op}
    if ops.isdisjoint(_STRUCTURES):
        return compare_measures(expected, given, context)
    if ops == {"list", "relation"} and (ranking := _compare_ranking(expected, given, context)):
        return ranking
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
        return _compare_stated(expected, given, context)
    if "brackets" in ops or "matrix" in ops:
        return _compare_arrays(expected, given, context)
    if "ratio" in ops:
        return _compare_ratios(expected, given, context)
    if expected.op == given.op == "union":
        return compare_several(
            Node("set", expected.args), Node("set", given.args), context, compare
        )
    return differ("the sets differ") if ops == {"domain"} else OTHER_KIND


def _asks_for_points(context: Context) -> bool:
    return context.asks(Cue.POINTS) and not context.asks(Cue.INTERVAL)


def _compare_ranking(expected: Node, given: Node, context: Context) -> Comparison | None:
    """`b < a < c` against "b, a, c", where the question asks for an order."""
    chain = expected if expected.op == "relation" else given
    is_ranking = len(chain.args) > 2 and set(chain.text.split()) in ({"<"}, {">"})
    if not is_ranking or not context.asks(Cue.ARRANGEMENT):
        return None
    outcome = compare_in_order(expected.args, given.args, context, compare)
    return doubted(outcome, "only one says which end is the larger")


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
        return compare(values[0], values[1], context)
    return compare_measures(expected, given, context)


def _compare_stated(expected: Node, given: Node, context: Context) -> Comparison:
    """At least one is a relation, which may just give a value a name."""
    ours, theirs = as_assignment(expected), as_assignment(given)
    if expected.op != given.op:
        ours = ours if expected.op == "relation" else Assignment((), (expected,))
        theirs = theirs if given.op == "relation" else Assignment((), (given,))
        if (
            ours
            and theirs
            and all(is_plain_name(name) for name in (ours.names + theirs.names)[-1:])
        ):
            return _compare_assignments(ours, theirs, context)
        return _equation_against_value(expected, given, context)
    if not (ours and theirs):
        return compare_relations(expected, given, context)
    outcome = _compare_assignments(ours, theirs, context)
    if outcome.equal or ours.names == theirs.names:
        return outcome
    rearranged = compare_relations(expected, given, context)
    return rearranged if rearranged.equal else outcome


def _equation_against_value(expected: Node, given: Node, context: Context) -> Comparison:
    equation, value = (expected, given) if expected.op == "relation" else (given, expected)
    if not is_equation(equation):
        if (chosen := _asked_extreme(equation, context)) and compare(chosen, value, context).equal:
            return agree("the comparison picks that value")
        return differ("a bound is not a value", certain=not variables(value))
    if solves(equation, value, context):
        return agree("the equation makes y that formula", certain=False)
    subject, result = equation.args[0], equation.args[-1]
    outcome = compare(*((result, given) if equation is expected else (expected, result)), context)
    if not outcome.equal or subject in context.expressions():
        return outcome
    # "a + b = 5" answers a question about a + b, but "x + y = 5" is a line, not the number 5.
    names = variables(subject)
    if is_name(subject) and not names <= set("xyz"):
        rivals = [e for e in context.expressions() if e.op != "relation" and variables(e) == names]
        if equation is expected or all(rival.op == "symbol" for rival in rivals):
            return doubted(outcome, "the question does not name it so")
    elif equation is given and not context.question and result != integer(0):
        return doubted(outcome, "it stands in an equation")
    return differ("the value is that of something else", certain=False)


def _asked_extreme(inequality: Node, context: Context) -> Node | None:
    """The side of `a < b` that answers "Which is larger?"."""
    if inequality.text not in ("<", ">") or context.asks(Cue.LARGER) == context.asks(Cue.SMALLER):
        return None
    return inequality.args[context.asks(Cue.LARGER) == (inequality.text == "<")]


def _compare_assignments(ours: Assignment, theirs: Assignment, context: Context) -> Comparison:
    if not _is_consistent(theirs.values, context):
        return differ("the answer equates values that differ", certain=False)
    wanted = ours.values if _is_consistent(ours.values, context) else ours.values[-1:]
    offered = theirs.values
    if len(ours.names) != len(theirs.names) and (spread := _as_tuples(ours, theirs)):
        return compare(*spread, context)
    if ours.names and theirs.names and ours.names[0].op == theirs.names[0].op == "function":
        # f(t) = 2t is f(x) = 2x.
        pairs = zip(theirs.names[0].args, ours.names[0].args, strict=False)
        renaming = {old.text: new for old, new in pairs if is_variable(old) and is_variable(new)}
        if ({new.text for new in renaming.values()} - renaming.keys()) & variables(offered[-1]):
            return differ("the formula is not in the function's own variable")
        offered = tuple([substitute(value, renaming) for value in offered])
        theirs = theirs._replace(names=(substitute(theirs.names[0], renaming),))
    # The exact form speaks for a chain: "22/7 ≈ 3.14" is not "π ≈ 3.14".
    pairs_to_try = [(a, b) for a in wanted for b in offered]
    if len(wanted) > 1 and len(offered) > 1:
        pairs_to_try = pairs_to_try[:1]
    outcome = any_of(compare(a, b, context) for a, b in pairs_to_try)
    if not outcome.equal or not ours.names or not theirs.names:
        return outcome
    return _mind_names(ours.names, theirs.names, outcome, context)


def _as_tuples(ours: Assignment, theirs: Assignment) -> tuple[Node, Node] | None:
    """`x = y = 1` against `(1, 1)`."""
    sides = [side.values[-1] for side in (ours, theirs)]
    for at, side in enumerate((ours, theirs)):
        if len(side.names) > 1 and sides[1 - at].op == "brackets" != sides[at].op:
            sides[at] = Node("brackets", tuple([named(n, sides[at]) for n in side.names]), "()")
            return sides[0], sides[1]
    return None


def _is_consistent(values: tuple[Node, ...], context: Context) -> bool:
    for earlier, later in pairwise(values):
        bare = as_measure(earlier).value, as_measure(later).value
        if not (
            compare(earlier, later, context).equal
            or is_approximation(bare[1], bare[0], context)
            or is_approximation(bare[0], bare[1], context)
        ):
            return False
    return True


def _mind_names(
    ours: tuple[Node, ...], theirs: tuple[Node, ...], outcome: Comparison, context: Context
) -> Comparison:
    if set(ours) == set(theirs):
        return outcome
    if set(ours) & set(theirs):
        return doubted(outcome, "one names more than the other")
    first, second = ours[0], theirs[0]
    if first.op == second.op == "function":
        if first.text == second.text:
            return all_of([outcome, compare_in_order(first.args, second.args, context, compare)])
        if context.uses(first.text[0]) and context.uses(second.text[0]):
            return differ("different functions are given that value", certain=False)
    stems = [name.text.partition("_")[0] for name in (first, second)]
    is_graph = "y" in stems and "function" in (first.op, second.op)
    if is_graph or (
        stems[0] == stems[1]
        and {first.op, second.op} <= {"symbol", "function"}
        and ("_" in first.text) != ("_" in second.text)
    ):
        return outcome
    letters = [part.text for name in (first, second) for part in walk(name) if is_variable(part)]
    if first.op != "symbol" or second.op != "symbol":
        if variables(first) & variables(second) and first.op != "function" != second.op:
            return differ("different quantities are given that value", certain=False)
    elif not context.question or all(map(context.uses, letters)) or set(stems) <= set("xyz"):
        return differ("different variables are given that value", certain=False)
    return doubted(outcome, "it is named otherwise")


def _compare_arrays(expected: Node, given: Node, context: Context) -> Comparison:
    if expected.op == given.op == "matrix":
        if len(expected.args) != len(given.args):
            return differ("the matrices differ in shape", certain=as_sequence(expected) is None)
        rows = zip(expected.args, given.args, strict=True)
        return all_of(compare_in_order(a.args, b.args, context, compare) for a, b in rows)
    wanted, offered = _entries(expected, given), _entries(given, expected)
    if wanted is None or offered is None:
        return OTHER_KIND
    outcome = compare_in_order(wanted, offered, context, compare)
    if not outcome.equal or expected.op != given.op or expected.text == given.text:
        return outcome
    ends = {expected.text, given.text}
    if len(wanted) == 2 and "⟨⟩" not in ends:
        may_be_vector = ends == {"()", "[]"} and context.asks(Cue.VECTOR)
        if not may_be_vector or context.asks(Cue.INTERVAL):
            return differ("an end is open in one and closed in the other")
    return outcome


def _entries(node: Node, other: Node) -> tuple[Node, ...] | None:
    """The entries of a tuple or vector, the rows of a matrix, or the components of 2i + 3j."""
    if (entries := as_sequence(node)) is not None:
        return entries
    if node.op == "function" and node.text[0].isupper() and len(node.args) > 1:
        return node.args  # the point P(1, 2)
    if node.op == "matrix":
        return tuple([Node("brackets", row.args, "()") for row in node.args])
    size = len(as_sequence(other) or ())
    names = variables(node)
    for basis in _BASES:
        if names & set(basis) and names.isdisjoint(basis[size:]) and size <= len(basis):
            if node.op == "add" and not all(
                {p.text for p in walk(t)} & set(basis) for t in node.args
            ):
                return None
            return tuple(
                [
                    substitute(node, {name: integer(int(name == one)) for name in basis})
                    for one in basis[:size]
                ]
            )
    return (node,) if size == 1 else None


def _compare_ratios(expected: Node, given: Node, context: Context) -> Comparison:
    # "3 to 5" is a range unless the question is about a ratio.
    is_range = "to" in (expected.text, given.text) and ":" not in (expected.text, given.text)
    if is_range and not context.asks(Cue.RATIO):
        wanted, offered = (_range_ends(side) for side in (expected, given))
        return compare_in_order(wanted, offered, context, compare)
    if expected.op != given.op:
        if any(side.op == "ratio" and len(side.args) != 2 for side in (expected, given)):
            return OTHER_KIND
        a, b = (Node("div", s.args) if s.op == "ratio" else s for s in (expected, given))
        return compare(a, b, context)
    as_written = compare_in_order(expected.args, given.args, context, compare)
    if as_written.equal or len(expected.args) != len(given.args) or context.asks(Cue.TIME_OF_DAY):
        return as_written
    ours, theirs = (
        [Node("div", (part, Node("add", s.args))) for part in s.args] for s in (expected, given)
    )
    return all_of(compare_exactly(a, b, context) for a, b in zip(ours, theirs, strict=True))


def _range_ends(node: Node) -> tuple[Node, ...]:
    if node.op == "add" and len(node.args) == 2 and node.args[1].op == "neg":
        return node.args[0], node.args[1].args[0]
    return node.args if node.op == "ratio" else (node,)
