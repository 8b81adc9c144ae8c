"""Checking the tree against the plain forward pass, before any answer depends on it."""

import numpy as np
import torch

from evenhand.models.local.hardware import free_bytes
from evenhand.models.local.network import Network
from evenhand.models.local.plain import PlainEngine
from evenhand.models.local.prompts import Scored
from evenhand.models.local.tree import TreeEngine

_MEMORY_SHARE = 0.25
_CAPACITY = (2048, 131_072)
_ROW_TOKENS = {"cpu": 1024, "mps": 2048, "cuda": 8192}
_SCORED = 4
_ALLOWED = {torch.float32: 1e-3, torch.float16: 0.05, torch.bfloat16: 0.25}
"""Mean error in a token's log-probability that rounding can explain."""


def checked_tree(network: Network, words: tuple[int, ...]) -> TreeEngine | str:
    """A tree sized to memory, or why this network cannot use one. `words` is 36 tokens of text."""
    if network.is_encoder_decoder:
        return "an encoder reads its whole input at once, so no prefix can be shared"
    if getattr(network.model, "_is_stateful", False):
        return "it is recurrent"
    if not getattr(network.model, "_supports_attention_backend", False):
        return "its attention cannot be replaced"
    rope = str(getattr(network.config, "rope_parameters", ""))
    if "dynamic" in rope or "longrope" in rope:
        return "its positions depend on the length of the text"
    tree = TreeEngine(network, capacity=256, row_tokens=256)
    trunk, first, second = words[:16], words[16:26], words[26:36]
    batches = [
        [trunk + first, trunk + second, trunk[8:] + second],
        [trunk + first + second, trunk[:8] + first],
    ]
    texts = [[Scored(text[: -n or None], 1) for text in b for n in range(_SCORED)] for b in batches]
    expected = PlainEngine(network).score(texts[0] + texts[1])
    try:
        found = tree.score(texts[0]) + tree.score(texts[1])
    except NotImplementedError as error:
        return str(error)
    except (RuntimeError, TypeError, ValueError, LookupError, AttributeError) as error:
        return f"it cannot run on the tree ({type(error).__name__})"
    difference = np.abs(np.subtract(found, expected)).mean()
    if not difference <= _ALLOWED[network.dtype] or not tree.bytes_per_token:
        return f"the tree's log-probabilities differ from its own by {difference:.2g}"
    if not _isolates_branches(tree, trunk, first, second):
        return "it mixes tokens outside attention"
    affordable = int(free_bytes(network.device) * _MEMORY_SHARE) // tree.bytes_per_token
    capacity = int(np.clip(affordable, *_CAPACITY))
    row_tokens = min(_ROW_TOKENS.get(network.device.type, 2048), capacity // 2)
    return TreeEngine(network, capacity=capacity, row_tokens=row_tokens)


def _isolates_branches(
    tree: TreeEngine, trunk: tuple[int, ...], first: tuple[int, ...], second: tuple[int, ...]
) -> bool:
    """Whether a branch's score ignores its neighbour in the row.

    Both rows have the same shape, so rounding is the same too. This finds a leak, such as a short
    convolution, that is too small to tell from rounding in a 16-bit format.
    """
    scores = []
    for neighbour in (first, second):
        tree.forget()
        scores.append(
            tree.score([Scored((*trunk, 0, *neighbour), 1), Scored((*trunk, 1, 1), 1)])[1]
        )
    return abs(scores[0] - scores[1]) <= 1e-4
