import random
import re

import pytest

from verifybench.report.page.excerpts import excerpt, locate


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("5", "First 5, and at last «5»."),
        ("5", "It is «5», not 15, 5.5, 0.5 or 5,000."),
        ("5", "The answer is «5». That is so because of this: 5 + 3 = 8."),
        ("5", r"\boxed{5}</think> So «5»."),
        ("7", "Maybe «7».</think> I give up."),
        ("B", "Answer: «B». Because it is."),
        (r"\frac{1}{2}+x", r"So $\d«frac{1}{2} + x»$ it is"),
        ("(1,2),(3,4)", r"Both \left«( 1, 2 \right), (3, 4)» work"),
    ],
)
def test_an_answer_is_marked_where_it_was_given(answer, expected):
    text = re.sub("[«»]", "", expected)
    start, end = locate(answer, text)
    assert f"{text[:start]}«{text[start:end]}»{text[end:]}" == expected


@pytest.mark.parametrize(("answer", "text"), [("5", "15 or 0.5"), ("A", "An Apple"), (" ", "a b")])
def test_a_part_of_a_word_or_number_is_not_marked(answer, text):
    assert locate(answer, text) is None


def test_a_short_text_is_whole():
    (piece,) = excerpt("So it is 42.", 1000, ["42"])
    assert piece == ("So it is <mark>42</mark>.", 0, 0)


def test_an_answer_in_the_middle_of_a_long_text_is_in_view():
    text = "Opening. " + "filler " * 2000 + "The answer is 42. " + "filler " * 2000 + "Ending."
    pieces = list(excerpt(text, 4000, ["42"]))
    in_view = "".join(piece.html for piece in pieces if not piece.folded)
    assert all(part in in_view for part in ("Opening.", "<mark>42</mark>", "Ending."))
    assert len(in_view) < 4000
    assert sum(piece.left_out for piece in pieces) > 20_000


def test_every_character_is_shown_or_counted_as_left_out():
    chooser = random.Random(0)
    for _ in range(300):
        text = "".join(chooser.choices("abcdefgh", k=chooser.randrange(1, 9000)))
        pieces = list(excerpt(text, chooser.choice([8, 50, 700, 10_000])))
        assert sum(len(piece.html) + piece.left_out for piece in pieces) == len(text)
