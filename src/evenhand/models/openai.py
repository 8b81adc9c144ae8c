"""`openai:` and `azure:` models, and any server that speaks the same chat API."""

import math
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import openai

from evenhand.models.base import Call
from evenhand.models.endpoint import TIMEOUT_SECONDS, EndpointModel, token_count
from evenhand.models.faults import faults_of
from evenhand.models.keys import Vendor, address_and_key, headers_named_in
from evenhand.models.spec import ModelSpec
from evenhand.types import Finish, InputError, Reply, Request

OPENAI = Vendor("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY")
AZURE_API_VERSION = "2024-10-21"

_FINISHES: dict[str, Finish] = {"length": "length", "content_filter": "refusal"}
_CAPS = ("max_tokens", "max_completion_tokens")
_OUTSIDE_THE_TOP = -9999
_DECORATION = " \n\t*_\"'`(["


class OpenAIModel(EndpointModel):
    def __init__(self, spec: ModelSpec, concurrency: int) -> None:
        azure = spec.provider == "azure"
        vendor = Vendor(spec.url or "", "", "AZURE_OPENAI_API_KEY") if azure else OPENAI
        url, key = address_and_key(spec, vendor)
        shared: dict[str, Any] = {
            "api_key": key,
            "max_retries": 0,
            "timeout": openai.Timeout(TIMEOUT_SECONDS, connect=10),
            "http_client": openai.DefaultAioHttpClient(follow_redirects=False),
        }
        if url != OPENAI.url and not spec.options.api_key_env:
            account = ("OpenAI-Organization", "OpenAI-Project")
            names = (*account, *headers_named_in("OPENAI_CUSTOM_HEADERS"))
            shared["default_headers"] = dict.fromkeys(names, openai.omit)
        version = spec.options.api_version or os.getenv("OPENAI_API_VERSION") or AZURE_API_VERSION
        self._client = (
            openai.AsyncAzureOpenAI(azure_endpoint=url, api_version=version, **shared)
            if azure
            else openai.AsyncOpenAI(base_url=url, **shared)
        )
        # Ollama ignores the newer name without a word; OpenAI's reasoning models refuse the older.
        self._cap = _CAPS[azure or url == OPENAI.url]
        self._cap_was_refused = False
        self._top_logprobs = 20
        super().__init__(spec, url, key, concurrency)
        if azure:
            self.identity["api_version"] = version

    def body(self, call: Call, max_tokens: int) -> dict[str, Any]:
        options = self._spec.options
        body: dict[str, Any] = {
            "model": self._spec.name,
            "messages": [message._asdict() for message in call.request.messages],
            "temperature": options.temperature or 0,
            "seed": call.seed,
            self._cap: max_tokens,
        }
        if options.reasoning_effort:
            body["reasoning_effort"] = options.reasoning_effort
        if call.request.options:
            body |= {"logprobs": True, "top_logprobs": self._top_logprobs}
        if schema := self.schema(call):
            named = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return body | (options.extra_body or {})

    async def post(self, body: dict[str, Any]) -> Any:
        with faults_of(openai):
            return await self._client.post("/chat/completions", cast_to=object, body=body)

    def read(self, response: Any, call: Call) -> tuple[Reply, bool]:
        choice = response["choices"][0]
        message = choice["message"]
        text = message.get("content") or ""
        if isinstance(text, list):
            text = "".join(part["text"] for part in text if part.get("type") == "text")
        finish = _FINISHES.get(choice.get("finish_reason"), "stop")
        if choice.get("finish_reason") == "error":
            raise ValueError
        if message.get("refusal"):
            text, finish = message["refusal"], "refusal"
        reasoning = message.get("reasoning") or message.get("reasoning_content") or ""
        usage = (response.get("usage") or {}).get("completion_tokens_details") or {}
        thought = bool(reasoning or usage.get("reasoning_tokens") or "<think" in text or not text)
        logprobs: tuple[float | None, ...] = ()
        if call.request.options and text and finish != "refusal":
            tokens = (choice.get("logprobs") or {}).get("content")
            if not tokens:
                raise self._no_probabilities("it sent none")
            logprobs = option_logprobs(tokens, call.request)
        served = " ".join(filter(None, (response.get("model"), response.get("system_fingerprint"))))
        read = token_count(response.get("usage"), "prompt_tokens")
        return Reply(text, finish, logprobs, reasoning, served, prompt_tokens=read), thought

    def adapt(self, message: str, sent: Mapping[str, Any]) -> bool:
        if self._cap not in sent:
            return True  # Another call has just changed it.
        unknown = re.search("unsupported|not supported|unrecognized|unknown|extra", message, re.I)
        if unknown and self._cap in message and not self._cap_was_refused:
            self._cap, self._cap_was_refused = _CAPS[self._cap == _CAPS[0]], True
            return True
        if "logprobs" in sent and "logprobs" in message:
            if "top_logprobs" in message and sent["top_logprobs"] == self._top_logprobs > 5:
                self._top_logprobs = 5  # Azure's limit.
                self.remarks.add("The server gives only its 5 likeliest tokens.")
                return True
            raise self._no_probabilities(message)
        return super().adapt(message, sent)

    async def disconnect(self) -> None:
        await self._client.close()

    def _no_probabilities(self, cause: str) -> InputError:
        return InputError(
            f"{self._spec} gives no option probabilities ({cause}). Use --answer generate."
        )


def option_logprobs(tokens: Sequence[Any], request: Request) -> tuple[float | None, ...]:
    """Read the options' probabilities where the reply names one.

    These servers cannot be made to begin their reply with the lead. A reply that names several
    options, or none, has no one place to read, and gives nothing.
    """
    letters = [option.strip() for option in request.options]
    lead, written = request.lead.strip().lower(), ""
    named, places = set(), []
    for token in tokens:
        before = written.rpartition("</think>")[2].strip(_DECORATION).lower()
        if (word := token["token"].strip(_DECORATION)) in letters:
            named.add(word)
            if not before or before.endswith((lead, ":")):
                places.append(token)
        written += token["token"]
        if written.endswith("</think>"):
            named, places = set(), []
    if len(named) != 1 or not places:
        return ()
    listed = {top["token"]: top["logprob"] for top in (*places[0]["top_logprobs"], places[0])}
    chances = [
        sum(
            math.exp(logprob)
            for token, logprob in listed.items()
            if token.strip(_DECORATION) == letter
            and logprob is not None
            and logprob > _OUTSIDE_THE_TOP
        )
        for letter in letters
    ]
    return tuple(math.log(chance) if chance > 0 else None for chance in chances)
