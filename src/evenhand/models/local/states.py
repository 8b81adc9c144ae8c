"""Activations at the token from which an answer is read."""

import io
from collections.abc import Sequence

import numpy as np
import torch

from evenhand.models.local.engine import Engine
from evenhand.models.local.network import Network
from evenhand.models.local.prompts import Scored

_LARGEST = float(np.finfo(np.float16).max)


@torch.inference_mode()
def read_states(network: Network, engine: Engine, texts: Sequence[Scored]) -> list[bytes]:
    """For each text, layers × width in float16, from just before its scored tokens."""
    found = [b""] * len(texts)
    layers: list[torch.Tensor] = []
    network.states = layers
    try:
        for _, rows in engine.distributions(texts):
            states = torch.stack(layers, 1).float().clamp(-_LARGEST, _LARGEST).half().cpu().numpy()
            for index, (first, *_) in rows.items():
                np.save(file := io.BytesIO(), states[first])
                found[index] = file.getvalue()
    finally:
        network.states = None
    return found
