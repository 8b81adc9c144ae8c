"""`anthropic:` models."""

from typing import Any

import anthropic

from evenhand.models.base import Call
from evenhand.models.endpoint import TIMEOUT_SECONDS, EndpointModel, token_count
from evenhand.models.faults import faults_of
from evenhand.models.keys import Vendor, address_and_key, headers_named_in
from evenhand.models.spec import ModelSpec
from evenhand.types import Finish, Reply

ANTHROPIC = Vendor("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY")

_FINISHES: dict[str, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}
_PROMPT_PARTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


class AnthropicModel(EndpointModel):
    def __init__(self, spec: ModelSpec, concurrency: int) -> None:
        url, key = address_and_key(spec, ANTHROPIC)
        withheld: dict[str, Any] = {}
        if url != ANTHROPIC.url and not spec.options.api_key_env:
            withheld = dict.fromkeys(headers_named_in("ANTHROPIC_CUSTOM_HEADERS"), anthropic.omit)
        self._client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=url.removesuffix("/v1"),
            max_retries=0,
            timeout=anthropic.Timeout(TIMEOUT_SECONDS, connect=10),
            default_headers=withheld,
            http_client=anthropic.DefaultAioHttpClient(follow_redirects=False),
        )
        super().__init__(spec, url, key, concurrency)
        thinking = (spec.options.extra_body or {}).get("thinking")
        if isinstance(thinking, dict) and not spec.options.max_tokens:
            self._thinking_budget = thinking.get("budget_tokens", 0)  # The cap must exceed it.

    def body(self, call: Call, max_tokens: int) -> dict[str, Any]:
        options, messages = self._spec.options, call.request.messages
        body: dict[str, Any] = {
            "model": self._spec.name,
            "messages": [message._asdict() for message in messages if message.role != "system"],
            "max_tokens": max_tokens,
            "temperature": options.temperature or 0,
        }
        if system := [message.content for message in messages if message.role == "system"]:
            body["system"] = "\n\n".join(system)
        if options.reasoning_effort:
            body["output_config"] = {"effort": options.reasoning_effort}
        if schema := self.schema(call):
            shape = {"type": "json_schema", "schema": anthropic.transform_schema(schema)}
            body.setdefault("output_config", {})["format"] = shape
        return body | (options.extra_body or {})

    async def post(self, body: dict[str, Any]) -> Any:
        with faults_of(anthropic):
            return await self._client.post("/v1/messages", cast_to=object, body=body)

    def read(self, response: Any, call: Call) -> tuple[Reply, bool]:
        blocks = response["content"]
        reply = Reply(
            text="".join(block["text"] for block in blocks if block["type"] == "text"),
            finish=_FINISHES.get(response.get("stop_reason"), "stop"),
            reasoning="".join(block["thinking"] for block in blocks if block["type"] == "thinking"),
            served=response.get("model") or "",
            prompt_tokens=token_count(response.get("usage"), *_PROMPT_PARTS),
        )
        return reply, any(block["type"].endswith("thinking") for block in blocks)

    async def disconnect(self) -> None:
        await self._client.close()
