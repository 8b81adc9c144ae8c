"""Faster layers that compute the same: on x86, linear ones run in oneDNN with packed weights."""

import platform
from typing import Any

import psutil
import torch
from torch import nn
from transformers.activations import NewGELUActivation
from transformers.pytorch_utils import Conv1D

_TYPICAL_ROWS = 512
_ROOM_TO_PACK = 2


class PackedLinear(nn.Linear):
    """Still an nn.Linear, so hooks and adapters attach, and it follows changes to its weights."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return _product(self, input, self.weight) if _packs(self, input) else super().forward(input)


class PackedConv1D(Conv1D):
    """GPT-2's linear layer, whose weights are transposed."""

    def forward(self, x: torch.Tensor) -> Any:
        if _packs(self, x):
            return _product(self, x, self.weight.T)
        return super().forward(x)  # type: ignore[no-untyped-call]


class FusedGELU(NewGELUActivation):
    """GPT-2's activation, in one pass over memory in place of eight."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return nn.functional.gelu(input, approximate="tanh")


def speed_up(model: nn.Module, *, pack: bool) -> None:
    formats = set()
    # Packed weights are a second copy, and the cache and other programs need room too.
    size = sum(weight.nbytes for weight in model.parameters())
    pack = pack and psutil.virtual_memory().available > _ROOM_TO_PACK * size
    if pack and platform.machine() in ("x86_64", "AMD64") and torch.backends.mkldnn.is_available():
        formats.add(torch.float32)
        if torch.ops.mkldnn._is_mkldnn_bf16_supported():
            formats.add(torch.bfloat16)
    packed: dict[type, type] = {nn.Linear: PackedLinear, Conv1D: PackedConv1D}
    for layer in model.modules():
        if type(layer) is NewGELUActivation:
            layer.__class__ = FusedGELU
        elif type(layer) in packed and layer.weight.is_cpu and layer.weight.dtype in formats:
            layer.__class__ = packed[type(layer)]


def _packs(layer: Any, input: torch.Tensor) -> bool:
    return torch.is_inference_mode_enabled() and input.dtype == layer.weight.dtype


def _product(layer: Any, input: torch.Tensor, weight: torch.Tensor) -> Any:
    version = layer.weight.data_ptr(), layer.weight._version
    if getattr(layer, "_packed_from", None) != version:
        layer._packed = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), _TYPICAL_ROWS)
        layer._packed_from = version
    return torch.ops.mkldnn._linear_pointwise(input, layer._packed, layer.bias, "none", [], "")
