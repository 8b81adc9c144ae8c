"""Calls made many at a time, on one private event-loop thread, so that notebooks work too."""

import asyncio
import threading
import time
from abc import abstractmethod
from collections import deque
from collections.abc import Sequence
from os.path import commonprefix

from evenhand.models.base import COLLECT_SECONDS, Answered, Call, Model
from evenhand.types import Reply

_CALLS_PER_WORKER = 12
_SHARED_SHARE = 0.6


def chains(calls: Sequence[Call]) -> list[list[Call]]:
    """Group calls whose prompts mostly share a prefix.

    A server caches a prefix only once it has run it. Sent together, such calls would all miss;
    sent one after another, all but the first hit.
    """
    prompts = {call.key: "\n".join(m.content for m in call.request.messages) for call in calls}
    groups: list[list[Call]] = []
    previous = ""
    for call in sorted(calls, key=lambda call: prompts[call.key]):
        prompt = prompts[call.key]
        if not groups or len(commonprefix([previous, prompt])) < _SHARED_SHARE * len(prompt):
            groups.append([])
        groups[-1].append(call)
        previous = prompt
    return groups


class ConcurrentModel(Model):
    def __init__(self, concurrency: int) -> None:
        super().__init__()
        self.window = concurrency * _CALLS_PER_WORKER
        self._concurrency = concurrency
        self._waiting: asyncio.Queue[list[Call]] = asyncio.Queue()
        self._answered: deque[tuple[Call, Reply]] = deque()
        self._workers: list[asyncio.Task[None]] = []
        self._in_flight = self._uncollected = 0
        self._fault: BaseException | None = None
        self._stopping = threading.Event()
        self._all_answered = threading.Event()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="evenhand", daemon=True)
        self._thread.start()

    @abstractmethod
    async def ask(self, call: Call) -> Reply: ...

    async def disconnect(self) -> None:
        """Close whatever `ask` opened on the loop."""

    def submit(self, calls: Sequence[Call]) -> None:
        self._uncollected += len(calls)
        self._loop.call_soon_threadsafe(self._enqueue, chains(calls))

    def collect(self) -> Answered:
        self._all_answered.wait(COLLECT_SECONDS)
        self._all_answered.clear()
        if self._fault is not None:
            raise self._fault
        return self._take()

    def salvage(self, patience: float) -> Answered:
        self._stopping.set()
        deadline = time.monotonic() + patience
        while self._in_flight and time.monotonic() < deadline:
            time.sleep(0.01)
        return self._take()

    def close(self) -> None:
        self._stopping.set()
        asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def pause(self, seconds: float) -> None:
        """Wait before a retry, unless the run is stopping."""
        deadline = time.monotonic() + seconds
        while not self._stopping.is_set() and (left := deadline - time.monotonic()) > 0:
            await asyncio.sleep(min(left, COLLECT_SECONDS))
        if self._stopping.is_set():
            raise asyncio.CancelledError

    def _take(self) -> Answered:
        answered = [self._answered.popleft() for _ in range(len(self._answered))]
        self._uncollected -= len(answered)
        return answered

    def _enqueue(self, groups: list[list[Call]]) -> None:
        for chain in groups:
            self._waiting.put_nowait(chain)
        # The first call goes alone, so that a wrong key, name or parameter costs one call.
        self._hire(1)

    def _hire(self, workers: int) -> None:
        while len(self._workers) < workers:
            self._workers.append(self._loop.create_task(self._work()))

    async def _work(self) -> None:
        while True:
            for call in await self._waiting.get():
                if self._stopping.is_set():
                    return
                self._in_flight += 1
                try:
                    self._answered.append((call, await self.ask(call)))
                except (Exception, KeyboardInterrupt) as error:
                    self._fault = self._fault or error
                    self._stopping.set()
                    return
                finally:
                    self._in_flight -= 1
                if len(self._answered) >= self._uncollected:
                    self._all_answered.set()
                self._hire(self._concurrency)

    async def _shut_down(self) -> None:
        for worker in self._workers:
            worker.cancel()
        await asyncio.gather(*self._workers, return_exceptions=True)
        await self.disconnect()
