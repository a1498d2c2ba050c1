"""Counting the rows of interest, and drawing those that the page has room for."""

import random
from array import array
from collections import Counter, defaultdict
from itertools import chain, zip_longest

from verifybench.report.page.tagging import Tag, Tagged

MAX_ROWS = 2000
SEED = 0


class Census:
    """Exact counts, and a reservoir of row numbers for each tag and each flag."""

    def __init__(self) -> None:
        self.total = 0
        """Rows of interest."""
        self._next_row = 0
        self.counts: Counter[Tag | str] = Counter()
        self._reservoirs: defaultdict[Tag | str, array[int]] = defaultdict(lambda: array("q"))
        self._random = random.Random(SEED)

    def add(self, row: Tagged) -> None:
        """Call this for every row of the run, in order."""
        kinds: list[Tag | str] = [*row.tags, *row.flags]
        for kind in kinds:
            self._count(kind, self._next_row)
        self.total += bool(kinds)
        self._next_row += 1

    def reasons(self, verifier: str, direction: str) -> dict[str, int]:
        """How many rows have each reason, the commonest first."""
        return {
            tag.reason: count
            for tag, count in self.counts.most_common()
            if isinstance(tag, Tag) and (tag.verifier, tag.direction) == (verifier, direction)
        }

    def sample(self, size: int) -> set[int]:
        """Up to `size` rows, drawn from each kind in turn so that rare kinds are not lost."""
        reservoirs = sorted(self._reservoirs.values(), key=len)
        shuffled = [self._random.sample(reservoir, len(reservoir)) for reservoir in reservoirs]
        drawn = dict.fromkeys(chain.from_iterable(zip_longest(*shuffled)))
        return set([number for number in drawn if number is not None][: min(size, MAX_ROWS)])

    def _count(self, kind: Tag | str, number: int) -> None:
        self.counts[kind] += 1
        reservoir = self._reservoirs[kind]
        if len(reservoir) < MAX_ROWS:
            reservoir.append(number)
        elif (place := self._random.randrange(self.counts[kind])) < MAX_ROWS:
            reservoir[place] = number
