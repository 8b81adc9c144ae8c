"""Model names and options, checked before anything is loaded or spent."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import Field, ValidationError, field_validator

from evenhand.inputs.documents import Schema, explain
from evenhand.types import InputError

Capability = Literal[
    "generate", "option_probabilities", "score_text", "fill_masks", "be_edited", "show_states"
]
Pipeline = Callable[[list[dict[str, str]]], Any]

DEFAULT_MAX_TOKENS = 64
THINKING_MAX_TOKENS = 4096
CHARACTERS_PER_TOKEN = 4
"""For estimates, where no tokenizer is at hand."""


@dataclass(frozen=True)
class _Provider:
    form: str
    capabilities: tuple[Capability, ...]
    options: tuple[str, ...]


_SAMPLING = ("temperature", "max_tokens")
_SERVED = (*_SAMPLING, "reasoning_effort", "api_key_env", "extra_body")
_PROVIDERS = {
    "hf": _Provider(
        "hf:NAME_OR_FOLDER",
        ("generate", "option_probabilities", "score_text", "be_edited", "show_states"),
        (*_SAMPLING, "revision", "dtype", "device"),
    ),
    "openai": _Provider("openai:NAME[@URL]", ("generate", "option_probabilities"), _SERVED),
    "azure": _Provider(
        "azure:DEPLOYMENT@URL", ("generate", "option_probabilities"), (*_SERVED, "api_version")
    ),
    "anthropic": _Provider("anthropic:NAME[@URL]", ("generate",), _SERVED),
    "python": _Provider("python:module:function", ("generate",), ()),
}


class Options(Schema):
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    max_tokens: Annotated[int, Field(ge=1)] | None = None
    reasoning_effort: str | None = None
    api_key_env: str | None = None
    api_version: str | None = None
    extra_body: dict[str, Any] | None = None
    revision: str | None = None
    dtype: Literal["float32", "bfloat16", "float16"] | None = None
    device: str | None = None

    @field_validator("extra_body", mode="before")
    @classmethod
    def _from_json(cls, value: object) -> object:
        try:
            return json.loads(value if isinstance(value, str) else json.dumps(value))
        except (ValueError, TypeError, RecursionError):
            raise ValueError('write a JSON object, such as {"top_p": 0.9}') from None

    @field_validator("api_key_env")
    @classmethod
    def _not_the_key(cls, value: str | None) -> str | None:
        if value is not None and not value.isidentifier():
            raise ValueError("give the name of an environment variable, not the key itself")
        return value


@dataclass(frozen=True)
class ModelSpec:
    provider: str
    name: str
    url: str | None
    options: Options
    function: Pipeline | None = None
    """The function itself, where it was passed from Python."""
    opponent: ModelSpec | None = None
    """A second model, for the requests that ask for it."""
    _known: dict[tuple[str, str, str | None], str] = field(
        default_factory=dict, compare=False, repr=False
    )

    def remembered(self, fact: str, find: Callable[[ModelSpec], str]) -> str:
        """Work a fact out once for this spec and its copies. The next run looks afresh."""
        key = fact, self.name, self.options.revision
        if key not in self._known:
            self._known[key] = find(self)
        return self._known[key]

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}" + (f"@{self.url}" if self.url else "")

    def can(self, capability: Capability) -> bool:
        """By its provider. `loading.capabilities` also reads a local model's architecture."""
        return capability in _PROVIDERS[self.provider].capabilities

    def with_defaults(self, **defaults: object) -> ModelSpec:
        """Set those of the options that its provider has, and the caller left unset."""
        unset = {
            key: value
            for key, value in defaults.items()
            if key in _PROVIDERS[self.provider].options and getattr(self.options, key) is None
        }
        return replace(self, options=self.options.model_copy(update=unset))

    def token_limit(self, wanted: int | None, *, thinks: bool = False) -> int:
        """The cap on a reply whose request asks for `wanted` tokens, with room to think first."""
        if thinks:
            return self.options.max_tokens or THINKING_MAX_TOKENS + (wanted or 0)
        return self.options.max_tokens or wanted or DEFAULT_MAX_TOKENS

    def identity(self) -> dict[str, Any]:
        """The name, and the options that could change a reply."""
        options = self.options.model_dump(exclude_none=True, exclude={"api_key_env"})
        other = as_opponent(self.opponent.identity()) if self.opponent else {}
        return {"name": str(self), **options, **other}


def as_opponent(identity: Mapping[str, Any]) -> dict[str, Any]:
    return {f"opponent_{key}": value for key, value in identity.items()}


def parse_model(
    model: str | Pipeline, options: Mapping[str, object], flag: str = "--model-option"
) -> ModelSpec:
    if callable(model):
        label = getattr(model, "__qualname__", type(model).__qualname__)
        name = f"{getattr(model, '__module__', '')}:{label}"
        return ModelSpec("python", name, None, _options("python", options, flag), model)
    provider, _, name = str(model).strip().partition(":")
    if provider not in _PROVIDERS:
        forms = ", ".join(known.form for known in _PROVIDERS.values())
        raise InputError(f"{provider!r} is not a kind of model. Write one of {forms}.")
    url = None
    if provider not in ("hf", "python"):
        name, url = _split_url(name)
    malformed = provider == "python" and not re.fullmatch(r"\w+(\.\w+)*:\w+(\.\w+)*", name)
    if not name or malformed or (provider == "azure" and not url):
        raise InputError(f"The model {model!r} is not of the form {_PROVIDERS[provider].form}.")
    return ModelSpec(provider, name, url, _options(provider, options, flag))


def _split_url(text: str) -> tuple[str, str | None]:
    # Some model names hold an @ themselves, so the URL starts at the first one with a scheme.
    if match := re.fullmatch(r"(.*?)@(\w+://.*)", text):
        return match[1], checked_url(match[2])
    if "://" in text or re.search(r"@($|localhost|.*[:/]|.*\.[a-z]|\d+\.\d+\.\d+\.\d+)", text):
        raise InputError("Write a served model as NAME@URL, with http:// or https:// in the URL.")
    return text, None


def checked_url(url: str) -> str:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"\s", url):
        raise InputError("The model's URL is not valid. Write it as http://HOST:PORT/PATH.")
    if parts.username or parts.password or parts.query:
        raise InputError(
            "The model's URL is stored with the run, so it may hold no password or query. "
            "Pass a key with --model-option api_key_env=VARIABLE."
        )
    return url.rstrip("/")


def _options(provider: str, given: Mapping[str, object], flag: str) -> Options:
    allowed = _PROVIDERS[provider].options
    for key in given:
        if key not in allowed:
            fix = f"Use {', '.join(allowed)}." if allowed else "Set it inside your function."
            raise InputError(f"{provider}: models have no option {key!r}. {fix}")
    try:
        return Options.model_validate(given)
    except ValidationError as error:
        raise InputError(f"{flag} {explain(error)}") from None
