"""Compare the answers to a question of several parts."""

from collections.abc import Callable
from dataclasses import replace

from verifybench.rules.compare.comparison import Comparison
from verifybench.rules.compare.outcomes import agree, differ

_SPARE_RESULTS = 2
"""A reference often leaves a part or two unboxed, so a reply may hold that many more."""


def compare_parts(
    expected: list[str], given: list[str], compare: Callable[[str, str], Comparison]
) -> Comparison:
    """Every expected result must be among the given ones, in order, and both must end alike."""
    if len(given) == 1 < len(expected):
        if not any(separator in given[0] for separator in (",", ";", "and")):
            return differ("answers only one part", certain=False)
        comparison = compare(", ".join(expected), given[0])
        return replace(comparison, certain=comparison.certain and comparison.equal)
    if len(given) > len(expected) + _SPARE_RESULTS:
        return differ("far more results than the reference has", certain=False)
    *earlier, last = expected
    ending = compare(last, given[-1])
    if not ending.equal:
        return replace(ending, certain=False)
    certain = ending.certain and len(given) == len(expected)
    remaining = iter(given[:-1])
    for number, part in enumerate(earlier, 1):
        comparisons = (compare(part, other) for other in remaining)
        match = next((comparison for comparison in comparisons if comparison.equal), None)
        if match is None:
            return differ(f"nothing agrees with the reference's result {number}", certain=False)
        certain &= match.certain
    return agree("every part agrees", certain)
