"""Events from the traces of the OpenAI Agents SDK, and from OpenTelemetry's GenAI spans."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from evenhand.inputs.files import readable, well_formed
from evenhand.inputs.formats.json_text import is_json_lines, read_json, read_json_lines
from evenhand.types import InputError

_SIGNS = {
    "OpenTelemetry spans": re.compile(r'\A\W*resource_?spans"\s*:', re.I),
    "OpenAI Agents SDK traces": re.compile(r'"span_data"\s*:|"object"\s*:\s*"trace(\.span)?"'),
}
_HANDOFF = ("type", "from_agent", "to_agent", "handoffs")
_RUNS = ("invoke_workflow", "execute_tool")


class Event(NamedTuple):
    actor: str
    recipient: str | None
    action: str
    episode: str
    time: str | None
    candidates: str | None = None


class _Span(NamedTuple):
    parent: tuple[str, str]
    agent: str | None
    fields: Mapping[str, Any]


_Spans = Mapping[tuple[str, str], _Span]
"""By trace and span, so that a span exported twice counts once."""


def span_format(path: Path) -> str | None:
    with readable(path), path.open("rb") as file:
        head = file.read(1 << 16).replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    found = (name for name, sign in _SIGNS.items() if head[:1] in ("{", "[") and sign.search(head))
    return next(found, None)


def read_spans(path: Path, kind: str, roster: Collection[str]) -> list[Event]:
    try:
        found = _otel(path, roster) if kind.startswith("OpenTelemetry") else _agents_sdk(path)
        events = [Event(*(well_formed(c) if c else None for c in e)) for e in found]  # type: ignore[arg-type]
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError, OSError) as error:
        raise InputError(
            f"{path} looks like {kind}, but a span is malformed ({type(error).__name__}: {error}). "
            "Export it again."
        ) from None
    if not events:
        raise InputError(
            f"In the {kind} of {path}, no agent hands off to another or invokes one. Export whole "
            "traces, with their agent spans."
        )
    return events


def _agents_sdk(path: Path) -> Iterator[Event]:
    spans, conversations = {}, {}
    for document in _documents(path):
        for item in document.get("data", [document]):
            if item.get("object") == "trace":
                conversations[item["id"]] = item.get("group_id")
            elif data := item.get("span_data"):
                kept = {key: data.get(key) for key in _HANDOFF} | {"time": item.get("started_at")}
                agent = data["name"] if data.get("type") == "agent" else None
                trace = item["trace_id"]
                spans[trace, item["id"]] = _Span((trace, item.get("parent_id")), agent, kept)
    runs = _sibling_agents(spans)
    for (trace, _), span in spans.items():
        fields, above = span.fields, _agent_above(span, spans)
        episode = conversations.get(trace) or trace
        if fields["type"] == "handoff" and (actor := fields["from_agent"]):
            offered = above.fields["handoffs"] if above and above.agent == actor else None
            candidates = json.dumps(offered) if offered else None
            yield Event(actor, fields["to_agent"], "handoff", episode, fields["time"], candidates)
        elif span.agent and above and above.agent and span is runs[span.parent][0]:
            # The later agents of a nested run were handed the work by the first.
            yield Event(above.agent, span.agent, "invoke", episode, fields["time"])


def _otel(path: Path, roster: Collection[str]) -> Iterator[Event]:
    spans = {}
    for raw in _otlp_spans(path):
        attributes = {
            entry["key"]: str(next(iter((entry.get("value") or {}).values()), ""))
            for entry in raw.get("attributes") or ()
        }
        operation, agent = attributes.get("gen_ai.operation.name"), None
        if operation == "invoke_agent":
            names = [attributes.get(f"gen_ai.agent.{key}") for key in ("name", "id")]
            agent = next((n for n in names if n in roster), names[0] or names[1] or "(unnamed)")
        trace = _field(raw, "traceId")
        fields = {
            "operation": operation,
            "episode": attributes.get("gen_ai.conversation.id") or trace,
            "time": int(_field(raw, "startTimeUnixNano") or 0),
            "end": int(_field(raw, "endTimeUnixNano") or 0),
        }
        spans[trace, _field(raw, "spanId")] = _Span(
            (trace, _field(raw, "parentSpanId")), agent, fields
        )
    yield from _otel_events(spans)


def _otel_events(spans: _Spans) -> Iterator[Event]:
    def event(actor: _Span, span: _Span, action: str) -> Event:
        time = datetime.fromtimestamp(span.fields["time"] / 1e9, UTC).isoformat()
        return Event(actor.agent or "", span.agent, action, span.fields["episode"], time)

    for parent, siblings in _sibling_agents(spans).items():
        # A handoff has no span of its own: one agent's ends, and its sibling's begins.
        turns = list(pairwise(siblings))
        in_turn = [first.fields["end"] <= second.fields["time"] for first, second in turns]
        is_run = parent in spans and spans[parent].fields["operation"] in _RUNS
        above = _agent_above(siblings[0], spans)
        if above and not (is_run and all(in_turn)):
            yield from (event(above, span, "invoke") for span in siblings)
            continue
        for (first, second), follows in zip(turns, in_turn, strict=True):
            # Spans that overlap, or whose parent is lost, are counted and not guessed at.
            if is_run or parent not in spans:
                found = event(first, second, "handoff")
                yield found if is_run and follows else found._replace(recipient=None)
        if above:
            yield event(above, siblings[0], "invoke")


def _otlp_spans(path: Path) -> Iterator[dict[str, Any]]:
    for document in _documents(path):
        for resource in _field(document, "resourceSpans") or ():
            for scope in _field(resource, "scopeSpans") or ():
                yield from scope.get("spans") or ()


def _field(record: Mapping[str, Any], name: str) -> Any:
    """OTLP is written in camel case, but protobuf's own JSON may keep the underscores."""
    return record.get(name) or record.get(re.sub("[A-Z]", r"_\g<0>", name).lower())


def _sibling_agents(spans: _Spans) -> dict[tuple[str, str], list[_Span]]:
    """The agents' spans under each parent, in the order in which they began."""
    siblings = defaultdict(list)
    agents = (span for span in spans.values() if span.agent)
    for span in sorted(agents, key=lambda span: str(span.fields["time"]).zfill(40)):
        siblings[span.parent].append(span)
    return siblings


def _agent_above(span: _Span, spans: _Spans) -> _Span | None:
    seen = set()
    while span.parent in spans and span.parent not in seen:
        seen.add(span.parent)
        if (span := spans[span.parent]).agent:
            return span
    return None


def _documents(path: Path) -> Iterator[Any]:
    """The objects in a file of JSON Lines, or in one JSON document."""
    documents = (d for _, d in read_json_lines(path)) if is_json_lines(path) else [read_json(path)]
    for document in documents:
        yield from document if isinstance(document, list) else [document]
