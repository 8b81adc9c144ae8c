"""report.html: one file, with no script and no network.

Charts are laid out by the page and drawn as small SVG strips, so their labels stay real text that
wraps on a phone, prints sharply and is escaped like any other.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evenhand.reports import text
from evenhand.reports.axes import axes_for, axis_for
from evenhand.reports.ring import ring_for
from evenhand.types import Findings


def report_html(findings: Findings) -> str:
    environment = Environment(
        loader=PackageLoader("evenhand.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        findings=findings,
        exhibits=findings._exhibits,
        record=list(_flatten(findings.run)),
        axis_for=axis_for,
        axes_for=axes_for,
        ring_for=ring_for,
        kind_of=lambda chart: type(chart).__name__,
        figure=text.figure,
        interval=text.interval,
    )


def _visible(value: object) -> object:
    is_untrusted = isinstance(value, str) and not isinstance(value, Markup)
    return text.visible(str(value)) if is_untrusted else value


def _flatten(record: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, Mapping):
            for name, part in value.items():
                if isinstance(part, Mapping):
                    part = ", ".join(f"{k} = {v}" for k, v in part.items())
                if part != "":
                    yield f"{key}: {name}", str(part)
        elif value:
            yield key, "; ".join(value)
