"""How well annotators agree: Cohen's kappa."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from fractions import Fraction
from operator import attrgetter

import msgspec

from verifybench.annotate.labels import Label

_ByPair = Mapping[tuple[str, str], list[tuple[Label, Label]]]


class Agreement(msgspec.Struct, frozen=True):
    """Between first labels, before any adjudication.

    Shares are None without rows. So is a kappa where chance alone would agree on every row.
    """

    rows: int
    """Rows that two annotators labelled and both found usable."""
    same_correctness: float | None
    correctness_kappa: float | None
    same_type: float | None
    type_kappa: float | None


def agreement_of(rows: Iterable[Mapping[str, Label]]) -> Agreement:
    """Measure rows that are given as their two first labels, by annotator."""
    by_pair = defaultdict(list)
    for labels in rows:
        one, other = sorted(labels)
        if all(label.correct is not None for label in labels.values()):
            by_pair[one, other].append((labels[one], labels[other]))
    count = sum(map(len, by_pair.values()))
    return Agreement(count, *_kappa(by_pair, "correct"), *_kappa(by_pair, "answer_type"))


def _kappa(by_pair: _ByPair, field: str) -> tuple[float | None, float | None]:
    """The observed agreement, and kappa.

    Chance agreement is worked out for each pair of people from their own habits, then pooled by
    their number of rows. With one pair this is Cohen's kappa exactly.
    """
    value = attrgetter(field)
    count, same, by_chance = 0, 0, Fraction(0)
    for pairs in by_pair.values():
        ones = Counter(value(one) for one, _ in pairs)
        others = Counter(value(other) for _, other in pairs)
        count += len(pairs)
        same += sum(value(one) == value(other) for one, other in pairs)
        by_chance += Fraction(sum(ones[choice] * others[choice] for choice in ones), len(pairs))
    observed = same / count if count else None
    return observed, float((same - by_chance) / (count - by_chance)) if by_chance < count else None
