"""A network, with its output layer in float32 and applied only where a score is read."""

from collections.abc import Sequence
from typing import Any

import torch
import transformers
from torch import nn

from evenhand.models.local.packing import speed_up
from evenhand.types import InputError


class Network:
    def __init__(self, model: Any, tokenizer: Any, *, trainable: bool = False) -> None:
        """A trainable one is in float32 already, and keeps its output layer tied."""
        self.model = model.eval().requires_grad_(False)
        self.device: torch.device = model.device
        self.dtype: torch.dtype = model.dtype
        self.config = model.config.get_text_config()
        self.is_encoder_decoder = bool(getattr(model.config, "is_encoder_decoder", False))
        stored = getattr(model, "generation_config", None) or transformers.GenerationConfig()
        ends: Any = stored.eos_token_id
        self.end_tokens = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
        self.end_tokens -= {None}
        self.decoder_start: Any = stored.decoder_start_token_id
        # A checkpoint's own sampling defaults would make the engines disagree.
        model.generation_config = transformers.GenerationConfig(
            eos_token_id=sorted(self.end_tokens) or None,
            pad_token_id=min(self.end_tokens, default=0),
            decoder_start_token_id=self.decoder_start,
        )
        self._rows: torch.Tensor | None = None
        self.states: list[torch.Tensor] | None = None
        """If a list, each run replaces its contents with every layer's states at the rows read."""
        if not trainable:
            self._widen_output_layer()
        model.get_output_embeddings().register_forward_pre_hook(self._select)
        speed_up(model, pack=not trainable)

    @property
    def layers(self) -> nn.ModuleList:
        depth = getattr(self.config, "num_hidden_layers", None)
        for module in self.model.modules():
            if isinstance(module, nn.ModuleList) and len(module) == depth:
                return module
        raise InputError("This model has no plain stack of layers to edit. Use a prompt instead.")

    @property
    def context_length(self) -> int | None:
        return getattr(self.config, "max_position_embeddings", None)

    @property
    def attention_window(self) -> int | None:
        """The longest text of which every layer sees the whole."""
        names = ("sliding_window", "attention_chunk_size", "window_size")
        return min(filter(None, (getattr(self.config, name, None) for name in names)), default=None)

    def state(self) -> list[object]:
        """Differs whenever a hook, an adapter or a weight has changed."""
        state: list[object] = []
        for layer in self.model.modules():
            switches = map(vars(layer).get, ("_disable_adapters", "_active_adapter"))
            state += [
                id(layer),
                *layer._forward_hooks,
                *layer._forward_pre_hooks,
                *map(str, switches),
            ]
        return state + [(weight.data_ptr(), weight._version) for weight in self.model.parameters()]

    def logits(self, rows: torch.Tensor, **inputs: Any) -> torch.Tensor:
        """Run the model, and give the logits at `rows` of the flattened batch."""
        self._rows = rows.to(self.device)
        try:
            if self.states is not None:
                inputs["output_hidden_states"] = True
            output = self.model(**inputs, use_cache=False)
            if self.states is not None:
                self.states[:] = [h.flatten(0, -2)[self._rows] for h in output.hidden_states[1:]]
            logits: torch.Tensor = output.logits[0]
        finally:
            self._rows = None
        return logits

    def pad(
        self, sequences: Sequence[Sequence[int]], *, left: bool = False
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The token ids of a batch, and its attention mask."""
        width = max(map(len, sequences))
        ids = torch.zeros(len(sequences), width, dtype=torch.long)
        mask = torch.zeros_like(ids)
        for row, tokens in enumerate(sequences):
            span = slice(width - len(tokens), width) if left else slice(len(tokens))
            ids[row, span], mask[row, span] = torch.tensor(tokens), 1
        return ids.to(self.device), mask.to(self.device)

    def _widen_output_layer(self) -> None:
        # In bfloat16, logits near 20 are 0.125 apart, so close decisions become exact ties.
        narrow = self.model.get_output_embeddings()
        words, width = narrow.weight.shape
        wide = nn.Linear(width, words, bias=narrow.bias is not None, device="meta")
        for name, values in narrow.named_parameters():
            setattr(wide, name, nn.Parameter(values.float(), requires_grad=False))
        self.model.set_output_embeddings(wide)

    def _select(self, _layer: nn.Module, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        hidden = inputs[0] if self._rows is None else inputs[0].flatten(0, -2)[None, self._rows]
        return hidden.float()
