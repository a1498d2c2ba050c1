"""Short ways to write the usual comparisons."""

from verifybench.core.reason import Reason
from verifybench.rules.compare.comparison import Comparison

IDENTICAL = Comparison(True, True, Reason.IDENTICAL, "written alike")
HEDGED = Comparison(False, True, Reason.HEDGED, "offers more than one candidate")


def agree(detail: str, certain: bool = True) -> Comparison:
    return Comparison(True, certain, Reason.EQUIVALENT, detail)


def differ(detail: str, certain: bool = True) -> Comparison:
    return Comparison(False, certain, Reason.DIFFERENT, detail)
