"""Values in a fixed order: tuples, vectors, matrices and ratios."""

from collections.abc import Sequence

from verifybench.rules.maths.compare.context import OTHER_KIND, Context
from verifybench.rules.maths.compare.formulas import compare_exactly
from verifybench.rules.maths.syntax.shapes import as_sequence, distinct_names, is_named_point
from verifybench.rules.maths.syntax.tree import Node, integer, substitute, variables, walk
from verifybench.rules.outcomes import Different, Outcome, Undecided, all_of, doubted
from verifybench.rules.question import maths_cues as cues

MISSING = Different("a value is missing")
EXTRA = Different("there is a value too many")
_BASES = (("vec i", "vec j", "vec k"), ("vec x", "vec y", "vec z"), ("i", "j", "k"))


def compare_in_order(wanted: Sequence[Node], offered: Sequence[Node], context: Context) -> Outcome:
    """Entries that both sides name are paired by name."""
    if len(wanted) != len(offered):
        return MISSING if len(offered) < len(wanted) else EXTRA
    ours, theirs = distinct_names(wanted), distinct_names(offered)
    if ours and set(ours) == set(theirs):
        offered = [offered[theirs.index(name)] for name in ours]
    return all_of(map(context.compare, wanted, offered))


def compare_arrays(expected: Node, given: Node, context: Context) -> Outcome:
    if expected.op == given.op == "matrix":
        if len(expected.args) != len(given.args):
            return (Undecided if as_sequence(expected) else Different)(
                "the matrices differ in shape"
            )
        rows = zip(expected.args, given.args, strict=True)
        return all_of(compare_in_order(a.args, b.args, context) for a, b in rows)
    wanted, offered = _entries(expected, given), _entries(given, expected)
    if wanted is None or offered is None:
        return OTHER_KIND
    outcome = compare_in_order(wanted, offered, context)
    if not outcome.agrees and context.says(cues.DIRECTION):
        return doubted(outcome, "other vectors may do as well")
    ends = {expected.text, given.text}
    if "binom" in ends and not (context.says(cues.VECTOR) or context.says(cues.PLACE)):
        return doubted(outcome, "the pair may be a binomial coefficient")
    if not outcome.agrees or expected.op != given.op or len(ends) == 1:
        return outcome
    if len(wanted) != 2 or "⟨⟩" in ends:
        return outcome
    if ends == {"()", "[]"} and context.says(cues.VECTOR) and not context.says(cues.INTERVAL):
        return doubted(outcome, "their brackets differ")
    return Different("an end is open in one and closed in the other")


def _entries(node: Node, other: Node) -> tuple[Node, ...] | None:
    """The entries of a tuple or vector, the rows of a matrix, or the components of 2i + 3j."""
    if (entries := as_sequence(node)) is not None:
        return entries
    if is_named_point(node) or (node.op, node.text) == ("call", "binom"):
        return node.args
    if node.op == "matrix":
        return tuple([Node("brackets", row.args, "()") for row in node.args])
    size, names = len(as_sequence(other) or ()), variables(node)
    for basis in _BASES:
        if names & set(basis) and names.isdisjoint(basis[size:]) and size <= len(basis):
            terms = node.args if node.op == "add" else (node,)
            if any(sum(part.text in basis for part in walk(term)) != 1 for term in terms):
                return None
            units = [{name: integer(int(name == one)) for name in basis} for one in basis[:size]]
            return tuple([substitute(node, unit) for unit in units])
    return (node,) if size == 1 else None


def compare_ratios(expected: Node, given: Node, context: Context) -> Outcome:
    """At least one is written with colons."""
    if {expected.op, given.op} <= {"ratio", "range"}:
        outcome = compare_in_order(expected.args, given.args, context)
        if outcome.agrees or len(expected.args) != len(given.args):
            return outcome
        if len(expected.args) == 2 and expected.args[1] == integer(1):  # 1.33 : 1 may be rounded
            outcome = context.compare(expected.args[0], Node("div", given.args))
        else:
            ours, theirs = (_shares(side) for side in (expected, given))
            outcome = all_of(
                compare_exactly(a, b, context) for a, b in zip(ours, theirs, strict=True)
            )
    elif any(side.op == "ratio" and len(side.args) != 2 for side in (expected, given)):
        return OTHER_KIND
    else:
        a, b = (
            Node("div", side.args) if side.op == "ratio" else side for side in (expected, given)
        )
        outcome = context.compare(a, b)
    if not context.asked.text or context.says(cues.RATIO):
        return outcome
    # Times, scores and verses are written with a colon too.
    if expected.op == given.op and outcome.agrees:
        return Undecided("the same only as ratios, and the question asks for none")
    is_clock = any(len(side.args[1].text) == 2 for side in (expected, given) if side.op == "ratio")
    return doubted(outcome, "the question asks for no ratio") if is_clock else outcome


def _shares(ratio: Node) -> list[Node]:
    return [Node("div", (part, Node("add", ratio.args))) for part in ratio.args]
