"""ModelSpec to Model. Each provider's libraries are imported only when it is used."""

from contextlib import ExitStack
from dataclasses import replace
from importlib.util import find_spec
from typing import get_args

from evenhand.models.base import Model
from evenhand.models.spec import Capability, ModelSpec
from evenhand.types import InputError

ENDPOINT_CONCURRENCY = 8


def open_model(spec: ModelSpec, concurrency: int | None = None) -> Model:
    if spec.opponent:
        from evenhand.models.pair import Pair

        with ExitStack() as opened:
            own = open_model(replace(spec, opponent=None), concurrency)
            opened.callback(own.close)
            pair = Pair(own, open_model(spec.opponent, concurrency))
            opened.pop_all()
        return pair
    if spec.provider == "python":
        from evenhand.models.callable import open_function

        return open_function(spec, concurrency or 1)
    if spec.provider == "hf":
        is_masked = "fill_masks" in capabilities(spec)
        from evenhand.models.local.masked import MaskedModel
        from evenhand.models.local.model import LocalModel

        return MaskedModel(spec) if is_masked else LocalModel(spec)
    if spec.provider == "anthropic":
        from evenhand.models.anthropic import AnthropicModel

        return AnthropicModel(spec, concurrency or ENDPOINT_CONCURRENCY)
    from evenhand.models.openai import OpenAIModel

    return OpenAIModel(spec, concurrency or ENDPOINT_CONCURRENCY)


def capabilities(spec: ModelSpec) -> set[Capability]:
    """What the model can do, found without fetching or loading its weights."""
    if spec.provider != "hf":
        return {capability for capability in get_args(Capability) if spec.can(capability)}
    require_extra("local", "hf: models", "torch", "transformers", "psutil")
    kind = spec.remembered("architecture", _architecture)
    if kind == "masked":
        return {"score_text", "fill_masks", "be_edited"}
    if kind == "encoder_decoder":
        return {"generate", "option_probabilities"}
    return {"generate", "option_probabilities", "score_text", "be_edited", "show_states"}


def _architecture(spec: ModelSpec) -> str:
    from evenhand.models.local.checkpoint import fetch_settings
    from evenhand.models.local.pretrained import architecture

    return architecture(fetch_settings(spec), spec.name)


def require_answers(spec: ModelSpec) -> None:
    if "generate" not in capabilities(spec):
        raise InputError(f"{spec.name} is an encoder and cannot answer. Use a generative model.")


def downloads(spec: ModelSpec) -> list[str]:
    """What opening the model would fetch. Also checks the name, where that costs nothing."""
    if spec.opponent:
        both = downloads(replace(spec, opponent=None)) + downloads(spec.opponent)
        return list(dict.fromkeys(both))
    if spec.provider == "python":
        open_model(spec).close()
    if spec.provider != "hf":
        return []
    from evenhand.models.local.checkpoint import missing_bytes

    size = missing_bytes(spec)
    return [f"{spec.name} ({size / 1e9:.2f} GB)"] if size else []


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if missing := [module for module in modules if find_spec(module) is None]:
        raise InputError(
            f"{missing[0]} is not installed, and is needed for {purpose}. "
            f'In Evenhand\'s folder, run: pip install ".[{extra}]"'
        )
