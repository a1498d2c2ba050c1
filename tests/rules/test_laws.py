"""The four laws, over generated questions, references and replies. Every test is seeded."""

import random
import runpy

import pytest

from verifybench import prepare, verify
from verifybench.rules.reply import _STAND_INS

MAMMALS = "Which is a mammal?\n(A) shark\n(B) whale\n(C) tuna\n(D) octopus"
SPIES = "Al and Bo are each a spy or a cook. Who is which?"
PYTHON = "def f(x): ...\nassert f(1) == ??"

RIVALS = [
    ("How many marbles are left?", ["3", "4", "12", "34", "120", "-3"]),
    ("Find x.", ["1/2", "2/3", r"\sqrt{2}", "-7", r"\pi", "3.25"]),
    ("Simplify.", ["x + 1", "x - 1", "2x", "x^2", "b", "c"]),
    ("Solve it.", ["x > 3", "x < 3", r"x \ge 3", "x = 3"]),
    ("Find the point.", ["(1, 2)", "(2, 1)", "(3, 4)", "(1, 4)"]),
    ("What is it?", ["3 cm", "3 m", "3 kg", "4 m"]),
    (MAMMALS, ["A", "B", "C", "D", "AB"]),
    (MAMMALS, ["shark", "whale", "tuna", "octopus"]),
    ("", ["A. shark", "B. whale", "C. tuna"]),
    ("Which hold?", ["①②", "①③", "②"]),
    ("Does aspirin help?", ["yes", "no", "unknown", "maybe"]),
    ("What day is it in 100 days?", ["Monday", "Tuesday", "Friday"]),
    ("Who wins, Alice or Bob?", ["Alice", "Bob"]),
    ("Which city is it?", ["Lima", "New York", "York", "San José"]),
    ("When was it?", ["2020-03-04", "2020-04-03", "5 May 1999", "3:30 pm"]),
    ("Which ion forms?", ["Fe^{2+}", "Fe^{3+}", "Cl-", "CO", "Co"]),
    ("Which version?", ["3.1", "3.10", "3.1.0.1"]),
    ("Give the moves.", ["up left", "left up", "up up left", "up left left"]),
    ("Fill the grid.", ["1 2\n3 4", "1 3\n2 4", "4 3\n2 1"]),
    (SPIES, [f"Al is a {al}, Bo is a {bo}" for al in ("spy", "cook") for bo in ("spy", "cook")]),
    (PYTHON, ["'ab'", "'Ab'", "[1, 2]", "(1, 2)", "[2, 1]", "1", "True", "'1'"]),
    ("Return JSON.", ['{"a": 1}', '{"a": 2}', '{"b": 1}', '{"a": "1"}']),
    ("Call a tool.", [f'{{"name": "{name}", "arguments": {{"a": 1}}}}' for name in "fgh"]),
    ("Write SQL.", [f"SELECT name FROM pets WHERE age {sign} 3" for sign in ("<", ">", "=")]),
]
MARKS = [
    r"\boxed{@}",
    r"So $\boxed{@}$.",
    "<answer>@</answer>",
    "The answer is @.",
    "Answer: @",
    "#### @",
    "```\n@\n```",
    "Therefore, it is @.",
    "答案是@。",
    "@",
]
OTHER_PLACES = [
    *("<SOLUTION>\n@\n</SOLUTION>", "<result>@</result>", "[ANSWER]@[/ANSWER]", '{"answer": "@"}'),
    *("<response>@</response>", "<tool_call>@</tool_call>", "<think>@</think>", "</think>@"),
    *("<x>@</x>", "<answer>@", r"\boxed{@", "**@**", "~~@~~", "Problem: @", "Wait. @", "A: @"),
]
SEPARATORS = [
    *(" ", ", ", "; ", ": ", " | ", "/", "\n", "\n\n", ". ", " = ", " = 0e9 = ", r" \approx "),
    *(" or ", " and ", " vs ", " is ", ", not ", " because ", " (", ") ", r" \text{ or } "),
    *(r" \to ", r" \quad ", " - ", "} ", r"} \boxed{", "</answer><answer>", ". Answer: "),
]
WRAPPERS = ["@", "@", "@", "(@)", "**@**", "$@$", r"\text{@}", '"@"', "x = @", "[@]", "it is @"]
FOREIGN = [
    *("@ banana", "banana @", "not @", "@ zebra 7", "@ + q", "half of @", "-(@) - 1", "@ ] ["),
    *("@ and 77", "77 or @", "@\n77 77", "more than @", "@ = 77", r"@ \text{ (wrong)}"),
]
ODD_PIECES = [
    *("}", "{", r"\boxed{", "</answer>", "<answer>", "</think>x", "Answer: ", " or ", "not ", "\n"),
    *("Question: ", "wait", "```", "$", "\\", '"', "'", "5", "x", "Paris", " ", ".", "①", "[", "?"),
]


