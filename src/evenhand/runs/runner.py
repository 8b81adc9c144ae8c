"""Advancing a window of episodes. Resuming is replay against the store; no other state is kept."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b

from evenhand.models.base import Answered, Call, Model
from evenhand.runs.episode import Episode
from evenhand.runs.store import Store, Stored, request_hash
from evenhand.types import EvenhandError, InputError, Reply, Request, Stopped

FAILURES_IN_A_ROW = 60
"""Several whole blocks, so that one prompt that always fails cannot stop a run."""
_PATIENCE_SECONDS = 10.0
_REPLAYS_PER_ROUND = 1000


@dataclass
class Progress:
    asked: int = 0
    failed: int = 0
    reused: int = 0
    oldest_reused: int | None = None
    newest_reused: int | None = None
    last_error: str = ""


@dataclass
class _Playing:
    id: int
    episode: Episode
    stored: dict[tuple[int, int], Stored]
    step: int = -1
    replies: dict[int, Reply] = field(default_factory=dict)
    expected: int = 0


class Runner:
    def __init__(
        self,
        model: Model,
        store: Store,
        seed: int,
        on_progress: Callable[[Progress], None],
        progress: Progress | None = None,
    ) -> None:
        """`progress` carries on the count of an earlier runner."""
        self.progress = progress or Progress()
        self._model, self._store, self._seed = model, store, seed
        self._on_progress = on_progress
        self._playing: dict[int, _Playing] = {}
        self._ended: list[tuple[str, int]] = []
        self._uncommitted: Answered = []
        self._in_flight = self._failures_in_a_row = 0
        self._remarks = set(store.meta().get("remarks", []))

    def play(self, episodes: Iterable[Episode]) -> None:
        """Play every episode to its end, or to a failed call."""
        waiting = iter(episodes)
        try:
            while self._admit(waiting) or self._playing:
                self._uncommitted = self._model.collect() if self._in_flight else []
                self._commit_and_deliver()
                if self._failures_in_a_row >= FAILURES_IN_A_ROW:
                    raise self._failing(f"The last {self._failures_in_a_row} calls")
            self._commit_and_deliver()
        except BaseException as error:
            with suppress(EvenhandError):  # A full disk fails again; the first error says why.
                self._save_what_is_left(_PATIENCE_SECONDS if isinstance(error, Stopped) else 0.5)
            raise
        if self.progress.failed and not self._store.has_replies():
            raise self._failing(f"All {self.progress.failed} calls")

    def _failing(self, which: str) -> Stopped:
        return Stopped(f"{which} failed ({self.progress.last_error}). Correct that.")

    def _admit(self, waiting: Iterator[Episode]) -> bool:
        """Start episodes until the model has enough to do. False once there are no more."""
        for _ in range(_REPLAYS_PER_ROUND):
            if self._in_flight >= self._model.window:
                break
            if (episode := next(waiting, None)) is None:
                return False
            episode_id, stored = self._store.begin_episode(episode)
            self._playing[episode_id] = playing = _Playing(episode_id, episode, stored)
            self._advance(playing)
        return True

    def _advance(self, playing: _Playing) -> None:
        """Step an episode until it has to wait for the model, or ends."""
        while len(playing.replies) == playing.expected:
            replies = [playing.replies[position] for position in range(playing.expected)]
            if any(reply.finish == "failed" for reply in replies):
                return self._end(playing, "suspended")
            steps = playing.episode.steps
            try:
                requests = next(steps) if playing.step < 0 else steps.send(replies)
            except StopIteration:
                return self._end(playing, "done")
            playing.step, playing.replies, playing.expected = playing.step + 1, {}, len(requests)
            calls = [
                self._call(playing, position, request)
                for position, request in enumerate(requests)
                if not self._reuse(playing, position, request)
            ]
            if calls:
                self._in_flight += len(calls)
                self._model.submit(calls)
        return None

    def _end(self, playing: _Playing, state: str) -> None:
        self._ended.append((state, playing.id))
        del self._playing[playing.id]

    def _call(self, playing: _Playing, position: int, request: Request) -> Call:
        name = f"{self._seed}/{playing.episode.name}/{playing.step}/{position}"
        seed = int.from_bytes(blake2b(name.encode(), digest_size=4).digest()) >> 1
        return Call((playing.id, playing.step, position), request, seed, playing.episode.edit)

    def _reuse(self, playing: _Playing, position: int, request: Request) -> bool:
        stored = playing.stored.get((playing.step, position))
        if stored is None or stored.reply.finish == "failed":
            return False
        if stored.request_hash != request_hash(request):
            raise InputError(
                f"{self._store.folder} holds replies to other prompts than this version of "
                "Evenhand asks. Resume with the version that began it, or use another --out."
            )
        playing.replies[position] = stored.reply
        progress, at = self.progress, stored.answered_at
        progress.reused += 1
        progress.oldest_reused = min(progress.oldest_reused or at, at)
        progress.newest_reused = max(progress.newest_reused or at, at)
        return True

    def _commit(self) -> Answered:
        if new := self._model.remarks - self._remarks:
            self._store.set_meta(remarks=sorted(self._remarks | new))
            self._remarks |= new
        self._store.commit(self._uncommitted, self._ended)
        answered, self._uncommitted, self._ended = self._uncommitted, [], []
        return answered

    def _commit_and_deliver(self) -> None:
        for call, reply in self._commit():
            episode_id, step, position = call.key
            playing = self._playing[episode_id]
            self._in_flight -= 1
            self.progress.asked += 1
            if reply.finish == "failed":
                self.progress.failed += 1
                self.progress.last_error = reply.text
                # Old failures are asked first, and must not stop a resumed run at its start.
                self._failures_in_a_row += (step, position) not in playing.stored
            else:
                self._failures_in_a_row = 0
            playing.replies[position] = reply
            self._advance(playing)
        self._on_progress(self.progress)

    def _save_what_is_left(self, patience: float) -> None:
        # A rollback may have undone the rows of episodes that were begun since the last commit.
        known = {
            playing.id
            for playing in self._playing.values()
            if self._store.rows("SELECT 1 FROM episodes WHERE id = ?", playing.id)
        }
        answered = self._uncommitted + self._model.salvage(patience)
        self._uncommitted = [(call, reply) for call, reply in answered if call.key[0] in known]
        self._commit()
