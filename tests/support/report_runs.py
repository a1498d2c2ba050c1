"""Run folders made to order, and the pages made from them."""

from html.parser import HTMLParser

from verifybench.core.row import Row
from verifybench.core.verifier import Verifier
from verifybench.report.page import write_report
from verifybench.runs.grading import grade
from verifybench.runs.runner import Runner
from verifybench.runs.source import Source


class Scripted(Verifier):
    """Answers with `decide(case)`."""

    def __init__(self, name, decide, uses_reference=True, **identity):
        self.name = name
        self.decide = decide
        self.uses_reference = uses_reference
        self.settings = identity

    def __call__(self, case):
        return self.decide(case)

    def identity(self):
        return {"kind": "scripted", "name": self.name} | self.settings


def ordered(*orders, **fields):
    """Rows for `Obedient` verifiers: "+ar" is labelled right, "-ar" wrong, and "?ar" not at all."""
    return [
        Row(
            **{"question": f"Question {number}", "reference": "1", "completion": order[1:]}
            | fields,
            label={"+": True, "-": False, "?": None}[order[0]],
        )
        for number, order in enumerate(orders, 1)
    ]


def make_run(path, rows, verifiers, name="rows.jsonl", official=""):
    source = Source(name, lambda: iter(rows), lambda: name, official)
    return grade(source, verifiers, path, Runner(workers=1))


def report_on(*runs):
    path = runs[0].path.parent / "report.html"
    write_report(runs, path)
    return path


class Parsed(HTMLParser):
    """A page's elements and words, without a browser."""

    def __init__(self, html):
        super().__init__()
        self.elements, self._words = [], []
        self.feed(html)
        self.close()
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag not in ("style", "script"):
            self._words.append(data)

    def with_class(self, name):
        return [found for _, found in self.elements if name in found.get("class", "").split()]


def page_on(*runs):
    return Parsed(report_on(*runs).read_text(encoding="utf-8"))
