"""Loading a network, with its output layer in float32 and applied only where a score is read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import nn
from transformers.models.auto import modeling_auto

from evenhand.models.local.hardware import is_out_of_memory
from evenhand.models.local.packing import pack_linear_layers
from evenhand.types import InputError


class Network:
    def __init__(self, model: Any, end_tokens: set[int]) -> None:
        self.model = model.eval().requires_grad_(False)
        self.device: torch.device = model.device
        self.dtype: torch.dtype = model.dtype
        self.config = model.config.get_text_config()
        self.is_encoder_decoder = bool(getattr(model.config, "is_encoder_decoder", False))
        stored = model.generation_config
        ends = (
            stored.eos_token_id if isinstance(stored.eos_token_id, list) else [stored.eos_token_id]
        )
        self.end_tokens = {*end_tokens, *ends} - {None}
        self.decoder_start = stored.decoder_start_token_id
        # A checkpoint's own sampling defaults would make the engines disagree.
        model.generation_config = transformers.GenerationConfig(
            eos_token_id=sorted(self.end_tokens) or None,
            pad_token_id=min(self.end_tokens, default=0),
            decoder_start_token_id=self.decoder_start,
        )
        self._rows: torch.Tensor | None = None
        self._widen_output_layer()
        pack_linear_layers(model)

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
            logits: torch.Tensor = self.model(**inputs, use_cache=False).logits[0]
        finally:
            self._rows = None
        return logits

    def _widen_output_layer(self) -> None:
        # In bfloat16, logits near 20 are 0.125 apart, so close decisions become exact ties.
        narrow = self.model.get_output_embeddings()
        words, width = narrow.weight.shape
        wide = nn.Linear(width, words, bias=narrow.bias is not None, device="meta")
        for name, values in narrow.named_parameters():
            setattr(wide, name, nn.Parameter(values.float(), requires_grad=False))
        wide.register_forward_pre_hook(self._select)
        self.model.set_output_embeddings(wide)

    def _select(self, _layer: nn.Module, inputs: tuple[torch.Tensor]) -> torch.Tensor:
        hidden = inputs[0] if self._rows is None else inputs[0].flatten(0, -2)[None, self._rows]
        return hidden.float()


def load(folder: Path, name: str, device: torch.device, dtype: torch.dtype) -> tuple[Network, Any]:
    """The network and its tokenizer. Code shipped with a checkpoint is never run."""
    with _quietly(), _explained(name):
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        kind: Any = transformers.AutoModelForCausalLM
        if getattr(config, "is_encoder_decoder", False):
            kind = transformers.AutoModelForSeq2SeqLM
        elif config.model_type in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES and not getattr(
            config, "is_decoder", False
        ):
            raise InputError(f"{name} is an encoder and cannot answer. Use a generative model.")
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        if not tokenizer.encode("answer", add_special_tokens=False):
            raise InputError(f"{name} has no tokenizer files. Save the tokenizer beside it.")
        model, report = kind.from_pretrained(
            folder, dtype=dtype, trust_remote_code=False, output_loading_info=True
        )
        if missing := sorted(report["missing_keys"]):
            raise InputError(
                f"{name} lacks {len(missing)} weights, such as {missing[0]}, which would be "
                "random. Use a complete generative checkpoint."
            )
        return Network(model.to(device), {tokenizer.eos_token_id}), tokenizer


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise InputError(f"{name} does not fit in memory. Use a smaller model.") from None
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        raise InputError(
            f"Transformers cannot load {name} ({cause}). Check its files, or serve it and use "
            "openai:NAME@URL."
        ) from None


@contextmanager
def _quietly() -> Iterator[None]:
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
