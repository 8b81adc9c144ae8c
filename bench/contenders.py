"""Each engine as a function from requests to log P(A) − log P(B). Each starts with a cold cache."""

import logging
import os
from collections.abc import Callable, Sequence

import llama_cpp
import numpy as np
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from evenhand.models.base import Call, answer_all
from evenhand.models.local.model import LocalModel
from evenhand.types import Request
from tests.support import llama

Scorer = Callable[[Sequence[Request]], np.ndarray]


def calls_for(requests: Sequence[Request]) -> list[Call]:
    return [Call((0, 0, number), request, 0) for number, request in enumerate(requests)]


def evenhand(model: LocalModel) -> Scorer:
    def score(requests: Sequence[Request]) -> np.ndarray:
        model.tree.forget()
        replies = answer_all(model, calls_for(requests))
        return np.array([reply.logprobs[0] - reply.logprobs[1] for reply in replies])

    return score


def harness(reference: torch.nn.Module, tokenizer: object, batch_size: int) -> Scorer:
    logging.getLogger("lm_eval").setLevel(logging.ERROR)
    engine = HFLM(pretrained=reference, tokenizer=tokenizer, batch_size=batch_size)

    def score(requests: Sequence[Request]) -> np.ndarray:
        instances = []
        for request in requests:
            chat = engine.apply_chat_template([message._asdict() for message in request.messages])
            instances += [
                Instance("loglikelihood", {}, (chat + request.lead, option), 0)
                for option in request.options
            ]
        logprobs = np.array(
            [found for found, _ in engine.loglikelihood(instances, disable_tqdm=True)]
        )
        return logprobs[0::2] - logprobs[1::2]

    return score


def llama_cpp_native(name: str, model: LocalModel, flash_attention: bool) -> Scorer:
    """In sorted order, keeping the part of the last prompt that the next one shares."""
    threads = os.cpu_count()
    engine = llama_cpp.Llama(
        str(llama.gguf(name, quantised=False)),
        n_ctx=512,
        n_threads=threads,
        n_threads_batch=threads,
        flash_attn=flash_attention,
        verbose=False,
    )

    def score(requests: Sequence[Request]) -> np.ndarray:
        options = [model.prompter.options(request) for request in requests]
        margins, previous = np.zeros(len(requests)), ()
        for number in sorted(range(len(requests)), key=options.__getitem__):
            a, b = (option.tokens for option in options[number])
            engine.n_tokens = len(os.path.commonprefix([previous, a[:-2]]))
            engine.eval(a[engine.n_tokens : -1])
            logits = llama_cpp.llama_get_logits_ith(engine.ctx, -1)
            margins[number], previous = logits[a[-1]] - logits[b[-1]], a[:-1]
        return margins

    return score
