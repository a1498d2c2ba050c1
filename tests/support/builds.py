"""Small pools whose right answers are known, and builds of them."""

import re
from collections import Counter

from support.commands import read_jsonl, write_jsonl

from verifybench.build.estimate import estimate
from verifybench.build.pipeline import build
from verifybench.build.plan import load_plan
from verifybench.build.status import status_of
from verifybench.core.answer_types import AnswerType
from verifybench.runs.runner import Runner

KINDS = {
    "sum": (AnswerType.NUMERIC, "A1", "What is {n} + 2?", lambda n: str(n + 2)),
    "slope": (AnswerType.EXPRESSION, "B1", "Differentiate {n}x^2.", lambda n: f"{2 * n + 2}x"),
    "pick": (
        AnswerType.CHOICE,
        "C1",
        "Which colour has card {n}?\nA. red\nB. tan\nC. blue\nD. pink\nE. grey\nF. gold\nG. teal",
        lambda n: "ABCDEFG"[n % 7],
    ),
    "date": (AnswerType.STRING, "D1", "When did ship {n} sail?", lambda n: f"3 May {1900 + n}"),
}
_TAG = re.compile(r"Task (\w+)-(\d+)\.")


def question(kind, number):
    _, _, wording, answer = KINDS[kind]
    text = f"Task {kind}-{number}. {wording.format(n=number)}"
    return {"question": text, "answer": answer(number), "source": f"toy/{kind}"}


def questions(count, kinds=KINDS):
    return [question(kind, number) for kind in kinds for number in range(count)]


def answer_to(text, right, voice=0):
    """A completion for the question that `text` holds. Each voice words it differently."""
    kind, number = _TAG.search(text).groups()
    answer = KINDS[kind][3](int(number) + (0 if right else 1 + voice % 5))
    return f"Attempt {voice}{'+' if right else '-'} follows.\nThe answer is \\boxed{{{answer}}}"


def is_right(text):
    return "+ follows" in text


def kind_of(text):
    """The answer type and the subtype's code."""
    return KINDS[_TAG.search(text)[1]][:2]


def rollouts(count, kinds=KINDS):
    """Two right and two wrong completions for each question."""
    return [
        {**one, "completion": answer_to(one["question"], voice < 2, voice), "model": f"m{voice}"}
        for one in questions(count, kinds)
        for voice in range(4)
    ]


def truthfully(row):
    return is_right(row.completion), kind_of(row.question)[0]


def obliging(request):
    """A server's script: it types and judges truly. Every other model answers wrongly."""
    if "Final Type" in request.prompt:
        return f"Final Type: {kind_of(request.prompt)[1]}"
    if "Final Judgment" in request.prompt:
        return f"Final Judgment: {'Yes' if is_right(request.prompt) else 'No'}"
    voice = sum(request.body["model"].encode())
    return answer_to(request.prompt, voice % 2 == 0, voice)


def assert_balanced(rows, per_type, types=AnswerType):
    assert Counter(row["answer_type"] for row in rows) == dict.fromkeys(types, 2 * per_type)
    sides = Counter((row["question_id"], row["gold_correct"]) for row in rows)
    assert set(sides.values()) == {1}
    assert all((name, not label) in sides for name, label in sides)


class Site:
    """A folder with a configuration, a pool and a workspace."""

    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self.config = folder / "build.toml"
        self.workspace = folder / "W"
        self.benchmark = self.workspace / "benchmark.jsonl"
        # Without the reply cache, only the workspace can save a request.
        self.options = {"cache": False, "retries": 0}

    def configure(self, text="", pool=None):
        self.config.write_text(f'{text}\n[[sources]]\npath = "pool.jsonl"\n')
        if pool is not None:
            write_jsonl(self.folder / "pool.jsonl", pool)
        return self

    def plan(self, model_labelled=True):
        return load_plan(self.config, options=self.options, model_labelled=model_labelled)

    def build(self, model_labelled=True):
        plan = self.plan(model_labelled)
        self.redone = build(plan, self.workspace, Runner(workers=1)).redone
        return status_of(self.workspace, plan.config)

    def estimate(self):
        return estimate(self.plan(), self.workspace)

    def rows(self):
        return read_jsonl(self.benchmark)

    def stage(self, name):
        return read_jsonl(self.workspace / "stages" / f"{name}.jsonl")

    def card(self):
        return (self.workspace / "README.md").read_text(encoding="utf-8")


def record(status, name):
    return next(stage for stage in status.stages if stage.name == name)
