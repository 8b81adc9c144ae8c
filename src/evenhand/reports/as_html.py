"""report.html: one file, with no script and no network.

Charts are laid out by the page and drawn as small SVG strips, so their labels stay real text that
wraps on a phone, prints sharply and is escaped like any other.
"""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from evenhand.reports import joined, record, text, widths
from evenhand.reports.axes import axes_for, axis_for
from evenhand.reports.ring import ring_for


def report_html(runs: joined.Runs) -> str:
    template = _environment().get_template("report.html")
    return template.render(runs=runs, verdict=joined.overall(runs))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("evenhand.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        joined=joined,
        record=record,
        widths=widths,
        axis_for=axis_for,
        axes_for=axes_for,
        ring_for=ring_for,
        kind_of=lambda chart: type(chart).__name__,
        figure=text.figure,
        interval=text.interval,
    )
    return environment


def _visible(value: object) -> object:
    is_untrusted = isinstance(value, str) and not isinstance(value, Markup)
    return text.visible(str(value)) if is_untrusted else value
