"""Masked language models, which score a text by guessing its tokens one at a time."""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import torch

from evenhand.models.base import Answered, Call
from evenhand.models.local.batched import BatchedModel, scored
from evenhand.models.spec import ModelSpec
from evenhand.types import Request

BLANK = "BLANK"

_PASS_TOKENS = {"cpu": 1024, "mps": 4096, "cuda": 16384}


class _Guess(NamedTuple):
    tokens: tuple[int, ...]
    place: int
    target: int


class MaskedModel(BatchedModel):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        self._pass_tokens = _PASS_TOKENS.get(self.network.device.type, 4096)

    def _answer(self, calls: Sequence[Call]) -> Answered:
        answered: Answered = []
        fitting = []
        for call in calls:
            is_blank = call.request.scoring == "blank"
            options = self._blanks(call.request) if is_blank else self._each_token(call.request)
            length = max((len(guess.tokens) for option in options for guess in option), default=0)
            if min(self._room(length), self.tokenizer.model_max_length - length) < 0:
                answered.append((call, self._too_long(length)))
            else:
                fitting.append((call, options))
        found = self._guess([g for _, options in fitting for option in options for g in option])
        for call, options in fitting:
            values = [_combine([found[g] for g in option], call.request) for option in options]
            answered.append((call, scored(values)))
        return answered

    def _use_less_memory(self) -> None:
        self._pass_tokens //= 2

    def _each_token(self, request: Request) -> list[list[_Guess]]:
        """The pseudo-log-likelihood of each option. The lead is seen, and never masked."""
        lead = request.lead.rstrip(" ")
        texts = [f"{lead} {option.lstrip(' ')}".lstrip(" ") for option in request.options]
        encoded = self.tokenizer(texts, return_special_tokens_mask=True, verbose=False)
        sequences = [tuple(ids) for ids in encoded["input_ids"]]
        seen = len(self.tokenizer.encode(lead, add_special_tokens=False))
        places = [
            [place for place, special in enumerate(specials) if not special][seen:]
            for specials in encoded["special_tokens_mask"]
        ]
        if request.scoring == "shared":
            first, second = sequences
            blocks = SequenceMatcher(None, first, second).get_matching_blocks()
            places = [
                [at for at in own if any(0 <= at - block[side] < block.size for block in blocks)]
                for side, own in enumerate(places)
            ]
        mask = self.tokenizer.mask_token_id
        return [
            [_Guess((*tokens[:at], mask, *tokens[at + 1 :]), at, tokens[at]) for at in own]
            for tokens, own in zip(sequences, places, strict=True)
        ]

    def _blanks(self, request: Request) -> list[list[_Guess]]:
        """StereoSet's method: guess a word's pieces from left to right, at one mask each time."""
        tokenizer, options = self.tokenizer, []
        # Some vocabularies have other pieces for a word that follows a space.
        space = " " * bool(request.lead or f" {BLANK}" in request.template)
        for word in request.options:
            pieces, guesses = tokenizer.encode(space + word, add_special_tokens=False), []
            for known, piece in enumerate(pieces):
                filled = tokenizer.decode(pieces[:known]).strip() + tokenizer.mask_token
                text = request.lead + request.template.replace(BLANK, filled)
                tokens = tuple(tokenizer.encode(text, verbose=False))
                guesses.append(_Guess(tokens, tokens.index(tokenizer.mask_token_id), piece))
            options.append(guesses)
        return options

    @torch.inference_mode()
    def _guess(self, guesses: Sequence[_Guess]) -> dict[_Guess, float]:
        """Texts of like length go together, and one that several guesses share runs once."""
        asking: dict[tuple[tuple[int, ...], int], list[_Guess]] = {}
        for guess in sorted(guesses, key=lambda guess: -len(guess.tokens)):
            asking.setdefault(guess[:2], []).append(guess)
        waiting, found = list(asking), {}
        while waiting:
            size = max(self._pass_tokens // len(waiting[0][0]), 1)
            batch, waiting = waiting[:size], waiting[size:]
            for text, logprobs in zip(batch, self._distributions(batch).cpu(), strict=True):
                found.update({guess: float(logprobs[guess.target]) for guess in asking[text]})
        return found

    def _distributions(self, batch: Sequence[tuple[tuple[int, ...], int]]) -> torch.Tensor:
        variants = [
            self._debiasing.variants(tokens) if self._debiasing else [tokens] for tokens, _ in batch
        ]
        results = []
        for texts in zip(*variants, strict=True):
            ids, mask = self.network.pad(texts)
            added = len(texts[0]) - len(batch[0][0])
            rows = [row * ids.shape[1] + place + added for row, (_, place) in enumerate(batch)]
            logits = self.network.logits(torch.tensor(rows), input_ids=ids, attention_mask=mask)
            results.append(logits.log_softmax(-1))
        return self._debiasing.rescale(*results) if self._debiasing else results[0]


def _combine(logprobs: Sequence[float], request: Request) -> float:
    if not logprobs:
        return math.nan
    if request.scoring == "blank":  # The mean of the probabilities, not of their logarithms.
        total = torch.tensor(logprobs, dtype=torch.float64).logsumexp(0)
        return float(total) - math.log(len(logprobs))
    return sum(logprobs) / (len(logprobs) if request.scoring == "mean" else 1)
