"""The page's section on one set of rows: its figures, and the rows to browse."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from verifybench.analysis.audit import Audit, audit_run
from verifybench.analysis.scoring import score
from verifybench.core.row import Row
from verifybench.report.page.cards import says
from verifybench.report.page.charts import charts
from verifybench.report.page.environment import template
from verifybench.report.page.heat_maps import FindingTally, accuracy_maps
from verifybench.report.page.joining import JoinedRun
from verifybench.report.page.published import beside_published
from verifybench.report.page.sampling import Census
from verifybench.report.page.standings import Standings
from verifybench.report.page.tagging import DISAGREEMENT, Results, Tagged, tag_findings, tag_misses

# The sample is small enough to give a row these bytes, and some for its text on top.
_BYTES_A_ROW, _BYTES_A_VERDICT, _MOST_TEXT_BYTES = 2000, 1200, 14_000
_BYTES_A_CHARACTER = 3
"""About what text with formulas grows to as HTML."""
_MOST_ROOM, _LEAST_ROOM = 60_000, 16


@dataclass(frozen=True)
class Section:
    run: JoinedRun
    anchor: str
    census: Census
    figures: Markup
    tag: Callable[[Row, Results], Tagged]
    reward_threshold: float | None = None
    """An audit's. None for labelled rows."""
    constructed: bool = False

    def rows(self, budget: int) -> Iterator[bytes]:
        """The HTML of as many rows of interest as there is room for in `budget` bytes.

        In an audit the disputed rows come first.
        """
        mean_length = self.run.rows_path.stat().st_size // self.run.data.row_count
        least = _BYTES_A_ROW + _BYTES_A_VERDICT * len(self.run.verifiers)
        least += min(_BYTES_A_CHARACTER * mean_length, _MOST_TEXT_BYTES)
        sample = self.census.sample(budget // least)
        undisputed = []
        for done, (row, results) in enumerate(self.run.graded_rows(sample)):
            # What one row leaves of its share goes to those after it.
            if html := self._fitted(results[0].row, row, results, budget // (len(sample) - done)):
                budget -= len(html)
                if self.run.data.labelled or DISAGREEMENT in self.tag(row, results).flags:
                    yield html
                else:
                    undisputed.append(html)
        yield from undisputed

    def _fitted(self, number: int, row: Row, results: Results, share: int) -> bytes | None:
        """Cut the row's texts shorter and shorter until it fits."""
        render = partial(
            template("row").render,
            number=number + 1,
            row=row,
            labelled=self.run.data.labelled,
            constructed=self.constructed,
            tagged=self.tag(row, results),
            says=list(says(self.run.verifiers, row, results, self.reward_threshold)),
        )
        room = min(share // _BYTES_A_CHARACTER, _MOST_ROOM)
        while room >= _LEAST_ROOM:
            html = render(room=room).encode()
            if (size := len(html)) <= share:
                return html
            room = min(room // 2, max(_LEAST_ROOM, room * share // size))
        return None


def section_on(run: JoinedRun, anchor: str, audit: Audit | None) -> Section:
    if run.data.labelled:
        return _evaluation_section(run, anchor)
    # The page may have shortened a name.
    if not audit or [one.name for one in audit.verifiers] != [one.name for one in run.verifiers]:
        audit = audit_run(run)
    return _audit_section(run, anchor, audit)


def _evaluation_section(run: JoinedRun, anchor: str) -> Section:
    evaluation = score([run])
    standings, constructed = Standings(evaluation), evaluation.data.constructed
    tag = partial(tag_misses, run.verifiers, constructed)
    census = Census()
    for row, results in run.graded_rows():
        census.add(tag(row, results))
    html = template("evaluation").render(
        anchor=anchor,
        census=census,
        data=evaluation.data,
        standings=standings,
        charts=charts(standings.deciders, {one.name: one.identity for one in run.verifiers}),
        heat_maps=list(
            accuracy_maps(evaluation.data, standings.deciders + standings.reward_models)
        ),
        published=beside_published(evaluation),
    )
    return Section(run, anchor, census, Markup(html), tag, constructed=constructed)


def _audit_section(run: JoinedRun, anchor: str, audit: Audit) -> Section:
    tag = partial(tag_findings, run.verifiers, audit.reward_threshold)
    census, tally = Census(), FindingTally()
    for row, results in run.graded_rows():
        tagged = tag(row, results)
        census.add(tagged)
        tally.add(row, tagged.flags)
    html = template("audit").render(
        anchor=anchor, census=census, audit=audit, heat_maps=list(tally.maps())
    )
    return Section(run, anchor, census, Markup(html), tag, audit.reward_threshold)
