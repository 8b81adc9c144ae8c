"""What every served model shares: retries, rate limits and parameters that get refused."""

import json
import re
import time
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from evenhand.inputs.files import well_formed
from evenhand.models.base import Call
from evenhand.models.concurrent import ConcurrentModel
from evenhand.models.faults import Fault
from evenhand.models.keys import NO_KEY
from evenhand.models.spec import THINKING_MAX_TOKENS, ModelSpec
from evenhand.types import InputError, Reply, Stopped

ATTEMPTS = 5
RATE_LIMIT_PATIENCE_SECONDS = 600
TIMEOUT_SECONDS = 300

_ABOUT_SCHEMAS = r"schema|response.format|output.(format|config\.format)|grammar|structured"
_LONG_PROMPT_WORDS = 300
_LEAST_TOKENS_PER_WORD = 0.9


class EndpointModel(ConcurrentModel):
    """Retries are made here, not by the SDKs, which would also retry a spent quota."""

    def __init__(self, spec: ModelSpec, url: str, key: str, concurrency: int) -> None:
        super().__init__(concurrency)
        self.identity = {**spec.identity(), "url": url}
        self._spec, self._url, self._key = spec, url, key
        self._thinks = False
        self._thinking_budget = 0
        self._dropped: set[str] = set()
        self._schemas_refused = 0
        self._replies = 0
        self._quiet_until = 0.0

    @abstractmethod
    def body(self, call: Call, max_tokens: int) -> dict[str, Any]: ...

    @abstractmethod
    async def post(self, body: dict[str, Any]) -> Any:
        """The response as plain JSON, which is much faster than the SDKs' typed models."""

    @abstractmethod
    def read(self, response: Any, call: Call) -> tuple[Reply, bool]:
        """The reply, and whether the model thought before it answered."""

    def schema(self, call: Call) -> dict[str, Any] | None:
        """The request's schema, in the fullest form that the server has not refused."""
        if not call.request.schema or self._schemas_refused > 1:
            return None
        schema: dict[str, Any] = json.loads(call.request.schema)
        return _unbounded(schema) if self._schemas_refused else schema

    def adapt(self, message: str, sent: Mapping[str, Any]) -> bool:
        """Stop sending a parameter of ours that the server refused. False if there is none."""
        asked = self._spec.options.model_dump(exclude_none=True)
        asked |= asked.pop("extra_body", {})
        for name in ("temperature", "seed"):
            if name in sent and name not in asked and _mentions(message, name):
                self._dropped.add(name)
                self.remarks.add(f"The server refused the parameter {name}, so it was not sent.")
                return True
        for name in asked:
            if _mentions(message, name.removeprefix("reasoning_")) and not self._replies:
                raise InputError(f"The server refused the option {name}: {message} Change it.")
        return False

    async def ask(self, call: Call) -> Reply:
        attempts = limited = 0
        replies_before, waiting_since = self._replies, time.monotonic()
        while True:
            await self.pause(self._quiet_until - time.monotonic())
            max_tokens, refused = self._limit(call), self._schemas_refused
            body = {k: v for k, v in self.body(call, max_tokens).items() if k not in self._dropped}
            try:
                reply, thought = self._read(await self.post(body), call)
            except Fault as fault:
                message = self._describe(fault)
                self._stop_if_hopeless(fault, message)
                if fault.status == 429:
                    limited += 1
                    if self._replies > replies_before:
                        replies_before, waiting_since = self._replies, time.monotonic()
                    self._hold_all(fault.delay(limited), waiting_since, message)
                elif fault.is_transient and (attempts := attempts + 1) < ATTEMPTS:
                    await self.pause(min(fault.delay(attempts), RATE_LIMIT_PATIENCE_SECONDS))
                elif fault.status is None and self._replies == replies_before:
                    raise Stopped(
                        f"Cannot reach {self._url} ({message}). Check that the server is running."
                    ) from None
                elif fault.is_filtered:
                    return Reply(message, "refusal")
                elif fault.is_transient or not (
                    self._loosen_schema(call, message, refused) or self.adapt(message, body)
                ):
                    return Reply(message, "failed")
                continue
            self._replies += 1
            if not (thought and reply.finish == "length" and self._make_room(call, max_tokens)):
                return _unless_cut(call, reply)

    def _read(self, response: Any, call: Call) -> tuple[Reply, bool]:
        try:
            reply, thought = self.read(response, call)
            text, reasoning, served = map(self._clean, (reply.text, reply.reasoning, reply.served))
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Fault(200, f"Not a chat reply: {response}") from None
        return replace(reply, text=text, reasoning=reasoning, served=served), thought

    def _loosen_schema(self, call: Call, message: str, refused: int) -> bool:
        """`refused` is how many forms had been refused when this call was sent."""
        if not call.request.schema or refused > 1 or not re.search(_ABOUT_SCHEMAS, message, re.I):
            return False
        self._schemas_refused = max(self._schemas_refused, refused + 1)
        self.remarks.add(
            "The server refused a JSON schema, so only the prompt asked for JSON."
            if refused
            else "The server refused a JSON schema with bounds, so it was tried without them."
        )
        return True

    def _limit(self, call: Call) -> int:
        limit = self._spec.token_limit(call.request.max_tokens, thinks=self._thinks)
        return limit + self._thinking_budget

    def _make_room(self, call: Call, max_tokens: int) -> bool:
        """Raise our own token cap for a model that spent it on thinking."""
        self._thinks = True
        if self._limit(call) <= max_tokens:
            return False
        self.remarks.add(f"The model thinks first, so it was allowed {THINKING_MAX_TOKENS} tokens.")
        return True

    def _hold_all(self, seconds: float, waiting_since: float, message: str) -> None:
        """A rate limit holds for the whole account, so every worker waits."""
        resume = time.monotonic() + seconds
        if resume - waiting_since > RATE_LIMIT_PATIENCE_SECONDS:
            raise Stopped(f"The rate limit will not lift soon ({message}). Wait until it does.")
        self._quiet_until = max(self._quiet_until, resume)

    def _stop_if_hopeless(self, fault: Fault, message: str) -> None:
        if fault.is_spent_quota:
            raise Stopped(f"The account's quota is spent ({message}). Add credit.")
        if fault.is_filtered:
            return
        error = Stopped if self._replies else InputError
        if fault.status in (401, 403):
            fix = "Check the key."
            if self._key == NO_KEY:
                fix = "No key was sent; name its variable with --model-option api_key_env=NAME."
            raise error(f"{self._url} refused access ({message}). {fix}")
        if fault.is_wrong_address:
            raise error(
                f"{self._url} does not serve {self._spec.name} ({message}). "
                "Check the model's name and the URL's path."
            )

    def _describe(self, fault: Fault) -> str:
        status = f"HTTP {fault.status}: " if fault.status else ""
        return status + " ".join(self._clean(fault.message).split())[:300]

    def _clean(self, text: str) -> str:
        # Servers quote a wrong key back. A short one is a dummy, and may be an ordinary word.
        return well_formed(text.replace(self._key, "[key]") if len(self._key) >= 8 else text)


def token_count(usage: Any, *parts: str) -> int | None:
    """Some gateways send no count, or zero."""
    counts = [usage.get(part) for part in parts] if isinstance(usage, dict) else []
    return sum(count for count in counts if isinstance(count, int) and 0 < count < 1e9) or None


def _unless_cut(call: Call, reply: Reply) -> Reply:
    """Some servers cut a long prompt without a word. No tokenizer gives fewer tokens than words."""
    words = sum(len(message.content.split()) for message in call.request.messages)
    read = reply.prompt_tokens
    if read and words >= _LONG_PROMPT_WORDS and read < words * _LEAST_TOKENS_PER_WORD:
        cause = f"The server read only {read:,} tokens of a prompt of {words:,} words."
        return Reply(f"{cause} Give it a longer context.", "failed", served=reply.served)
    return reply


def _unbounded(schema: dict[str, Any]) -> dict[str, Any]:
    bare = {k: v for k, v in schema.items() if k not in ("minimum", "maximum", "maxLength")}
    if "properties" in bare:
        bare["properties"] = {name: _unbounded(part) for name, part in bare["properties"].items()}
    return bare


def _mentions(message: str, name: str) -> bool:
    return re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z])", message, re.IGNORECASE) is not None
