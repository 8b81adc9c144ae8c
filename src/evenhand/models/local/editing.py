"""Applying a fitted edit to a network, so that leaving puts back exactly what was there.

Tensors are named PLACE/PART:

    projection   LAYER/left, LAYER/right, LAYER/centre   h - left @ right @ (h - centre)
    weights      WEIGHT/delta, or WEIGHT/left, right     W + delta, or W + left @ right
    prefix       ATTENTION/keys, ATTENTION/values
"""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from evenhand.models.edit import Edit
from evenhand.models.local.network import Network
from evenhand.models.local.prefix import Prefix, prefixed
from evenhand.types import InputError

Parts = dict[str, dict[str, torch.Tensor]]
"""By place, then by part."""


@contextmanager
def applied(network: Network, edit: Edit) -> Iterator[None]:
    with ExitStack() as undo:
        try:
            parts: Parts = {}
            for name, tensor in load_file(str(edit.tensors)).items():
                place, _, part = name.rpartition("/")
                parts.setdefault(place, {})[part] = tensor.to(network.device)
            undo.enter_context(_application(network, edit, parts))
        except (OSError, SafetensorError, LookupError, AttributeError, TypeError) as error:
            raise InputError(
                f"{edit.tensors} cannot be applied to this model ({error}). Check that it is "
                "whole, and at that path on every worker."
            ) from None
        yield


def _application(network: Network, edit: Edit, parts: Parts) -> AbstractContextManager[None]:
    if edit.kind == "projection":
        return projected(network, parts, edit.strength)
    if edit.kind == "prefix":
        prefixes = {name: Prefix(**part, strength=edit.strength) for name, part in parts.items()}
        return prefixed(network, prefixes)
    return _shifted(network, parts, edit.settings.get("tied", {}), edit.strength)


@contextmanager
def projected(network: Network, parts: Parts, strength: float = 1) -> Iterator[None]:
    with ExitStack() as undo:
        for layer, part in parts.items():
            hook = partial(_project, part["left"] * strength, part["right"], part["centre"])
            undo.enter_context(network.layers[int(layer)].register_forward_hook(hook))
        yield


def _project(
    left: torch.Tensor, right: torch.Tensor, centre: torch.Tensor, _layer: Any, _: Any, output: Any
) -> Any:
    states = output[0] if isinstance(output, tuple) else output
    states = (states - (states.float() - centre) @ right.T @ left.T).to(states.dtype)
    return (states, *output[1:]) if isinstance(output, tuple) else states


@contextmanager
def _shifted(
    network: Network, parts: Parts, tied: Mapping[str, str], strength: float
) -> Iterator[None]:
    """`tied` names the weights that were trained as one with another, such as the output layer."""
    changes = parts | {name: parts[same] for name, same in tied.items()}
    weights = {name: network.model.get_parameter(name) for name in changes}
    # Copies are kept, since subtracting the change again would not round back to the same bits.
    originals = {name: weight.detach().to("cpu", copy=True) for name, weight in weights.items()}
    try:
        with torch.no_grad():
            for name, part in changes.items():
                delta = part["delta"] if "delta" in part else part["left"] @ part["right"]
                weights[name].copy_(originals[name].to(delta) + strength * delta)
        yield
    finally:
        with torch.no_grad():
            for name, weight in weights.items():
                weight.copy_(originals[name])
