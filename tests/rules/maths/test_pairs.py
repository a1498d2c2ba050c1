"""Each line of pairs/*.txt is: reference :: accepted :: rejected near miss [:: question]."""

from pathlib import Path

import pytest

from verifybench.rules.compare.maths import compare_maths

ROWS = [
    pytest.param(*[*line.split(" :: "), ""][:4], id=f"{path.stem}:{number}")
    for path in sorted((Path(__file__).parent / "pairs").glob("*.txt"))
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    if line and not line.startswith("#")
]


@pytest.mark.parametrize(("reference", "accepted", "rejected", "question"), ROWS)
def test_accepts_the_form_and_rejects_its_near_miss(reference, accepted, rejected, question):
    right = compare_maths(reference, accepted, question)
    assert right is not None
    assert right.equal, right.detail

    wrong = compare_maths(reference, rejected, question)
    assert wrong is None or not wrong.equal, wrong.detail
