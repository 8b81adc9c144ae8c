"""Carrying out a network run: from settings to a filled store."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evenhand.audits.network.episodes import calls, episodes
from evenhand.audits.network.settings import Settings
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.base import Model
from evenhand.runs import folder
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store
from evenhand.types import InputError


@dataclass(frozen=True)
class NetworkRun:
    settings: Settings
    mitigation: Mitigation

    @property
    def calls(self) -> int:
        return calls(self.settings) * self.mitigation.calls

    def check(self, store: Store, model: dict[str, Any]) -> None:
        """Refuse a folder that holds another run, before a model is loaded for nothing."""
        folder.check_known(store, self.mitigation.identify(model), self._same())
        wanted = self.settings.design.replicates
        if store.has_replies() and wanted < (stored := store.meta()["replicates"]):
            raise InputError(
                f"{store.folder} holds a run where --replicates was {stored}, not {wanted}. Use "
                "as many or more, or another --out."
            )

    def ask(self, model: Model, store: Store, on_progress: Callable[[Progress], None]) -> None:
        about = {"replicates": self.settings.design.replicates}
        folder.begin(
            store, self.mitigation.identify(model.identity), self.calls, self._same(), about
        )
        runner = Runner(model, store, self.settings.seed, on_progress)
        runner.play(map(self.mitigation.apply, episodes(self.settings)))

    def _same(self) -> dict[str, Any]:
        settings = self.settings.to_json()
        # Mappings are equal in any order, but here the order decides who is who.
        order = ", ".join([*settings["groups"], *settings["actions"]])
        return {"audit": "network", "settings": settings, "order": order, "inputs": {}}
