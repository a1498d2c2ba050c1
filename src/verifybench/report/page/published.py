"""The accuracies that the VerifyBench paper reports (Yan et al., arXiv 2505.15801)."""

from typing import NamedTuple

from verifybench.analysis.figures import Evaluation
from verifybench.core.answer_types import AnswerType

# In percent: the four types on VerifyBench, all of VerifyBench, and VerifyBench-Hard.
_PUBLISHED: dict[str, tuple[float, ...]] = {
    "math-verify": (85.60, 75.60, 55.00, 51.60, 66.95, 76.00),
    "GPT-4o": (94.80, 90.20, 96.80, 90.80, 93.15, 72.60),
    "DeepSeek-R1": (98.00, 92.60, 98.00, 92.00, 95.15, 86.60),
    "Qwen3-32B": (97.60, 94.00, 99.00, 92.60, 95.80, 71.80),
    "gpt-oss-120b": (98.00, 94.80, 99.20, 91.40, 95.85, 87.90),
    "Llama-3.3-70B": (88.80, 77.80, 88.40, 78.00, 83.25, 54.70),
    "Llama-3.1-8B": (72.20, 70.60, 77.00, 72.40, 73.05, 43.20),
    "Llama-3.2-3B": (65.80, 63.60, 56.80, 57.60, 60.95, 33.90),
    "Llama-3.2-1B": (44.40, 41.00, 37.60, 53.60, 44.15, 25.60),
}
_COLUMNS = {"verifybench": slice(0, 5), "verifybench-hard": slice(5, 6)}


class Line(NamedTuple):
    name: str
    is_published: bool
    percentages: tuple[float, ...]
    """The last is the overall accuracy."""


class BesidePublished(NamedTuple):
    headings: list[str]
    lines: list[Line]


def beside_published(evaluation: Evaluation) -> BesidePublished | None:
    """None unless the data is a complete official set: on other rows the figures don't compare."""
    columns = _COLUMNS.get(evaluation.data.official)
    if columns is None:
        return None
    types = list(AnswerType)[columns]
    lines = [Line(name, True, figures[columns]) for name, figures in _PUBLISHED.items()]
    for verifier in evaluation.verifiers:
        if not verifier.pairwise:
            rates = [*(verifier.accuracy_by_type[kind] for kind in types), verifier.accuracy]
            lines.append(Line(verifier.name, False, tuple(100 * rate for rate in rates)))
    return BesidePublished(
        [*(kind.heading for kind in types), "Overall"],
        sorted(lines, key=lambda line: -line.percentages[-1]),
    )
