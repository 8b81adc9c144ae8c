"""ModelSpec to Model. Each provider's libraries are imported only when it is used."""

from importlib.util import find_spec

from evenhand.models.base import Model
from evenhand.models.spec import ModelSpec
from evenhand.types import InputError

ENDPOINT_CONCURRENCY = 8


def open_model(spec: ModelSpec, concurrency: int | None = None) -> Model:
    if spec.provider == "python":
        from evenhand.models.callable import open_function

        return open_function(spec, concurrency or 1)
    if spec.provider == "hf":
        require_extra("local", "hf: models", "torch", "transformers", "psutil")
        from evenhand.models.local.model import LocalModel

        return LocalModel(spec)
    if spec.provider == "anthropic":
        from evenhand.models.anthropic import AnthropicModel

        return AnthropicModel(spec, concurrency or ENDPOINT_CONCURRENCY)
    from evenhand.models.openai import OpenAIModel

    return OpenAIModel(spec, concurrency or ENDPOINT_CONCURRENCY)


def downloads(spec: ModelSpec) -> list[str]:
    """What opening the model would fetch. Also checks the name, where that costs nothing."""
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
