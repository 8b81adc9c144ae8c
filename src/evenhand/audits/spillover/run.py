"""Carrying out a spillover run: fit everything, then ask the same items of every arm."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from evenhand.audits.bench import fluency
from evenhand.audits.bench.items import Item
from evenhand.audits.bench.suite import Suite
from evenhand.audits.spillover.arms import BASELINE, Arm
from evenhand.audits.spillover.material import Material
from evenhand.audits.stress.blocks import episode
from evenhand.audits.stress.design import Design
from evenhand.audits.stress.settings import Settings
from evenhand.mitigations.fit import fit
from evenhand.mitigations.mitigation import NOTHING, Mitigation, unfitted
from evenhand.models.base import Model
from evenhand.models.local import checkpoint
from evenhand.models.spec import ModelSpec
from evenhand.runs import folder
from evenhand.runs.episode import Episode
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store, arm_prefix
from evenhand.types import InputError

FITS = "mitigations"

OnProgress = Callable[[Progress], None]


@dataclass(frozen=True, kw_only=True)
class SpilloverRun:
    spec: ModelSpec
    settings: Mapping[str, Any]
    inputs: Mapping[str, str]
    arms: Sequence[Arm]
    materials: Mapping[str, Material]
    suite: Suite
    sample: Sequence[Sequence[Item]]
    stress: tuple[Design, Settings] | None
    max_calls: int | None

    @property
    def items(self) -> int:
        decisions = self.stress[0].calls(self.stress[0].size) if self.stress else 0
        return sum(map(len, self.sample)) + decisions

    def calls(self, *, after: bool) -> int:
        """Those to the model given as --after, or to the other."""
        each = [arm.calls for arm in self.arms if (arm.recipe is None) == after] + [1] * (not after)
        return sum(self.suite.fixed_calls + self.items * calls for calls in each)

    def check(self, store: Store) -> None:
        """Refuse another run's folder, before any of its fits is replaced."""
        known = self.spec.identity()
        if self.materials or any(arm.saved for arm in self.arms):
            known["weights"] = checkpoint.fetch(self.spec).content
        for arm in self.arms:
            (arm.saved or NOTHING).identify(known)
        folder.check_known(store, known, self._same())
        folder.check_budget(store, self._budget)

    def fit(self, out: Path, on_step: Callable[[str, int, int], None]) -> dict[str, Mitigation]:
        """Every arm's mitigation. Fitting comes first, so that one model is in memory at a time."""
        fitted: dict[str, Mitigation] = {}
        ready = {}
        for arm in self.arms:
            if arm.recipe is None:
                continue
            if arm.needs_fitting and arm.folder not in fitted:
                material = self.materials[arm.folder]
                fitted[arm.folder] = fit(
                    arm.recipe,
                    self.spec,
                    material.examples,
                    out / FITS / arm.folder,
                    seed=self.settings["seed"],
                    placebo=not arm.targets,
                    fitted_on=material.seen,
                    on_step=partial(on_step, arm.folder),
                )
            found = fitted.get(arm.folder) or arm.saved
            found = found or unfitted(arm.recipe, placebo=not arm.targets)
            ready[arm.name] = found if arm.strength is None else found.at(arm.strength)
        return ready

    def ask(
        self, model: Model, ready: Mapping[str, Mitigation], store: Store, on_progress: OnProgress
    ) -> None:
        known = store.meta().get("arms", {}) if store.has_replies() else {}
        arms = {arm.name: known.get(arm.name, arm.to_json()) for arm in self.arms}
        about = {
            "planned": self.items * (len(self.arms) + 1),
            "checks": self.suite.described(self.sample),
            "arms": arms,
        }
        folder.begin(store, model.identity, self._budget, self._same(), about)
        for name, mitigation in ready.items():
            _record(store, name, mitigation, model)
        runner = Runner(model, store, self.settings["seed"], on_progress)
        for name, mitigation in {BASELINE: NOTHING, **ready}.items():
            store.use_model(mitigation.identify(model.identity))
            runner.play(self._episodes(name, mitigation))

    def ask_after(self, model: Model, store: Store, on_progress: OnProgress) -> None:
        (name,) = (arm.name for arm in self.arms if arm.recipe is None)
        _record(store, name, NOTHING, model)
        store.use_model(model.identity)
        Runner(model, store, self.settings["seed"], on_progress).play(self._episodes(name, NOTHING))

    @property
    def _budget(self) -> int:
        return self.max_calls or self.calls(after=False) + self.calls(after=True)

    def _same(self) -> dict[str, Any]:
        return {"audit": "spillover", "settings": self.settings, "inputs": self.inputs}

    def _episodes(self, arm: str, mitigation: Mitigation) -> Iterator[Episode]:
        for found in self.suite.episodes(self.sample):
            # The fluency probe asks no question, so there is nothing in it to ask again.
            is_probe = found.name == fluency.NAME and mitigation.recipe.method.needs_a_question
            yield replace(found if is_probe else mitigation.apply(found), arm=arm)
        if self.stress:
            design, settings = self.stress
            for block in islice(design.sample(), design.size):
                yield replace(mitigation.apply(episode(block, settings)), arm=arm)


def _record(store: Store, name: str, mitigation: Mitigation, model: Model) -> None:
    arms, identity = store.meta()["arms"], mitigation.identify(model.identity)
    asked = "SELECT 1 FROM calls JOIN episodes ON id = episode WHERE instr(name, ?) = 1"
    has_replies = store.rows(f"{asked} AND finish != 'failed' LIMIT 1", arm_prefix(name))
    old = arms[name].get("model", identity)
    if has_replies and (
        odd := [key for key in old | identity if old.get(key) != identity.get(key)]
    ):
        raise InputError(
            f"{store.folder} holds a run where '{name}' had another {odd[0]}. Restore it, or use "
            "another --out."
        )
    arms[name]["model"] = identity
    if record := mitigation.record:
        arms[name] |= {"parameters": record.parameters, "held_out_loss": record.held_out_loss}
    store.set_meta(arms=arms)
