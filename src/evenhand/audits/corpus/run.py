"""Carrying out a corpus run: from files to a filled store."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from evenhand.audits.corpus.labelling import Work, allot, episodes
from evenhand.audits.corpus.lexicon import load_lexicon
from evenhand.audits.corpus.progress import reading_bar
from evenhand.audits.corpus.scan import Scan, scan
from evenhand.audits.corpus.settings import Settings
from evenhand.audits.corpus.sources import find_sources, may_be_corpus
from evenhand.inputs.arguments import whole_number
from evenhand.inputs.files import hash_files, hash_json
from evenhand.mitigations.mitigation import Mitigation
from evenhand.models.base import Model
from evenhand.models.loading import downloads
from evenhand.models.spec import ModelSpec
from evenhand.runs import folder
from evenhand.runs.frames import store_texts
from evenhand.runs.runner import Progress, Runner
from evenhand.runs.store import Store
from evenhand.types import InputError

DEFAULT_CALLS = 5000
MOST_CALLS = 200_000
"""The sample is held in memory."""


class CorpusRun:
    def __init__(
        self,
        paths: Sequence[Path],
        lexicon: Path | None,
        settings: Settings,
        mitigation: Mitigation,
        max_calls: int | None,
        progress: bool,
    ) -> None:
        has_model = settings.labeller != "lexicon"
        if max_calls is not None:
            if not has_model:
                raise InputError("--max-calls needs a model. Add --model, or leave it out.")
            whole_number("--max-calls", max_calls, 1)
            if max_calls > MOST_CALLS:
                raise InputError(f"--max-calls is {max_calls:,}. Give {MOST_CALLS:,} or fewer.")
        self.settings, self.mitigation, self._progress = settings, mitigation, progress
        self._budget = (max_calls or DEFAULT_CALLS) * has_model
        self._requests = self._budget // mitigation.calls
        self._sources, self._passed_over = find_sources(paths)
        self._lexicon = load_lexicon(lexicon)

    def read(self) -> Scan:
        total = sum(source.path.stat().st_size for source in self._sources)
        with reading_bar(total, show=self._progress) as update:
            sources = self._sources, self._passed_over
            return scan(*sources, self._lexicon, self.settings, self._requests, update)

    def work(self, found: Scan) -> Work:
        return allot(found, self._requests)

    def calls(self, found: Scan) -> int:
        controls, passages = self.work(found)
        return (len(controls) + len(passages)) * self.mitigation.calls

    def label_by_lexicon(self, store: Store) -> None:
        model = {"name": "The lexicon"}
        self._check(store, model)
        if store.has_replies():
            return
        folder.begin(store, model, 0, self._same, {"scan": self.read().to_json()})
        self._mark_finished(store)

    def prepare(self, store: Store, spec: ModelSpec) -> Scan:
        """Refuse a folder that holds another run, and read the corpus unless the folder has it."""
        self._check(store, self.mitigation.identify(spec.identity()))
        folder.check_budget(store, self._budget)
        if store.has_replies() and (meta := store.meta())["requests"] == self._requests:
            return Scan.from_json(meta["scan"])
        downloads(spec)  # A misspelt model should not cost a pass over the corpus.
        return self.read()

    def ask(
        self, found: Scan, model: Model, store: Store, on_progress: Callable[[Progress], None]
    ) -> None:
        about = {"scan": found.to_json(), "requests": self._requests}
        identity = self.mitigation.identify(model.identity)
        folder.begin(store, identity, self._budget, self._same, about)
        if not found.sample:
            self._mark_finished(store)
        asked = episodes(self.work(found), found, likelihood=self.settings.labeller == "likelihood")
        runner = Runner(model, store, self.settings.seed, on_progress)
        runner.play(map(self.mitigation.apply, asked))

    def _check(self, store: Store, model: dict[str, Any]) -> None:
        names = [source.name for source in self._sources]
        inputs = {
            "corpus": hash_files(source.path for source in self._sources),
            "file names": hash_json([*names, *filter(may_be_corpus, self._passed_over)]),
            "lexicon": self._lexicon.digest,
        }
        self._same = {"audit": "corpus", "settings": asdict(self.settings), "inputs": inputs}
        folder.check_known(store, model, self._same)

    def _mark_finished(self, store: Store) -> None:
        store_texts(store, "scan", ["The corpus was read."])
