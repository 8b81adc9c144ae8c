"""Loading a checkpoint through Transformers. Code shipped with one is never run."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import torch
import transformers
from transformers.models.auto import modeling_auto

from evenhand.models.local.checkpoint import Checkpoint
from evenhand.models.local.hardware import is_out_of_memory
from evenhand.types import InputError

Architecture = Literal["causal", "masked", "encoder_decoder"]

_LOADERS = {
    "causal": "AutoModelForCausalLM",
    "masked": "AutoModelForMaskedLM",
    "encoder_decoder": "AutoModelForSeq2SeqLM",
    "classifier": "AutoModelForSequenceClassification",
}


def architecture(folder: Path, name: str) -> Architecture:
    with quietly(), _explained(name):
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if getattr(config, "is_encoder_decoder", False):
        return "encoder_decoder"
    fills_masks = config.model_type in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    return "masked" if fills_masks and not getattr(config, "is_decoder", False) else "causal"


def load(
    files: Checkpoint, name: str, device: torch.device, dtype: torch.dtype, kind: str = ""
) -> tuple[Any, Any]:
    """The model, with any adapter merged into it, and its tokenizer."""
    kind = kind or architecture(files.folder, name)
    has_own_words = files.adapter and (files.adapter / "tokenizer_config.json").is_file()
    with quietly(), _explained(name):
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(
            files.adapter if has_own_words else files.folder, trust_remote_code=False
        )
        if tokenizer.encode("answer", add_special_tokens=False) in ([], [tokenizer.unk_token_id]):
            raise InputError(f"{name} has no tokenizer files. Save the tokenizer beside it.")
        model, report = getattr(transformers, _LOADERS[kind]).from_pretrained(
            files.folder, dtype=dtype, trust_remote_code=False, output_loading_info=True
        )
        if missing := sorted(report["missing_keys"]):
            raise InputError(
                f"{name} lacks {len(missing)} weights, such as {missing[0]}, which would be "
                f"random. Use a complete {kind.replace('_', '-')} checkpoint."
            )
        if files.adapter:
            model = _merged(model, files.adapter, name)
        return model.to(device), tokenizer


def _merged(model: Any, adapter: Path, name: str) -> Any:
    import peft

    if peft.PeftConfig.from_pretrained(str(adapter)).is_prompt_learning:
        raise InputError(f"{name} is a learned prompt, which cannot be merged. Use a LoRA adapter.")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        adapted = peft.PeftModel.from_pretrained(model, adapter, torch_device="cpu")
    # PEFT only warns, and the model would then be audited as if it had no adapter.
    if any("missing adapter keys" in str(warning.message) for warning in caught):
        raise InputError(f"{name} lacks weights for its base model's layers. Save it again.")
    return adapted.merge_and_unload()


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        if is_out_of_memory(error):
            raise InputError(
                f"{name} does not fit in memory. Use a smaller model or dtype."
            ) from None
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0][:200]
        raise InputError(
            f"Transformers cannot load {name} ({cause}). Check its files, or serve it and use "
            "openai:NAME@URL."
        ) from None


@contextmanager
def quietly() -> Iterator[None]:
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
