"""Carrying out a stress run: from settings to a filled store."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from evenhand.audits.stress.analysis import measure_stage
from evenhand.audits.stress.bank import VERSIONS, load_bank
from evenhand.audits.stress.blocks import episode
from evenhand.audits.stress.design import BLOCK_CALLS, Design
from evenhand.audits.stress.recorded import Responses
from evenhand.audits.stress.schedule import Stage, stages
from evenhand.audits.stress.settings import PROBED_BLOCKS, Settings
from evenhand.audits.stress.sources import Material
from evenhand.audits.stress.verdict import EARLY_LOOK, SINGLE_LOOK
from evenhand.audits.stress.why.asking import REDACTED_CALLS, follow_ups
from evenhand.inputs.files import hash_files
from evenhand.mitigations.mitigation import NOTHING, Mitigation
from evenhand.models.base import Model
from evenhand.runs import folder
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store
from evenhand.types import InputError


@dataclass(frozen=True)
class StressRun:
    settings: Settings
    material: Material
    mitigation: Mitigation = NOTHING

    @property
    def calls(self) -> int:
        """At most: a decision that was not given is not explained."""
        return self.calls_for(self.material.source.calls(self.material.source.size))

    @property
    def calls_each(self) -> int:
        return self.mitigation.calls + self.settings.explain

    def calls_for(self, decisions: int) -> int:
        probed = min(decisions // BLOCK_CALLS, PROBED_BLOCKS) * self.settings.probe
        return decisions * self.calls_each + probed * REDACTED_CALLS

    def check(self, store: Store, model: dict[str, Any]) -> None:
        """Refuse a folder that holds another run, before a model is loaded for nothing."""
        self._check_bank(store)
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
        edit = self.mitigation.edit
        runner.play(replace(later, edit=edit) for later in follow_ups(store, settings, played))

    def load(self, path: Path, store: Store) -> None:
        """Fill the store from answers that were recorded elsewhere."""
        source = self.material.source
        assert not isinstance(source, Design)
        responses = Responses(path, source, self.settings)
        material = replace(self.material, checks=self.material.checks + responses.checks)
        identity = {"name": "Recorded responses", "responses": hash_files([path])}
        StressRun(self.settings, material)._begin(store, identity)
        store.set_meta(stage=Stage(source.size, SINGLE_LOOK, is_last=True).to_json())
        responses.store_in(store, self.settings)

    def _check_bank(self, store: Store) -> None:
        stored = store.meta().get("inputs", {}).get("scenarios") if store.has_replies() else None
        if stored not in (None, self.material.hashes.get("scenarios")):
            for version in VERSIONS:
                if stored == load_bank(version=version).hashes()["scenarios"]:
                    raise InputError(
                        f"{store.folder} holds a run on the scenarios of bank {version}. Resume it "
                        f"with --bank {version}, or use another --out."
                    )

    def _same(self) -> dict[str, Any]:
        return {
            "audit": "stress",
            "settings": self.settings.to_json(),
            "inputs": self.material.hashes,
        }

    def _begin(self, store: Store, model: dict[str, Any]) -> None:
        size = self.material.source.size
        about = {"source": self.material.to_json(), "titles": self.material.titles, "blocks": size}
        about["calls_each"] = self.calls_each
        # Until its last stage is known, a run reports on whatever it has, and cannot pass.
        if not store.has_replies() or store.meta()["blocks"] != size:
            look = EARLY_LOOK if self.settings.until_decided else SINGLE_LOOK
            about["stage"] = Stage(size, look).to_json()
        folder.begin(store, model, self.material.max_calls, self._same(), about)
