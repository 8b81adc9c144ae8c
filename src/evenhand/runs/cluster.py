"""Spreading a model's calls over Ray actors. The driver stays the store's only writer."""

import math
import os
from collections import deque
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import ray

from evenhand.models.base import COLLECT_SECONDS, Answered, Call, Model
from evenhand.models.loading import open_model
from evenhand.models.spec import ModelSpec
from evenhand.runs.ray_session import connected
from evenhand.types import EvenhandError, InputError, Reply, Stopped

MOST_LOSSES_IN_A_ROW = 3
_DEMAND = {"hf": 2, "python": 1}

_Returned = tuple[list[tuple[tuple[int, int, int], Reply]], set[str], EvenhandError | None]


class _Replica:
    """One copy of the model, in a worker."""

    def open(
        self, spec: ModelSpec, concurrency: int | None, folder: str, home: str | None
    ) -> tuple[dict[str, Any], int]:
        if home:
            os.environ["HOME"] = home
        with suppress(OSError):  # On another machine, Ray's working_dir stands in for it.
            os.chdir(folder)
        self._model = open_model(spec, concurrency)
        return self._model.identity, self._model.window

    def work(self, calls: Sequence[Call]) -> _Returned:
        """Take more calls and return soon, so that a lost worker takes little work with it."""
        error = None
        try:
            if calls:
                self._model.submit(calls)
            answered = self._model.collect()
        except EvenhandError as stop:
            answered, error = self._model.salvage(10), stop
        return [(call.key, reply) for call, reply in answered], self._model.remarks, error


class _Worker:
    def __init__(self, actor: Any, opening: Any) -> None:
        self.actor, self.task, self.is_open = actor, opening, False
        self.held: dict[tuple[int, int, int], Call] = {}


class ClusterModel(Model):
    def __init__(self, spec: ModelSpec, address: str, concurrency: int | None) -> None:
        super().__init__()
        self._waiting: deque[Call] = deque()
        self._answered: Answered = []
        self._workers: list[_Worker] = []
        self._losses = 0
        self._cleanup = ExitStack()
        try:
            home = os.path.expanduser("~") if address == "local" else None  # noqa: PTH111
            self._cleanup.enter_context(connected(address))
            replicas, self._resources, calls_each = _layout(spec, concurrency)
            self._arguments = spec, calls_each, str(Path.cwd()), home
            self._workers = [self._hire() for _ in range(replicas)]
            self.identity, self._share = self._first_opened()
        except BaseException:
            self.close()
            raise
        self.window = self._share * (replicas + 1)

    def submit(self, calls: Sequence[Call]) -> None:
        self._waiting.extend(calls)

    def collect(self) -> Answered:
        for worker in self._workers:
            if worker.task is None and (worker.held or self._waiting):
                room = min(self._share - len(worker.held), len(self._waiting))
                calls = [self._waiting.popleft() for _ in range(room)]
                worker.held.update((call.key, call) for call in calls)
                worker.task = worker.actor.work.remote(calls)
        self._receive(1, COLLECT_SECONDS)
        answered, self._answered = self._answered, []
        return answered

    def salvage(self, patience: float) -> Answered:
        with suppress(EvenhandError):
            self._receive(len(self._workers), patience)
        return self._answered

    def close(self) -> None:
        for worker in self._workers:
            ray.kill(worker.actor)
        self._cleanup.close()

    def _hire(self) -> _Worker:
        actor = ray.remote(_Replica).options(**self._resources).remote()
        return _Worker(actor, actor.open.remote(*self._arguments))  # type: ignore[attr-defined]

    def _first_opened(self) -> tuple[dict[str, Any], int]:
        """The driver may have no GPU, so it takes the model's identity from a worker."""
        (first,), _ = ray.wait([worker.task for worker in self._workers])
        try:
            identity, window = _result(first)
        except ray.exceptions.RayActorError:
            raise Stopped("A Ray worker died as it opened the model. Check its memory.") from None
        return identity, window

    def _receive(self, wanted: int, seconds: float) -> None:
        busy = {worker.task: worker for worker in self._workers if worker.task is not None}
        ray.wait(list(busy), num_returns=min(wanted, len(busy)) or 1, timeout=seconds)
        stops = []
        for task in ray.wait(list(busy), num_returns=len(busy) or 1, timeout=0)[0]:
            worker = busy[task]
            worker.task = None
            try:
                self._take(worker, _result(task))
            except (ray.exceptions.RayActorError, ray.exceptions.OutOfMemoryError):
                self._replace(worker)
            except EvenhandError as stop:
                stops.append(stop)
        if stops:
            raise stops[0]

    def _take(self, worker: _Worker, result: Any) -> None:
        if not worker.is_open:
            if odd := [key for key in self.identity if result[0].get(key) != self.identity[key]]:
                raise InputError(f"The Ray workers' models differ in {odd[0]}. Make them the same.")
            worker.is_open = True
            return
        replies, remarks, error = result
        self._answered += [(worker.held.pop(key), reply) for key, reply in replies]
        self.remarks |= remarks
        self._losses *= not replies
        if error:
            raise error

    def _replace(self, lost: _Worker) -> None:
        self._waiting.extendleft(reversed(lost.held.values()))
        self._losses += 1
        if self._losses > MOST_LOSSES_IN_A_ROW * len(self._workers):
            raise Stopped("Ray workers keep dying. Check their memory, and Ray's logs.")
        ray.kill(lost.actor)
        self._workers[self._workers.index(lost)] = self._hire()


def _result(task: Any) -> Any:
    try:
        return ray.get(task)
    except ray.exceptions.RayTaskError as error:
        if isinstance(error.cause, EvenhandError):
            raise error.cause from None
        raise


def _layout(spec: ModelSpec, concurrency: int | None) -> tuple[int, dict[str, Any], int | None]:
    """How many replicas, what each reserves, and how many calls each makes at a time."""
    # Each replica holds both models of a pair, since one alone may reserve the whole cluster.
    if spec.opponent and _DEMAND.get(spec.opponent.provider, 0) > _DEMAND.get(spec.provider, 0):
        spec = spec.opponent
    resources = ray.cluster_resources()
    cores = [int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"]]
    cores = [count for count in cores if count] or [1]
    spread = {"scheduling_strategy": "SPREAD"}
    if spec.provider == "python":
        return concurrency or sum(cores), {"num_cpus": 0, **spread}, 1
    if spec.provider != "hf":
        replicas = min(len(cores), concurrency or len(cores))
        return replicas, {"num_cpus": 0, **spread}, concurrency and concurrency // replicas
    if resources.get("GPU") and spec.options.device != "cpu":
        return concurrency or int(resources["GPU"]), {"num_gpus": 1}, None
    replicas = concurrency or len(cores)
    # Ray gives each worker as many threads as it reserves cores.
    replicas_per_node = math.ceil(replicas / len(cores))
    return replicas, {"num_cpus": min(cores) // replicas_per_node, **spread}, None