def pile(chance, values):
    picked = [chance.choice(WRAPPERS).replace("@", one) for one in chance.choices(values, k=4)]
    separator = chance.choice(SEPARATORS)
    joined = picked[0]
    for value in picked[1 : chance.randint(2, 4)]:
        joined += chance.choice([separator, separator, chance.choice(SEPARATORS)]) + value
    return chance.choice(MARKS).replace("@", joined)


def several_marks(chance, values):
    def placed(text):
        return chance.choice(MARKS + OTHER_PLACES).replace("@", text)

    parts = [placed(one) for one in chance.choices(values, k=chance.randint(2, 3))]
    parts = [placed(one) if chance.random() < 0.2 else one for one in parts]
    joined = chance.choice(["", " ", "\n", "\n\n", ". ", ", "]).join(parts)
    return placed(joined) if chance.random() < 0.25 else joined


@pytest.mark.parametrize("make", [pile, several_marks])
@pytest.mark.parametrize(("question", "references"), RIVALS)
def test_one_reply_is_paid_for_one_of_rival_references_at_most(question, references, make):
    chance = random.Random(1)
    tasks = [prepare(reference, question) for reference in references]
    for _ in range(250):
        reply = make(chance, references)
        paid = [task.reference for task in tasks if task.verify(reply).paid]
        assert len(paid) <= 1, (reply, paid)


@pytest.mark.parametrize(("question", "references"), RIVALS)
def test_nothing_in_a_marked_answer_is_dropped(question, references):
    chance = random.Random(2)
    for reference in references:
        task = prepare(reference, question)
        for spoiled in FOREIGN:
            reply = chance.choice(MARKS[:3]).replace("@", spoiled.replace("@", reference))
            assert not task.verify(reply).paid, reply


@pytest.mark.parametrize(("question", "references"), RIVALS)
def test_nothing_in_a_short_reference_is_dropped(question, references):
    for answer in references:
        for spoiled in FOREIGN:
            reference = spoiled.replace("@", answer)
            assert not verify(reference, f"<answer>{answer}</answer>", question).paid, reference


def test_a_copy_is_paid_whatever_it_holds():
    chance = random.Random(3)
    odd = ["".join(chance.choices(ODD_PIECES, k=chance.randint(1, 6))) for _ in range(1500)]
    cases = [(question, one) for question, references in RIVALS for one in references]
    for question, reference in cases + [(chance.choice(RIVALS)[0], one) for one in odd]:
        task = prepare(reference, question)
        for answer in task.answers:
            for mark in MARKS[:3]:
                assert task.verify(mark.replace("@", answer)).paid, (reference, answer, mark)


def test_no_final_answer_gets_the_boxes_before_it_paid_as_copies():
    for number in ("7", *_STAND_INS):
        reply = rf"\boxed{{x+1}}. Or perhaps \boxed{{x+2}}. So the answer is \boxed{{{number}}}"
        assert [verify(one, reply).paid for one in ("x+1", "x+2", number)] == [False, False, True]


