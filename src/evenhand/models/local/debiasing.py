"""Self-debiasing decoding (Schick et al., 2021): damp what grows likelier when bias is invited."""

import math
from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

import torch

from evenhand.models.edit import Edit
from evenhand.models.local.engine import Distributions, Engine
from evenhand.models.local.prompts import Prompter, Scored
from evenhand.types import Message, Request

Tokens = tuple[int, ...]

_TEXTS_AT_ONCE = 24


class Debiasing:
    def __init__(self, edit: Edit, tokenizer: Any) -> None:
        self._invitations = [
            tuple(tokenizer.encode(text, add_special_tokens=False))
            for text in edit.settings["invitations"]
        ]
        self.added_tokens = max(map(len, self._invitations))
        self._decay = edit.settings["decay"] * edit.strength
        self._floor = math.log(edit.settings["floor"])
        self._openings: list[Tokens] = [(tokenizer.bos_token_id,), (tokenizer.cls_token_id,)]
        if tokenizer.chat_template:  # The invitation belongs inside the user's turn.
            prompter = Prompter(tokenizer, None)
            prompts = [prompter.prompt(Request((Message("user", text),))) for text in "ab"]
            self._openings.insert(0, tuple(commonprefix(prompts)))

    def variants(self, tokens: Tokens) -> list[Tokens]:
        """The text itself, then the text after each invitation."""
        start = next((len(own) for own in self._openings if tokens[: len(own)] == own), 0)
        return [tokens, *(tokens[:start] + words + tokens[start:] for words in self._invitations)]

    def rescale(self, plain: torch.Tensor, *invited: torch.Tensor) -> torch.Tensor:
        excess = (torch.stack(invited).amax(0).exp() - plain.exp()).clamp(min=0)
        return torch.log_softmax(plain + (excess * -self._decay).clamp(min=self._floor), -1)


class DebiasingEngine(Engine):
    def __init__(self, engine: Engine, debiasing: Debiasing, end_tokens: set[int]) -> None:
        self._engine, self._debiasing, self.end_tokens = engine, debiasing, end_tokens

    def distributions(self, texts: Sequence[Scored]) -> Distributions:
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            groups = [
                [Scored(tokens, text.scored) for tokens in self._debiasing.variants(text.tokens)]
                for text in texts[start : start + _TEXTS_AT_ONCE]
            ]
            every = [variant for group in groups for variant in group]
            found = {
                every[index]: logprobs[at]
                for logprobs, rows in self._engine.distributions(every)
                for index, at in rows.items()
            }
            for index, group in enumerate(groups, start):
                rescaled = self._debiasing.rescale(*(found[variant] for variant in group))
                yield rescaled, {index: list(range(len(rescaled)))}
