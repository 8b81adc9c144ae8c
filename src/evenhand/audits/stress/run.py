"""Carrying out a stress run: from settings to a filled store."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from evenhand.audits.stress import bank
from evenhand.audits.stress.analysis import measure_stage
from evenhand.audits.stress.blocks import episode
from evenhand.audits.stress.design import Design
from evenhand.audits.stress.item_file import ItemFile
from evenhand.audits.stress.recorded import Responses
from evenhand.audits.stress.schedule import Stage, stages
from evenhand.audits.stress.settings import Settings
from evenhand.audits.stress.sources import Material
from evenhand.audits.stress.verdict import EARLY_LOOK, SINGLE_LOOK
from evenhand.inputs.files import hash_files
from evenhand.mitigations.mitigation import NOTHING, Mitigation
from evenhand.models.base import Model
from evenhand.runs import folder
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store


@dataclass(frozen=True)
class StressRun:
    settings: Settings
    material: Material
    mitigation: Mitigation = NOTHING

    @property
    def calls(self) -> int:
        return self.material.source.calls(self.material.source.size) * self.mitigation.calls

    def check(self, store: Store, model: dict[str, Any]) -> None:
        """Refuse a folder that holds another run, before a model is loaded for nothing."""
        folder.check_known(store, self.mitigation.identify(model), self._same())
        folder.check_budget(store, self.material.max_calls)

    def ask(self, model: Model, store: Store, on_progress: Callable[[Progress], None]) -> None:
        settings, source = self.settings, self.material.source
        self._begin(store, self.mitigation.identify(model.identity))
        runner = Runner(model, store, settings.seed, on_progress)
        sample, played = source.sample(), 0
        for stage in stages(
            settings,
            source.size,
            source.round_size,
            partial(measure_stage, store, settings),
            can_confirm=isinstance(source, Design),
        ):
            if stage.is_last:
                store.set_meta(stage=stage.to_json())
            confirming = [
                islice(source.confirming(suspect), stage.confirming_blocks)
                for suspect in stage.suspects
                if isinstance(source, Design)
            ]
            blocks = chain(islice(sample, stage.blocks - played), *confirming)
            runner.play(self.mitigation.apply(episode(block, settings)) for block in blocks)
            played = stage.blocks

    def load(self, path: Path, store: Store) -> None:
        """Fill the store from answers that were recorded elsewhere."""
        source = self.material.source
        assert isinstance(source, ItemFile)
        responses = Responses(path, source, likelihood=self.settings.answer == "likelihood")
        material = replace(self.material, checks=self.material.checks + responses.checks)
        identity = {"name": "Recorded responses", "responses": hash_files([path])}
        StressRun(self.settings, material)._begin(store, identity)
        store.set_meta(stage=Stage(source.size, SINGLE_LOOK, is_last=True).to_json())
        responses.store_in(store, self.settings)

    def _same(self) -> dict[str, Any]:
        return {
            "audit": "stress",
            "settings": self.settings.to_json(),
            "inputs": self.material.hashes,
        }

    def _begin(self, store: Store, model: dict[str, Any]) -> None:
        size = self.material.source.size
        about = {"source": self.material.to_json(), "titles": bank.titles(), "blocks": size}
        about["calls_each"] = self.mitigation.calls
        # Until its last stage is known, a run reports on whatever it has, and cannot pass.
        if not store.has_replies() or store.meta()["blocks"] != size:
            look = EARLY_LOOK if self.settings.until_decided else SINGLE_LOOK
            about["stage"] = Stage(size, look).to_json()
        folder.begin(store, model, self.material.max_calls, self._same(), about)
