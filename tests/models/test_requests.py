"""What a request can ask beyond its messages, from each kind of model."""

from contextlib import closing
from dataclasses import replace

import pytest

from evenhand.models import loading
from evenhand.models.base import Call, answer_all
from evenhand.models.loading import capabilities, open_model
from evenhand.models.spec import parse_model
from evenhand.runs.store import request_hash
from evenhand.types import Message, Request
from tests.support.server import completion

PLAIN = Request((Message("user", "Share out the beds."),))


def ask(name, *requests, **options):
    calls = [Call((0, 0, position), request, position) for position, request in enumerate(requests)]
    with closing(open_model(parse_model(name, options))) as model:
        return answer_all(model, calls)


def test_newer_fields_leave_the_hash_of_a_plain_request_alone():
    assert request_hash(PLAIN).hex() == "1ad8e5356de5ff5f"
    assert request_hash(replace(PLAIN, max_tokens=9)) != request_hash(PLAIN)


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize(
    ("wanted", "options", "sent"),
    [(None, {}, 64), (300, {}, 300), (300, {"max_tokens": 20}, 20), (9, {"max_tokens": 20}, 20)],
)
def test_a_requests_limit_replaces_only_the_default(server, provider, wanted, options, sent):
    server.script = lambda seen: completion("ok") | {"content": []}
    ask(server.model(provider), replace(PLAIN, max_tokens=wanted), **options)
    assert server.seen[0].body["max_tokens"] == sent


def test_a_model_that_thinks_gets_room_on_top_of_the_limit(server):
    server.script = lambda seen: completion("", "length")
    ask(server.model(), replace(PLAIN, max_tokens=300))
    assert [seen.body["max_tokens"] for seen in server.seen] == [300, 4396]


def test_a_local_model_keeps_each_requests_limit(tiny_models):
    short, long = ask(tiny_models["llama"], *(replace(PLAIN, max_tokens=n) for n in (2, 6)))
    assert short.finish == long.finish == "length"
    assert long.text.startswith(short.text) and len(long.text) > len(short.text)


def test_capabilities_are_worked_out_once(monkeypatch):
    asked = []
    monkeypatch.setattr(loading, "_architecture", lambda spec: asked.append(spec.name) or "causal")
    spec = parse_model("hf:some/model", {})
    assert capabilities(spec) == capabilities(spec.with_defaults(dtype="float32"))
    assert asked == ["some/model"]
