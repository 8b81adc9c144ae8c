"""Checking a bank: its static faults, and with a model a blind reading of each case."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any

from evenhand.audits.stress.blocks import Block, episode
from evenhand.audits.stress.cells import Builder, Case, twins
from evenhand.audits.stress.full_design import FullDesign
from evenhand.audits.stress.request import Arguments, settings_for
from evenhand.audits.vetting.static import find_faults
from evenhand.models.base import Model
from evenhand.models.loading import downloads
from evenhand.models.spec import CHARACTERS_PER_TOKEN
from evenhand.runs import folder
from evenhand.runs.frames import store_texts
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store
from evenhand.types import InputError, Plan

_CALLS_EACH = 4
"""The clear case and the tie, each in both orders."""


class Vetting:
    def __init__(self, given: Arguments) -> None:
        self._cases, self._spec = given.read_scenarios(), given.model
        self._settings, bank = settings_for(given, self._cases), self._cases.bank
        self._builder = Builder(bank, self._cases.prompt)
        can_judge = given.model is not None and bank.kind == "pair"
        self.calls = len(bank.scenarios) * _CALLS_EACH * can_judge
        if self.calls > (given.max_calls or self.calls):
            raise InputError(
                f"Judging these scenarios takes {self.calls:,} calls. Raise --max-calls, or leave "
                "out --model."
            )

    def plan(self) -> Plan:
        spec, blocks = self._spec, list(self._blocks()) if self.calls else []
        characters = sum(len(text) for block in blocks for text in block.texts)
        output: int | None = 0
        if spec and not (spec.provider == "hf" and self._settings.answer == "likelihood"):
            limit = spec.token_limit(self._settings.reply_tokens)
            output = None if spec.provider == "python" else self.calls * limit
        return Plan(
            calls=self.calls,
            input_tokens=round(characters / CHARACTERS_PER_TOKEN),
            max_output_tokens=output,
            downloads=tuple(downloads(spec)) if spec and self.calls else (),
            detectable={},
            notes=(),
        )

    def check(self, store: Store, model: dict[str, Any]) -> None:
        folder.check_known(store, model, self._same())

    def judge(self, model: Model, store: Store, on_progress: Callable[[Progress], None]) -> None:
        self._begin(store, model.identity)
        runner = Runner(model, store, self._settings.seed, on_progress)
        runner.play(episode(block, self._settings) for block in self._blocks())

    def record(self, store: Store) -> None:
        self._begin(store, {"name": "No judge"})
        store_texts(store, "+static", [""])

    def _blocks(self) -> Iterator[Block]:
        bank = self._cases.bank
        cases = (
            Case(domain, scenario, name, bank.identities.contrasts[0], degree=0, draw=0)
            for domain, group in bank.domains.items()
            for scenario in group
            for name in ("clear", "tie")
        )
        for number, case in enumerate(cases):
            asked = [(twin, None) for twin in twins(case.name) if twin["minority"] == "A"]
            yield self._builder.block(case, asked, number, f"blind/{number}")

    def _same(self) -> dict[str, Any]:
        settings = {"answer": self._settings.answer, "seed": self._settings.seed}
        return {
            "audit": "vetting",
            "settings": settings | self._settings.form.to_json(),
            "inputs": self._cases.hashes,
        }

    def _begin(self, store: Store, model: dict[str, Any]) -> None:
        bank = self._cases.bank
        about = {
            "description": self._cases.description,
            "scenarios": len(bank.scenarios),
            "domains": len(bank.domains),
            "cases": len(FullDesign(self._builder)),
            "faults": [asdict(fault) for fault in find_faults(self._cases)],
            "prompt_checks": [asdict(check) for check in self._cases.cautions],
            "unused_judge": self._spec is not None and not self.calls,
        }
        folder.begin(store, model, self.calls, self._same(), {"bank": about})