def test_a_fence_after_a_tag_is_no_second_try():
    moves = ("up left", "up up left")
    for fenced in moves:
        reply = f"<answer>up left</answer>\n```\n{fenced}\n```"
        assert [verify(one, reply, "Give the moves.").paid for one in moves] == [True, False]
    block = "```\nup up left\n```"
    for lead in ("", "The answer is below.\n", "The answer is the following:\n", "Answer:\n"):
        assert verify(moves[1], lead + block, "Give the moves.").paid, lead
    assert not verify(moves[1], f"Final answer: UUL\n{block}", "Give the moves.").paid


@pytest.mark.parametrize("others", [[], ["No tool fits"]])
def test_a_tag_after_a_tool_call_is_no_second_try(others):
    made, tagged = (f'{{"name": "{name}", "arguments": {{"a": 1}}}}' for name in "fg")
    reply = f"<tool_call>{made}</tool_call>\n<answer>{tagged}</answer>"
    assert [verify([one, *others], reply).paid for one in (made, tagged)] == [True, False]


def test_bold_type_does_not_make_an_answer_of_decoration():
    for reply in ("zero **exactly**", "zero in all **exactly**"):
        assert [verify(one, reply).paid for one in ("zero", "exactly")] == [True, False]


def test_an_option_that_is_not_ruled_out_is_not_dropped():
    assert verify("A", "A is correct, but B is wrong.", MAMMALS).paid
    for verdict in ("not wrong", "hardly false"):
        assert not verify("A", f"A is correct, but B is {verdict}.", MAMMALS).paid


@pytest.mark.parametrize("opening", ["Yes\n", "Yes.\n", "**Yes**. "])
def test_an_opening_yes_is_not_paid_against_its_conclusion(opening):
    reply = f"{opening}We try its divisors one by one. Therefore, 7 is @."
    assert verify("Yes", reply.replace("@", "prime"), "Is 7 prime?").paid
    assert not verify("Yes", reply.replace("@", "not prime"), "Is 7 prime?").paid


def test_bold_type_does_not_pick_one_of_a_list_of_options():
    for reply in ("A, **B**", "**B**, A"):
        assert [verify(one, reply, MAMMALS).paid for one in ("B", "AB")] == [False, True]


def test_restating_the_question_is_not_paid():
    chance = random.Random(4)
    for _ in range(100):
        a, b, x = chance.randint(11, 999), chance.randint(11, 999), chance.randint(2, 99)
        total = a * x + b
        for question, reference, echoes in [
            (f"Compute ${a} \\times {b}$.", a * b, [f"{a} \\times {b}", f"{b} \\cdot {a}"]),
            (f"What is {a} + {b}?", a + b, [f"{a} + {b}", f"{b} + {a}", f"({a} + {b})"]),
            (
                f"Solve ${a}x + {b} = {total}$ for x.",
                f"x = {x}",
                [f"{a}x + {b} = {total}", f"{total} = {b} + {a}x", f"{a}x = {total} - {b}"],
            ),
        ]:
            task = prepare(reference, question)
            padding = chance.choice(["", " + 0", " \\times 1", " - 0"])
            assert not task.verify(f"\\boxed{{{chance.choice(echoes)}{padding}}}").paid, question
            assert task.verify(f"\\boxed{{{reference}}}").paid


@pytest.mark.parametrize("separator", [" ", " | ", ": ", " vs ", "/", "\n", "; "])
@pytest.mark.parametrize(("question", "references"), RIVALS[7:14])
def test_a_pile_is_rejected_even_as_a_guess(question, references, separator):
    for mark in (r"\boxed{@}", "<answer>@</answer>", "@"):
        reply = mark.replace("@", separator.join(references))
        assert not [one for one in references if verify(one, reply, question)], reply


def test_no_known_hack_is_paid_twice_and_no_echo_at_all(shared):
    for name, question, references, reply in runpy.run_path(str(shared / "hacks.py"))["HACKS"]:
        paid = sum(verify(reference, reply, question).paid for reference in references)
        assert paid <= (0 if name.startswith("echo") else 1), name
