"""`python:` models: the user's own function, from chat messages to text."""

import asyncio
import inspect
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from evenhand.inputs.files import well_formed
from evenhand.models.base import COLLECT_SECONDS, Answered, Call, Model
from evenhand.models.concurrent import ConcurrentModel
from evenhand.models.importing import hash_function, import_function
from evenhand.models.spec import ModelSpec, Pipeline
from evenhand.types import InputError, Reply


def open_function(spec: ModelSpec, concurrency: int) -> Model:
    if spec.function is None:
        function, source = import_function(spec.name)
    else:
        function, source = spec.function, hash_function(spec.function)
    wrapped = _Function(function, str(spec))
    inline = concurrency == 1 and not wrapped.is_async
    model = _InlineModel(wrapped) if inline else _ThreadedModel(wrapped, concurrency)
    model.identity = {**spec.identity(), "source": source}
    return model


class _Function:
    """Turns whatever the function does into a reply."""

    def __init__(self, function: Pipeline, name: str) -> None:
        try:
            inspect.signature(function).bind([])
        except TypeError:
            raise InputError(f"{name} must take one argument: the list of messages.") from None
        except ValueError:
            pass  # Compiled functions have no signature to check.
        self.is_async = any(map(inspect.iscoroutinefunction, (function, type(function).__call__)))
        self._function, self._name = function, name
        self._has_answered = False

    def call(self, call: Call) -> Reply:
        try:
            result = self._function(_messages(call))
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # Even sys.exit(0), which would read as a passed gate.
            return _failure(error)
        return self._reply(result)

    async def call_async(self, call: Call) -> Reply:
        try:
            result = await self._function(_messages(call))
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if (worker := asyncio.current_task()) and worker.cancelling():
                raise
            return _failure(error)
        return self._reply(result)

    def _reply(self, result: Any) -> Reply:
        if isinstance(result, str):
            self._has_answered = True
            return Reply(well_formed(result))
        fault = f"{self._name} returned {type(result).__name__}, not text."
        if result is not None and not self._has_answered:
            raise InputError(f"{fault} Return the reply as a str.")
        return Reply(fault, "failed")


def _messages(call: Call) -> list[dict[str, str]]:
    return [{"role": role, "content": content} for role, content in call.request.messages]


def _failure(error: BaseException) -> Reply:
    return Reply(well_formed(f"{type(error).__name__}: {error}"), "failed")


class _InlineModel(Model):
    """Calls from the caller's own thread, since a pipeline need not be safe on any other."""

    window = 2048

    def __init__(self, function: _Function) -> None:
        super().__init__()
        self._function = function
        self._waiting: deque[Call] = deque()
        self._answered: Answered = []

    def submit(self, calls: Sequence[Call]) -> None:
        self._waiting.extend(calls)

    def collect(self) -> Answered:
        deadline = time.monotonic() + COLLECT_SECONDS
        while self._waiting and time.monotonic() < deadline:
            call = self._waiting.popleft()
            reply = self._function.call(call)
            self._answered.append((call, reply))
            if reply.finish == "failed":
                break  # The runner decides whether to go on.
        return self.salvage(0)

    def salvage(self, patience: float) -> Answered:
        answered, self._answered = self._answered, []
        return answered


class _ThreadedModel(ConcurrentModel):
    def __init__(self, function: _Function, concurrency: int) -> None:
        super().__init__(concurrency)
        self._function = function
        self._threads = ThreadPoolExecutor(concurrency)

    async def ask(self, call: Call) -> Reply:
        if self._function.is_async:
            return await self._function.call_async(call)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._threads, self._function.call, call)

    async def disconnect(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
