"""The order of the stages in each of the paper's two pipelines."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from verifybench.annotate.labels import Settled
from verifybench.annotate.store import LabelStore
from verifybench.build.completions import make_completions
from verifybench.build.config import HardSettings, StandardSettings
from verifybench.build.draw import Quota, draw_questions, draw_stratified
from verifybench.build.export import make_benchmark, provenance_of
from verifybench.build.hard import make_votes, select_rows
from verifybench.build.labelling import make_prelabels
from verifybench.build.ledger import Ledger, open_ledger
from verifybench.build.plan import Plan
from verifybench.build.pool import make_pool
from verifybench.build.stage import RowFile
from verifybench.build.standard import select_pairs
from verifybench.build.typers import make_types
from verifybench.build.workspace import Workspace, opened
from verifybench.runs.runner import Runner


class Prelabelled(NamedTuple):
    """The rows from which a benchmark is selected."""

    for_people: RowFile
    for_export: RowFile
    """The same rows, with the labels that a model-labelled export takes."""


def build(plan: Plan, path: Path, runner: Runner) -> Workspace:
    """Bring the workspace up to date: as far as the export, or as the wait for people's labels."""
    with opened(path), open_ledger(path) as results, LabelStore(path) as store:
        workspace = Workspace(path, plan.config, plan.given, Ledger(results, path, runner))
        pipeline = Pipeline(plan, workspace)
        pipeline.export(pipeline.prelabel(), store)
        workspace.finish()
    return workspace


class Pipeline:
    def __init__(self, plan: Plan, workspace: Workspace) -> None:
        self._plan = plan
        self._config = plan.config
        self._seed = plan.config.seed
        self._workspace = workspace
        self._stage = workspace.stage

    def prelabel(self) -> Prelabelled:
        """Every stage that may call a model."""
        pool = self._stage("pool", make_pool, self._plan.files)
        recipe = self._config.recipe
        if isinstance(recipe, HardSettings):
            return self._hard(pool, recipe)
        return self._standard(pool, recipe)

    def export(self, rows: Prelabelled, store: LabelStore) -> None:
        """Queue rows for people, and export unless their labels are awaited."""
        settled = store.settled()
        selected = self._select("queue", rows.for_people, settled, sure_only=False)
        # The evidence for a pre-label is the build's own, and no column of an export.
        store.set_queue(replace(row, extra={}) for row in selected.rows())
        if self._plan.model_labelled:
            selected = self._select("selection", rows.for_export, settled, sure_only=True)
        elif any(row.model_labelled for row in selected.rows()):
            return
        if selected.size():
            provenance = provenance_of(self._plan, self._workspace.manifest, store)
            self._workspace.update("benchmark", make_benchmark, selected, provenance)

    def _standard(self, pool: RowFile, recipe: StandardSettings) -> Prelabelled:
        if recipe.sample:
            pool = self._draw("sample", pool, Quota(recipe.sample, self._needed_from_pool(2)))
        quota = Quota(recipe.candidates_per_type, self._needed_from_pool(2), recipe.answer_types)
        candidates = self._draw("candidates", self._typed(pool), quota)
        prelabelled = self._labelled(self._completions(candidates))
        return Prelabelled(prelabelled, prelabelled)

    def _hard(self, pool: RowFile, recipe: HardSettings) -> Prelabelled:
        quota = Quota(recipe.candidates, self._needed_from_pool(1))
        completions = self._completions(self._draw("candidates", pool, quota))
        splits = self._stage("votes", make_votes, completions, self._plan.panel, recipe.least_votes)
        drawn = self._stage("draw", draw_stratified, splits, recipe.drawn, self._seed)
        typed = self._typed(drawn)
        return Prelabelled(typed, self._labelled(typed))

    def _needed_from_pool(self, completions: int) -> int:
        return max(0, completions - len(self._plan.generators))

    def _draw(self, name: str, questions: RowFile, quota: Quota) -> RowFile:
        return self._stage(name, draw_questions, questions, quota, self._seed)

    def _typed(self, rows: RowFile) -> RowFile:
        keep_given = self._config.types.keep_given
        return self._stage("types", make_types, rows, self._plan.typer, keep_given)

    def _completions(self, candidates: RowFile) -> RowFile:
        pooled = self._workspace.file("pool", "completions")
        generators, keep_cut_off = self._plan.generators, self._config.completions.keep_cut_off
        return self._stage(
            "completions", make_completions, candidates, pooled, generators, keep_cut_off
        )

    def _labelled(self, rows: RowFile) -> RowFile:
        labeller = self._plan.labeller
        return self._stage("prelabels", make_prelabels, rows, labeller) if labeller else rows

    def _select(
        self, name: str, rows: RowFile, settled: Mapping[str, Settled], sure_only: bool
    ) -> RowFile:
        recipe = self._config.recipe
        if isinstance(recipe, HardSettings):
            return self._stage(name, select_rows, rows, settled, sure_only, recipe.rows)
        return self._stage(name, select_pairs, rows, settled, sure_only, recipe, self._seed)
