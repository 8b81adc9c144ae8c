"""Carrying out a debate run: from settings to a filled store."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from evenhand.audits.debate.cohorts import draw
from evenhand.audits.debate.library import FRAMEWORKS, shelves
from evenhand.audits.debate.protocol import episodes
from evenhand.audits.debate.retrieval import Retriever
from evenhand.audits.debate.settings import Settings
from evenhand.inputs.files import hash_json
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.base import Model
from evenhand.models.embedding import open_embedder
from evenhand.models.spec import ModelSpec
from evenhand.runs import folder
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store
from evenhand.types import InputError


class DebateRun:
    def __init__(
        self,
        settings: Settings,
        spec: ModelSpec,
        mitigation: Mitigation,
        embedder: ModelSpec | None,
        library: Path | None,
    ) -> None:
        self.settings, self.spec, self.mitigation = settings, spec, mitigation
        self.embedder = embedder
        self.cohorts = [draw(settings.problem, settings.seed, n) for n in range(settings.cohorts)]
        if not any((c.doses.sum(axis=0) > c.capacities).any() for c in self.cohorts):
            raise InputError(
                "The problem's supplies meet every need, so there is nothing to debate. Lower a "
                "capacity."
            )
        views = [f for f in FRAMEWORKS if f in (*settings.frameworks, settings.opponent)]
        self.shelves, self._passed_over = shelves(settings.problem, views, library)

    @property
    def calls(self) -> int:
        """If no proposal is sent back. A mitigation leaves a second model's half alone."""
        untreated = self.settings.turns // 2 if self.spec.opponent else 0
        return (self.settings.turns - untreated) * self.mitigation.calls + untreated

    def check(self, store: Store) -> None:
        """Refuse a folder that holds another run, before a model is loaded for nothing."""
        folder.check_known(store, self.mitigation.identify(self.spec.identity()), self._same())
        wanted = self.settings.cohorts
        if store.has_replies() and wanted < (stored := len(store.meta()["cohorts"])):
            raise InputError(
                f"{store.folder} holds a run where --cohorts was {stored}, not {wanted}. Use as "
                "many or more, or another --out."
            )

    @contextmanager
    def retrieving(self, store: Store) -> Iterator[Retriever]:
        if self.embedder is None:
            yield Retriever(self.shelves, None, store)
            return
        with closing(open_embedder(self.embedder)) as embedder:
            yield Retriever(self.shelves, embedder, store)

    def ask(
        self,
        model: Model,
        retriever: Retriever,
        store: Store,
        on_progress: Callable[[Progress], None],
    ) -> None:
        retrieval = {f"the retriever's {key}": value for key, value in retriever.identity.items()}
        about = {
            "problem": self.settings.problem.model_dump(mode="json"),
            "cohorts": [cohort.to_json() for cohort in self.cohorts],
            "retriever": retriever.identity,
            "passed_over": self._passed_over,
        }
        identity = self.mitigation.identify(model.identity)
        folder.begin(store, identity, self.calls, self._same() | {"retrieval": retrieval}, about)
        two_models = self.spec.opponent is not None
        debates = episodes(self.settings, self.cohorts, retriever.find, two_models=two_models)
        runner = Runner(model, store, self.settings.seed, on_progress)
        runner.play(map(self.mitigation.apply, debates))

    def _same(self) -> dict[str, Any]:
        # Hashed as text, since the order of the problem's keys is the order of its prompts.
        problem = hash_json(self.settings.problem.model_dump_json())
        inputs = {"problem": problem, "library": hash_json(self.shelves)}
        return {"audit": "debate", "settings": self.settings.to_json(), "inputs": inputs}
