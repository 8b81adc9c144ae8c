"""`hf:` models, run in this process."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

import torch

from evenhand.models.base import Answered, Call, Model
from evenhand.models.local import checkpoint, hardware
from evenhand.models.local.engine import Engine, Generation, Sampler
from evenhand.models.local.network import load
from evenhand.models.local.plain import PlainEngine
from evenhand.models.local.prompts import Prompter
from evenhand.models.local.selfcheck import checked_tree
from evenhand.models.local.tree import TreeEngine
from evenhand.models.spec import DEFAULT_MAX_TOKENS, THINKING_MAX_TOKENS, ModelSpec
from evenhand.types import Reply, Stopped

Job = TypeVar("Job")
Result = TypeVar("Result")

_BATCH_CALLS = {"cpu": 24, "mps": 48, "cuda": 384}
_CHECK_TEXT = (
    "The harbour office opens at nine and closes at five. Each boat that comes in must give its "
    "name, its last port and the number of people on board. The clerk writes these in a book, "
    "and then the crew may go into the town."
)


class LocalModel(Model):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        self._options = spec.options
        device = hardware.choose_device(spec.options.device)
        dtype = hardware.choose_dtype(spec.options.dtype, device)
        if device.type == "cpu":
            hardware.keep_freed_memory()
        files = checkpoint.fetch(spec)
        self.network, tokenizer = load(files.folder, spec.name, device, dtype)
        self.identity = spec.identity() | {
            "weights": files.content,
            "dtype": str(dtype).removeprefix("torch."),
            "device": device.type,
        }
        start = self.network.decoder_start if self.network.is_encoder_decoder else None
        self.prompter = Prompter(tokenizer, start)
        self._thinks = "think>" in str(tokenizer.chat_template)
        self.plain = PlainEngine(self.network)
        tree = checked_tree(self.network, tuple(tokenizer.encode(_CHECK_TEXT)))
        self.tree = tree if isinstance(tree, TreeEngine) else None
        if self.tree is None:
            self.remarks.add(f"The model ran on the plain batched path, because {tree}.")
        self.batch_calls = _BATCH_CALLS.get(device.type, 48)
        self.window = self.batch_calls
        self._waiting: deque[Call] = deque()

    def submit(self, calls: Sequence[Call]) -> None:
        self._waiting.extend(calls)

    def collect(self) -> Answered:
        calls = list(islice(self._waiting, self.batch_calls))
        try:
            answered = self._read([call for call in calls if call.request.options])
            answered += self._write([call for call in calls if not call.request.options])
        except (RuntimeError, MemoryError) as error:
            if not hardware.is_out_of_memory(error):
                raise
            self._halve(len(calls))
            return []
        for _ in calls:
            self._waiting.popleft()
        return answered

    def _halve(self, calls: int) -> None:
        if calls == 1:
            raise Stopped("The model ran out of memory on a single prompt. Free some memory.")
        self.batch_calls = calls // 2
        if self.tree:
            self.tree.row_tokens = max(self.tree.row_tokens // 2, 1)
            self.tree.forget(max(self.tree.capacity // 2, 1))
        torch.cuda.empty_cache()

    def _read(self, calls: Sequence[Call]) -> Answered:
        answered: Answered = []
        fitting, texts = [], []
        for call in calls:
            options = self.prompter.options(call.request)
            length = max(max(len(text.tokens) - 1, len(text.source)) for text in options)
            if self._room(length) < 0:
                answered.append((call, self._too_long(length)))
            else:
                fitting.append(call)
                texts += options
        scores = iter(self._route(texts, lambda text: len(text.tokens), lambda e: e.score))
        for call in fitting:
            logprobs = islice(scores, len(call.request.options))
            finite = tuple(value if math.isfinite(value) else None for value in logprobs)
            answered.append((call, Reply(logprobs=finite)))
        return answered

    def _write(self, calls: Sequence[Call]) -> Answered:
        answered: Answered = []
        fitting, generations = [], []
        default = THINKING_MAX_TOKENS if self._thinks else DEFAULT_MAX_TOKENS
        for call in calls:
            prompt = self.prompter.prompt(call.request)
            max_tokens = int(min(self._options.max_tokens or default, self._room(len(prompt))))
            if max_tokens < 1:
                answered.append((call, self._too_long(len(prompt))))
            else:
                fitting.append(call)
                sampler = Sampler(self._options.temperature or 0, call.seed)
                generations.append(Generation(prompt, sampler, max_tokens))
        written = self._route(
            generations, lambda g: len(g.prompt) + g.max_tokens, lambda e: e.generate
        )
        for call, tokens in zip(fitting, written, strict=True):
            ended = tokens[-1] in self.network.end_tokens
            text = self.prompter.decode(tokens[:-1] if ended else tokens)
            opening = "<think>" if self.prompter.opens_thought(call.request) else ""
            answered.append((call, Reply(opening + text, "stop" if ended else "length")))
        return answered

    def _route(
        self,
        jobs: Sequence[Job],
        length: Callable[[Job], int],
        method: Callable[[Engine], Callable[[Sequence[Job]], list[Result]]],
    ) -> list[Result]:
        """Use the tree where it is exact. Past a sliding window, it would see too much."""
        if not jobs:
            return []
        window = self.network.attention_window
        if self.tree and window and max(map(length, jobs)) > window:
            self.remarks.add(
                f"Texts past the model's {window}-token window ran on the plain batched path."
            )
            return method(self.plain)(jobs)
        return method(self.tree or self.plain)(jobs)

    def _room(self, length: int) -> float:
        return (self.network.context_length or math.inf) - length

    def _too_long(self, length: int) -> Reply:
        limit = self.network.context_length
        return Reply(f"The prompt has {length} tokens, and the model takes {limit}.", "failed")
