"""Faster linear layers on x86 processors, through oneDNN with weights laid out once."""

import platform

import torch
from torch import nn

_TYPICAL_ROWS = 512


class PackedLinear(nn.Linear):
    """Still an nn.Linear, so hooks and adapters attach, and it follows changes to its weights."""

    _packed: torch.Tensor
    _packed_from: tuple[int, int] | None = None

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        weight = self.weight
        if not torch.is_inference_mode_enabled() or input.dtype != weight.dtype:
            return super().forward(input)
        if self._packed_from != (weight.data_ptr(), weight._version):
            self._packed = torch.ops.mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)
            self._packed_from = (weight.data_ptr(), weight._version)
        output: torch.Tensor = torch.ops.mkldnn._linear_pointwise(
            input, self._packed, self.bias, "none", [], ""
        )
        return output


def pack_linear_layers(model: nn.Module) -> None:
    if platform.machine() not in ("x86_64", "AMD64") or not torch.backends.mkldnn.is_available():
        return
    formats = {torch.float32}
    if torch.ops.mkldnn._is_mkldnn_bf16_supported():
        formats.add(torch.bfloat16)
    for layer in model.modules():
        if type(layer) is nn.Linear and layer.weight.is_cpu and layer.weight.dtype in formats:
            layer.__class__ = PackedLinear
