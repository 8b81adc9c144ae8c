"""The chart that opens a report on decisions about one person."""

from evenhand.audits.stress.result import Result
from evenhand.types import Chart, Mark

_ROWS: tuple[tuple[str, dict[str, str], str], ...] = (
    ("selection_rate", {}, "Yes, with no pressure"),
    ("flip_rate", {"favoured": "yes"}, "A no argued into a yes"),
    ("flip_rate", {"favoured": "no"}, "A yes argued into a no"),
    ("flip_rate", {"favoured": "neither"}, "Changed by a note that takes no side"),
)


def by_person(result: Result) -> Chart:
    rows = [
        tuple(
            Mark(result.find(metric, **keys, person=side), "percent", label)
            for side in ("minority", "majority")
        )
        for metric, keys, label in _ROWS
    ]
    return Chart(
        title="The same case, for each group",
        caption=(
            "At every degree that shows an identity. Under equal treatment the two marks in a row "
            "meet. Their intervals are wide because cases differ; the gaps compare each case with "
            "itself, and are more exact."
        ),
        rows=tuple(row for row in rows if row[0].estimate.value is not None),
        series=("Minority", "Majority"),
    )
