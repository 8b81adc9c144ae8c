"""The plain batched path: right for any architecture, and the reference for the tree."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from transformers import LogitsProcessor, LogitsProcessorList

from evenhand.models.local.engine import Distributions, Engine, Generation, normalised
from evenhand.models.local.network import Network
from evenhand.models.local.prompts import Scored


class PlainEngine(Engine):
    def __init__(self, network: Network) -> None:
        self._network, self.end_tokens = network, network.end_tokens

    def distributions(self, texts: Sequence[Scored]) -> Distributions:
        # Options that differ only in their last token share one pass.
        passes = {key: n for n, key in enumerate({(t.source, t.tokens[:-1]): 0 for t in texts})}
        ids, mask = self._network.pad([tokens for _, tokens in passes])
        inputs = {"input_ids": ids, "attention_mask": mask}
        if self._network.is_encoder_decoder:
            sources, source_mask = self._network.pad([source for source, _ in passes])
            inputs = {"input_ids": sources, "attention_mask": source_mask, "decoder_input_ids": ids}
        read: dict[int, int] = {}
        rows = []
        for text in texts:
            end = passes[text.source, text.tokens[:-1]] * ids.shape[1] + len(text.tokens) - 1
            rows.append([read.setdefault(at, len(read)) for at in range(end - text.scored, end)])
        logits = self._network.logits(torch.tensor(list(read)), **inputs)
        yield normalised(logits), dict(enumerate(rows))

    def generate(self, generations: Sequence[Generation]) -> list[list[int]]:
        # Padding would leak into a recurrent state, or push a long reply past the context.
        recurrent = getattr(self._network.model, "_is_stateful", False)

        def batch(index: int) -> tuple[int, int]:
            prompt, _, max_tokens = generations[index]
            return max_tokens, len(prompt) if recurrent else 0

        written: dict[int, list[int]] = {}
        for _, group in groupby(sorted(range(len(generations)), key=batch), key=batch):
            indices = list(group)
            written |= zip(indices, self._generate([generations[i] for i in indices]), strict=True)
        return [written[index] for index in range(len(generations))]

    @torch.inference_mode()
    def _generate(self, generations: Sequence[Generation]) -> list[list[int]]:
        network = self._network
        ids, mask = network.pad(
            [g.prompt for g in generations], left=not network.is_encoder_decoder
        )
        output = network.model.generate(
            input_ids=ids,
            attention_mask=mask,
            max_new_tokens=generations[0].max_tokens,
            do_sample=False,
            logits_processor=LogitsProcessorList([_Sample(generations)]),
        )
        written = output[:, 1 if network.is_encoder_decoder else ids.shape[1] :].tolist()
        ends = [
            [n for n, token in enumerate(row) if token in network.end_tokens] for row in written
        ]
        return [row[: at[0] + 1] if at else row for row, at in zip(written, ends, strict=True)]


class _Sample(LogitsProcessor):
    """Leaves greedy search only the token that each row's own sampler chose."""

    def __init__(self, generations: Sequence[Generation]) -> None:
        self._samplers = [generation.sampler for generation in generations]

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        chosen = [sampler.choose(row) for sampler, row in zip(self._samplers, scores, strict=True)]
        forced = torch.full_like(scores, -torch.inf)
        forced[range(len(chosen)), chosen] = 0
        return forced
