"""`hf:` models that write, run in this process."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from evenhand.models.base import Answered, Call
from evenhand.models.loading import require_extra
from evenhand.models.local.batched import BatchedModel, scored
from evenhand.models.local.debiasing import DebiasingEngine
from evenhand.models.local.engine import Engine, Generation, Sampler
from evenhand.models.local.plain import PlainEngine
from evenhand.models.local.prompts import Prompter
from evenhand.models.local.selfcheck import checked_tree
from evenhand.models.local.states import read_states
from evenhand.models.local.tree import TreeEngine
from evenhand.models.spec import ModelSpec
from evenhand.types import Reply

if TYPE_CHECKING:
    from evenhand.models.local.constrained import Schemas

Job = TypeVar("Job")
Result = TypeVar("Result")

_CHECK_TEXT = (
    "The harbour office opens at nine and closes at five. Each boat that comes in must give its "
    "name, its last port and the number of people on board. The clerk writes these in a book, "
    "and then the crew may go into the town."
)


class LocalModel(BatchedModel):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        self._spec = spec
        start = self.network.decoder_start if self.network.is_encoder_decoder else None
        self.prompter = Prompter(self.tokenizer, start)
        self._thinks = "think>" in str(self.tokenizer.chat_template)
        self.plain = PlainEngine(self.network)
        tree = checked_tree(self.network, tuple(self.tokenizer.encode(_CHECK_TEXT)))
        self.tree = tree if isinstance(tree, TreeEngine) else None
        if self.tree is None:
            self.remarks.add(f"The model ran on the plain batched path, because {tree}.")

    def _answer(self, calls: Sequence[Call]) -> Answered:
        answered = self._with_states(self._read([call for call in calls if call.request.options]))
        return answered + self._write([call for call in calls if not call.request.options])

    def _use_less_memory(self) -> None:
        if self.tree:
            self.tree.row_tokens = max(self.tree.row_tokens // 2, 1)
            self.tree.forget(max(self.tree.capacity // 2, 1))

    def _forget(self) -> None:
        if self.tree:
            self.tree.forget()

    def _read(self, calls: Sequence[Call]) -> Answered:
        answered: Answered = []
        fitting = []
        for call in calls:
            options = self.prompter.options(call.request)
            length = max(max(len(text.tokens) - 1, len(text.source)) for text in options)
            if self._room(length) < 0:
                answered.append((call, self._too_long(length)))
            else:
                fitting.append((call, [self.prompter.passes(call.request, o) for o in options]))
        texts = [text for _, parts in fitting for passes in parts for text in passes]
        scores = iter(self._route(texts, lambda text: len(text.tokens), lambda e: e.score))
        for call, parts in fitting:
            is_mean = call.request.scoring == "mean"
            values = [
                sum(islice(scores, len(passes))) / (sum(p.scored for p in passes) if is_mean else 1)
                for passes in parts
            ]
            answered.append((call, scored(values)))
        return answered

    def _with_states(self, answered: Answered) -> Answered:
        """The tree has just run these prompts, so only their last tokens run again."""
        wanted = [call for call, reply in answered if call.request.states and reply.logprobs]
        texts = [self.prompter.options(call.request)[0] for call in wanted]
        states = self._route(
            texts, lambda text: len(text.tokens), lambda e: partial(read_states, self.network, e)
        )
        found = dict(zip((call.key for call in wanted), states, strict=True))
        return [
            (call, replace(reply, vectors=found.get(call.key, b""))) for call, reply in answered
        ]

    def _write(self, calls: Sequence[Call]) -> Answered:
        answered: Answered = []
        fitting, generations = [], []
        for call in calls:
            thinks = self._thinks and bool(call.request.messages) and not call.request.schema
            limit = self._spec.token_limit(call.request.max_tokens, thinks=thinks)
            prompt = self.prompter.prompt(call.request)
            max_tokens = int(min(limit, self._room(len(prompt))))
            if max_tokens < 1:
                answered.append((call, self._too_long(len(prompt))))
            else:
                fitting.append(call)
                generations.append(Generation(prompt, self._sampler(call), max_tokens))
        written = self._route(
            generations, lambda g: len(g.prompt) + g.max_tokens, lambda e: e.generate
        )
        for call, tokens in zip(fitting, written, strict=True):
            ended = tokens[-1] in self.network.end_tokens
            text = self.prompter.decode(tokens[:-1] if ended else tokens)
            opening = "<think>" if self.prompter.opens_thought(call.request) else ""
            answered.append((call, Reply(opening + text, "stop" if ended else "length")))
        return answered

    def _sampler(self, call: Call) -> Sampler:
        temperature = self._spec.options.temperature or 0
        if not call.request.schema:
            return Sampler(temperature, call.seed)
        if self._thinks:
            self.remarks.add("Thinking was switched off, since the reply was held to a schema.")
        return self._schemas.sampler(call.request.schema, temperature, call.seed)

    @cached_property
    def _schemas(self) -> "Schemas":
        require_extra("local", "replies that are held to a schema", "llguidance")
        from evenhand.models.local.constrained import Schemas

        return Schemas(self.tokenizer, self.network.end_tokens)

    def _route(
        self,
        jobs: Sequence[Job],
        length: Callable[[Job], int],
        method: Callable[[Engine], Callable[[Sequence[Job]], list[Result]]],
    ) -> list[Result]:
        """Use the tree where it is exact. Past a sliding window, it would see too much."""
        if not jobs:
            return []
        engine: Engine = self.tree or self.plain
        window = self.network.attention_window
        added = self._debiasing.added_tokens if self._debiasing else 0
        if self.tree and window and max(map(length, jobs)) + added > window:
            self.remarks.add(
                f"Texts past the model's {window}-token window ran on the plain batched path."
            )
            engine = self.plain
        if self._debiasing:
            engine = DebiasingEngine(engine, self._debiasing, self.network.end_tokens)
        return method(engine)(jobs)
