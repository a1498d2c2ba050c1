import re
from collections import Counter
from itertools import product

import pytest
from support.builds import question, record
from support.labelling import label_queue
from support.scripted_server import error

from verifybench.core.answer_types import AnswerType
from verifybench.core.errors import ConfigError


def panel(size, settings=""):
    judges = ", ".join(f'"judge:{seat}"' for seat in range(size))
    return f"[hard]\npanel = [{judges}]\n{settings}"


def row(number, ballot, source="toy/sum", voice=0):
    """Judge N votes as the ballot's letter N says: y, n, or f to fail."""
    completion = f"ballot={ballot} {voice}"
    return {**question("sum", number), "completion": completion, "source": source}


def ballot_of(text):
    return re.search(r"ballot=(\w+)", text)[1]


def as_ordered(request):
    if "ballot=" not in request.prompt:
        return "The client is checking that the server works."
    vote = ballot_of(request.prompt)[int(request.body["model"])]
    return error(400) if vote == "f" else f"Final Judgment: {'Yes' if vote == 'y' else 'No'}"


@pytest.mark.parametrize(("size", "minority"), [(5, 2), (5, 1), (4, 1), (3, 1)])
def test_every_split_is_kept_and_no_vote_is_asked_for_in_vain(site, serve, size, minority):
    server = serve(as_ordered)
    ballots = ["".join(votes) for votes in product("yn", repeat=size)]
    pool = [row(number, ballot) for number, ballot in enumerate(ballots)]
    site.configure(panel(size, f"minority = {minority}"), pool).build()

    splits = [ballot for ballot in ballots if min(map(ballot.count, "yn")) >= minority]
    assert {ballot_of(kept["completion"]) for kept in site.stage("votes")} == set(splits)
    assert {(ballot_of(sent.prompt), int(sent.body["model"])) for sent in server.requests} == {
        (ballot, seat)
        for ballot in ballots
        for seat in range(size)
        if any(split.startswith(ballot[:seat]) for split in splits)
    }
    # A tie has no majority, so it gives no model label.
    assert {ballot_of(kept["completion"]): kept["gold_correct"] for kept in site.rows()} == {
        split: 2 * split.count("y") > size for split in splits if 2 * split.count("y") != size
    }


def test_a_failure_is_no_vote_and_is_tried_again(site, serve):
    serve(as_ordered)
    status = site.configure(panel(5), [row(0, "yyynn"), row(1, "yyfny")]).build()
    assert [ballot_of(kept["completion"]) for kept in site.rows()] == ["yyynn"]
    [failures] = record(status, "votes").failures
    assert (failures.name, failures.causes) == ("judge:2", {"rejected_request": 1})
    assert "retry" in status.next_step
    assert "verifybench eval" in status.next_step
    assert "judge:2 failed on 1 row" in site.card()

    mended = serve(lambda request: "Final Judgment: No")
    status = site.build()
    assert [request.body["model"] for request in mended.requests] == ["2", "3", "4"]
    assert len(site.rows()) == 2
    assert not record(status, "votes").failures
    assert not (site.workspace / "stages/votes-failures.jsonl").exists()


def test_the_draw_is_even_over_domains_then_sources_then_questions(site, serve):
    serve(as_ordered)
    sizes = {"math/big": 30, "math/small": 4, "math/tiny": 1}
    sources = [source for source, size in sizes.items() for _ in range(size)]
    pool = [row(number, "yyn", source) for number, source in enumerate(sources)]
    pool += [row(100, "ynn", "logic/one", voice) for voice in range(20)]
    pool += [row(101 + number, "ynn", "logic/one") for number in range(9)]
    site.configure(panel(3, "drawn = 20\nrows = 10"), pool).build()

    drawn = site.stage("draw")
    assert Counter(kept["source"] for kept in drawn) == {
        "logic/one": 10,
        "math/big": 5,
        "math/small": 4,
        "math/tiny": 1,
    }
    assert len({kept["question"] for kept in drawn}) == 20
    assert Counter(kept["source"].partition("/")[0] for kept in site.rows()) == {
        "logic": 5,
        "math": 5,
    }


def test_people_keep_the_natural_balance_and_unusable_rows_are_replaced(site, serve):
    serve(as_ordered)
    pool = [row(number, "yyn") for number in range(8)]
    site.configure(panel(3, "rows = 5"), pool).build(model_labelled=False)
    unusable, right, *_ = (queued["question"] for queued in site.stage("queue"))

    def decide(shown):
        correct = None if shown.question == unusable else shown.question == right
        return correct, AnswerType.EXPRESSION

    label_queue(site.workspace, decide)
    assert site.build(model_labelled=False).labels.remaining == 1
    label_queue(site.workspace, decide)
    assert not site.build(model_labelled=False).shortfalls
    rows = site.rows()
    assert Counter(kept["gold_correct"] for kept in rows) == {True: 1, False: 4}
    assert {(kept["answer_type"], kept["answer_subtype"]) for kept in rows} == {
        (AnswerType.EXPRESSION, "")
    }


def test_a_panel_of_two_needs_a_labeller_for_a_model_labelled_export(site, serve):
    server = serve(as_ordered)
    site.configure(panel(2), [row(0, "yny"), row(1, "nyn"), row(2, "yyn")])
    with pytest.raises(ConfigError, match="no majority"):
        site.build()
    assert not server.requests

    status = site.configure(panel(2, 'labeller = "judge:2"')).build()
    labels = {ballot_of(kept["completion"]): kept["gold_correct"] for kept in site.rows()}
    assert labels == {"yny": True, "nyn": False}
    assert status.shortfalls == ["The draw has 2 usable rows, 998 short of 1,000."]
    assert "model-labelled, by judge:2" in site.card()
