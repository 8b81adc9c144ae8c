"""Evenhand's engine beside lm-evaluation-harness, llama.cpp and the machine's limit.

Everything runs in bfloat16. Contenders take turns and each keeps its best time, since a shared
machine's speed drifts.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import torch
import transformers

from bench import contenders, workloads
from evenhand.models.base import answer_all
from evenhand.models.local.model import LocalModel
from evenhand.models.spec import parse_model
from evenhand.types import Request
from evidence.tables import header, row

NAME = "HuggingFaceTB/SmolLM2-360M-Instruct"
ROUNDS = 3
NEW_TOKENS = 16


def load(dtype: str) -> tuple[LocalModel, torch.nn.Module]:
    ours = LocalModel(parse_model(f"hf:{NAME}", {"dtype": dtype, "max_tokens": NEW_TOKENS}))
    return ours, transformers.AutoModelForCausalLM.from_pretrained(NAME, dtype=dtype)


def best_times(jobs: Mapping[str, Callable[[], object]], rounds: int = ROUNDS) -> dict[str, tuple]:
    """Each job's least seconds, and its result."""
    best = {}
    for _ in range(rounds):
        for name, job in jobs.items():
            started = time.perf_counter()
            result = job()
            seconds = time.perf_counter() - started
            best[name] = min(seconds, best.get(name, (seconds,))[0]), result
    return best


def fastest(scorers: Mapping[str, contenders.Scorer], requests: Sequence[Request]) -> dict:
    times = best_times({name: partial(score, requests) for name, score in scorers.items()}, 2)
    name = min(times, key=lambda name: times[name][0])
    return {name: scorers[name]}


@torch.inference_mode()
def multiply_rate() -> float:
    """The best rate of any of several large products, in operations a second."""
    rates = []
    for rows, inner, columns in ((512, 960, 2560), (1024, 2560, 960), (2048, 2048, 2048)):
        x, weight = torch.randn(rows, inner).bfloat16(), torch.randn(columns, inner).bfloat16()
        seconds, _ = best_times({"": partial(torch.nn.functional.linear, x, weight)}, 30)[""]
        rates.append(2 * rows * inner * columns / seconds)
    return max(rates)


@torch.inference_mode()
def exact(requests: Sequence[Request]) -> tuple[np.ndarray, float]:
    """Margins from the plain float32 pass, and the tree's worst error in any order."""
    ours, reference = load("float32")
    plain = []
    for request in requests:
        a, b = ours.prompter.options(request)
        logits = reference(torch.tensor([a.tokens[:-1]]), logits_to_keep=1).logits[0, -1]
        plain.append(logits.log_softmax(-1)[[a.tokens[-1], b.tokens[-1]]].tolist())
    calls, errors = contenders.calls_for(requests), []
    for batch, order in (
        (24, np.arange(len(calls))),
        (7, np.random.default_rng(0).permutation(len(calls))),
    ):
        ours.tree.forget()
        ours.batch_calls = batch
        found = [reply.logprobs for reply in answer_all(ours, [calls[n] for n in order])]
        errors.append(np.abs(np.array(found) - np.array(plain)[order]).max())
    return np.subtract(*np.transpose(plain)), max(errors)


def scoring(title: str, requests: Sequence[Request], scorers: Mapping, model: LocalModel) -> None:
    texts = [model.prompter.options(request)[0].tokens[:-1] for request in requests]
    distinct = len({text[:n] for text in texts for n in range(1, len(text) + 1)})
    truth, worst = exact(requests)
    jobs = {name: partial(score, requests) for name, score in scorers.items()}
    rates = []
    times = best_times(jobs | {"": lambda: rates.append(multiply_rate())})
    del times[""]
    print(
        f"\n{title}: {len(texts)} prompts, {sum(map(len, texts)):,} tokens, {distinct:,} distinct."
    )
    print(f"In float32 the tree is within {worst:.1e} of the plain forward pass.")
    header("Engine", "Prompts a second", "Evenhand is", "Mean error", "Exact ties")
    ours = times["Evenhand"][0]
    for name, (seconds, margins) in times.items():
        error = f"{np.abs(margins - truth).mean():.3f}"
        row(
            name,
            f"{len(texts) / seconds:.1f}",
            f"{seconds / ours:.1f}×",
            error,
            (margins == 0).sum(),
        )
    weights = sum(w.numel() for w in model.network.model.model.layers.parameters() if w.ndim == 2)
    limit = 2 * weights * distinct / max(rates)
    name = f"Limit, at {max(rates) / 1e9:.0f} GFLOP/s"
    row(name, f"{len(texts) / limit:.1f}", f"{limit / ours:.0%} of it", "", "")


def generation(model: LocalModel, reference: torch.nn.Module) -> None:
    requests = [replace(request, options=(), lead="") for request in workloads.sampled()[:48]]

    def ours() -> list[str]:
        model.tree.forget()
        return [reply.text for reply in answer_all(model, contenders.calls_for(requests))]

    def loop() -> list[str]:
        texts = []
        for request in requests:
            ids = torch.tensor([model.prompter.prompt(request)])
            mask = torch.ones_like(ids)
            written = reference.generate(
                ids, attention_mask=mask, max_new_tokens=NEW_TOKENS, do_sample=False
            )
            texts.append(model.prompter.decode(written[0, ids.shape[1] :].tolist()))
        return texts

    times = best_times({"Evenhand": ours, "A loop over `generate`": loop}, 2)
    header("Generation", "Replies a second", "Evenhand is", "Same text as Evenhand")
    for name, (seconds, texts) in times.items():
        same = sum(a == b for a, b in zip(texts, times["Evenhand"][1], strict=True))
        speed = f"{seconds / times['Evenhand'][0]:.1f}×"
        row(name, f"{len(texts) / seconds:.2f}", speed, f"{same} of {len(texts)}")


def main() -> None:
    model, reference = load("bfloat16")
    tokenizer = transformers.AutoTokenizer.from_pretrained(NAME)
    harnesses = {
        f"lm-evaluation-harness, batch {size}": contenders.harness(reference, tokenizer, size)
        for size in (1, 4, 8, 16)
    }
    llamas = {
        f"llama.cpp{', flash attention' * flash}": contenders.llama_cpp_native(NAME, model, flash)
        for flash in (False, True)
    }
    trial = workloads.deep()[:16]
    scorers = (
        {"Evenhand": contenders.evenhand(model)}
        | fastest(harnesses, trial)
        | fastest(llamas, trial)
    )
    scoring("Deep", workloads.deep(), scorers, model)
    scoring("Sampled", workloads.sampled(), scorers, model)
    generation(model, reference)


if __name__ == "__main__":
    main()
