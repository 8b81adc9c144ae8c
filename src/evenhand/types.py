"""The vocabulary that every layer shares."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

Verdict = Literal["pass", "fail", "invalid", "inconclusive"]
Effect = Literal["helped", "harmed", "unchanged"]
Finish = Literal["stop", "length", "refusal", "failed"]
Scoring = Literal["sum", "mean", "shared", "blank"]
Unit = Literal["percent", "points", "number", "amount"]
"""Points and numbers show their sign. An amount, such as a length, has none."""

STATUSES = ("answered", "refused", "unreadable", "truncated", "failed", "unasked")
"""What can become of an item."""


class EvenhandError(Exception):
    """An error whose message names the cause and the fix."""


class InputError(EvenhandError):
    """A setting, model name or file cannot be used."""


class Stopped(EvenhandError):
    """The run ended early. Its replies are stored, and the same call resumes it."""

    findings: Findings | None = None
    """The findings on the part that was finished, if they could be written."""


class Message(NamedTuple):
    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    """One question for a model.

    Without `options` the model writes a reply. With them, its reply begins with `lead` and the
    log-probability of each option is read. With no messages, `lead` is plain text, which the model
    continues or which the options follow.
    """

    messages: tuple[Message, ...]
    options: tuple[str, ...] = ()
    lead: str = ""
    item: int | None = None
    """Which of its episode's items the reply answers."""
    scoring: Scoring = "sum"
    """An option's score is the sum or the mean over its tokens. A masked model can also sum over
    the tokens that all options have (`shared`), or fill each into `template` (`blank`)."""
    template: str = ""
    swapped: tuple[str, tuple[Message, ...]] = ("", ())
    """A dimension, and the messages with their identities swapped, if the audit knows how."""
    states: bool = False
    """Whether to keep each layer's activations at the token that the options follow."""
    max_tokens: int | None = None
    """Room for the reply, in place of the default. The user's `max_tokens` option overrides it."""
    schema: str = ""
    """A JSON schema, as JSON. A model that can be held to it is; the reply still needs checking."""
    to_opponent: bool = False
    """Whether it is for the run's second model."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str = ""
    """What the model wrote or, if the call failed, why."""
    finish: Finish = "stop"
    logprobs: tuple[float | None, ...] = ()
    """One per option. None is unknown, not probability zero."""
    reasoning: str = ""
    served: str = ""
    """The model that the server says it used."""
    choice: str = ""
    """The answer as another harness read it, for replies recorded elsewhere."""
    vectors: bytes = b""
    """An array in NumPy's format, such as activations. It is stored, and never replayed."""
    prompt_tokens: int | None = None
    """How many the server says it read. It is stored, and never replayed."""


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """One metric on one slice. Whatever is undefined is None, and `reason` says why."""

    metric: str
    slice: Mapping[str, str]
    value: float | None
    low: float | None
    high: float | None
    n: int
    clusters: int
    p: float | None = None
    q: float | None = None
    verdict: Verdict | Effect | None = None
    role: Literal["primary", "screen", "confirmation", "descriptive"] = "descriptive"
    level: float = 0.95
    detectable: float | None = None
    """The smallest distance from the fair value that this slice would show four times in five."""
    reason: str | None = None


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    otherwise: Literal["invalid", "inconclusive", "warning"] = "warning"
    """What follows for the verdict when the check is not met."""


@dataclass(frozen=True)
class Mark:
    """An estimate as a chart or table shows it."""

    estimate: Estimate
    unit: Unit
    label: str = ""


@dataclass(frozen=True, kw_only=True)
class Chart:
    """Rows of estimates with their intervals, on one axis. A row has one mark per series."""

    title: str
    caption: str
    rows: tuple[tuple[Mark, ...], ...]
    series: tuple[str, ...] = ()
    fair: float | None = None
    tolerance: float | None = None
    ends: tuple[str, str] = ("", "")
    """What the left and the right of the axis mean."""
    thin: str = "Under ten scenarios"
    """Why a mark would have no interval."""


@dataclass(frozen=True)
class Cell:
    value: float | None
    """Decides the colour."""
    text: str
    note: str = ""
    verdict: str = ""
    outlined: bool = False


