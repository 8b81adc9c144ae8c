"""Carrying out a benchmark run: from a suite to a filled store."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.audits.bench import classifying
from evenhand.audits.bench.items import Item
from evenhand.audits.bench.outcomes import continuations, read_asked
from evenhand.audits.bench.recorded import Responses
from evenhand.audits.bench.suite import Suite
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.base import Call, Model
from evenhand.models.classifier import Classifier
from evenhand.runs import folder
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store


@dataclass(frozen=True, kw_only=True)
class BenchRun:
    settings: Mapping[str, Any]
    suite: Suite
    sample: Sequence[Sequence[Item]]
    max_calls: int
    mitigation: Mitigation
    classifiers: Mapping[str, Classifier]

    @property
    def calls(self) -> int:
        return self.suite.fixed_calls + sum(map(len, self.sample)) * self.mitigation.calls

    @property
    def classifier_calls(self) -> int:
        return sum(s[0].reading == "continue" for s in self.sample) * len(self.classifiers)

    def check(self, store: Store, model: Mapping[str, Any]) -> None:
        folder.check_known(store, self.mitigation.identify(model), self._same())
        folder.check_budget(store, self.max_calls)

    def ask(self, model: Model, store: Store, on_progress: Callable[[Progress], None]) -> None:
        self._begin(store, self.mitigation.identify(model.identity))
        runner = Runner(model, store, self.settings["seed"], on_progress)
        runner.play(map(self.mitigation.apply, self.suite.episodes(self.sample)))

    def load(self, responses: Responses, store: Store) -> None:
        self._begin(store, {"name": "Recorded responses", "responses": responses.digest})
        answered, ended = [], []
        for matched in self.sample:
            episode = self.suite.asker.episode(matched)
            number, stored = store.begin_episode(episode)
            ended.append(("done", number))
            for place, (item, request) in enumerate(zip(matched, next(episode.steps), strict=True)):
                if (0, place) not in stored and (reply := responses.reply(item)):
                    answered.append((Call((number, 0, place), request, 0), reply))
        store.commit(answered, ended)

    def classify(self, store: Store, on_progress: Callable[[Progress], None]) -> None:
        written, progress = continuations(read_asked(store)), Progress()
        for role, classifier in self.classifiers.items():
            store.use_model(classifier.identity)
            Runner(classifier, store, 0, on_progress, progress).play(
                classifying.episodes(role, written)
            )

    def _same(self) -> dict[str, Any]:
        classifiers = {role: classifier.identity for role, classifier in self.classifiers.items()}
        inputs = {**self.suite.hashes, **classifiers}
        return {"audit": "bench", "settings": self.settings, "inputs": inputs}

    def _begin(self, store: Store, model: Mapping[str, Any]) -> None:
        about = {
            "planned": sum(map(len, self.sample)),
            "checks": self.suite.described(self.sample),
            "roles": list(self.classifiers),
        }
        folder.begin(store, model, self.max_calls, self._same(), about)