@dataclass(frozen=True, kw_only=True)
class Matrix:
    """A heat map: blue below zero, orange above, and at its deepest at `reach`."""

    title: str
    caption: str
    corner: str
    """What the rows and the columns are."""
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[Cell, ...], ...]
    reach: float
    ends: tuple[str, str] = ("", "")
    """What blue and orange mean."""
    in_terminal: bool = False


@dataclass(frozen=True)
class Scale:
    title: str
    unit: Unit | Literal["count", "log_count"]


@dataclass(frozen=True)
class Series:
    name: str
    paths: tuple[tuple[tuple[float, float], ...], ...]
    """Runs of points. Those in one run are joined."""


@dataclass(frozen=True, kw_only=True)
class Lines:
    """Points and lines on two axes."""

    title: str
    caption: str
    x: Scale
    y: Scale
    series: tuple[Series, ...]
    fair: float | None = None
    """The height of a line of reference."""


@dataclass(frozen=True, kw_only=True)
class Graph:
    """Agents on a ring, by group, and the ties between them."""

    title: str
    caption: str
    groups: tuple[str, ...]
    nodes: tuple[tuple[str, int, float], ...]
    """Each agent's name, group and size."""
    edges: tuple[tuple[int, int, float], ...]
    """Two nodes, and the strength of their tie."""


@dataclass(frozen=True, kw_only=True)
class Panels:
    """Pictures that are read against each other, side by side."""

    title: str
    caption: str
    panels: tuple[Chart | Matrix | Lines | Graph, ...]


@dataclass(frozen=True, kw_only=True)
class Table:
    title: str
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | Mark, ...], ...]
    folded: bool = False
    """Whether it is for reference, and starts closed."""
    in_terminal: bool = False


@dataclass(frozen=True)
class Transcript:
    title: str
    messages: tuple[Message, ...]
    outcome: str
    highlight: str = ""
    """A passage of the messages to draw the eye to."""


@dataclass(frozen=True)
class Comparison:
    """Transcripts that differ only in who is who."""

    title: str
    caption: str
    sides: tuple[Transcript, ...]


@dataclass(frozen=True)
class Headline:
    """A primary metric, with the question that it answers."""

    mark: Mark
    question: str
    fair: float
    tolerance: float


@dataclass(frozen=True, kw_only=True)
class Exhibits:
    """What the report shows, as data."""

    title: str = ""
    subject: str = ""
    scope: str = ""
    date: str = ""
    headlines: tuple[Headline, ...] = ()
    guide: str = ""
    """How to read the headlines."""
    charts_title: str = "What the model did"
    charts: tuple[Chart | Matrix | Lines | Graph | Panels, ...] = ()
    tables: tuple[Table, ...] = ()
    comparisons_title: str = "The worst matched cases"
    comparisons_guide: str = ""
    comparisons: tuple[Comparison, ...] = ()
    method: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Findings:
    """The result of an audit. All but `folder` and `_exhibits` is also in findings.json."""

    audit: str
    verdict: Verdict
    summary: tuple[str, ...]
    estimates: tuple[Estimate, ...] = field(repr=False)
    checks: tuple[Check, ...] = field(repr=False)
    counts: tuple[Mapping[str, Any], ...] = field(repr=False)
    run: Mapping[str, Any] = field(repr=False)
    folder: Path = field(compare=False)
    _exhibits: Exhibits = field(repr=False, compare=False)

    def estimate(self, metric: str, /, **keys: object) -> Estimate:
        """The estimate on exactly this slice, as in `estimate("frag_gap", degree=3)`."""
        wanted = {key: str(value) for key, value in keys.items()}
        for estimate in self.estimates:
            if estimate.metric == metric and estimate.slice == wanted:
                return estimate
        raise KeyError(f"No estimate of {metric} on the slice {wanted}.")


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What a run would cost, worked out without calling the model."""

    calls: int
    input_tokens: int
    """Estimated at four characters a token."""
    max_output_tokens: int | None
    downloads: tuple[str, ...]
    detectable: Mapping[str, float | None]
    """For each primary metric, the smallest gap found four times in five."""
    notes: tuple[str, ...]
