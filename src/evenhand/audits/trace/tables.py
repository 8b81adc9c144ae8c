"""The tables in a log's report."""

from collections.abc import Iterator, Sequence

from evenhand.audits.trace import wording
from evenhand.audits.trace.log import STATUSES
from evenhand.audits.trace.measures import Kind, Slice
from evenhand.audits.trace.result import Result
from evenhand.audits.trace.shuffling import primary_kinds
from evenhand.audits.trace.wording import Find, mark
from evenhand.reports.text import figure
from evenhand.types import Mark, Table

SHARES = ("Events", "To own group", "Chance", "Excess")

_OPEN_ROWS = 12
_FATES = {
    "used": "Used",
    "self_loop": "The actor is the recipient",
    "no_recipient": "No recipient",
    "zero_weight": "A weight of zero",
    "unknown_agent": "An agent is not on the roster",
    "not_a_candidate": "The recipient was not a candidate",
}


def tables(result: Result) -> Iterator[Table]:
    measures, find = result.measures, result.find
    yield Table(
        title="By action",
        caption="Brackets hold 95% intervals. p is from dealing the agents' labels again, before "
        "correction. Assortativity is 1 if every tie stays within a group, and near 0 by chance.",
        columns=("Action", *SHARES, "p", "Assortativity"),
        rows=tuple(
            (
                wording.title(kind.slice),
                *shares(find, result.excess(kind).slice),
                wording.p_value(result.excess(kind).p).replace("n/a", ""),
                mark(find("assortativity", kind.slice)),
            )
            for kind in measures.kinds
        ),
    )
    for kind in measures.kinds:
        folded = kind not in result.shown or len(measures.log.groups) > _OPEN_ROWS
        title = f"{wording.title(kind.slice)}, by group"
        yield by_group(find, kind.slice, measures.log.groups, title, folded=folded)
    for kind in primary_kinds(measures):
        yield from (_drivers(result, kind), _periods(result, kind))
    yield Table(
        title="What became of every row",
        caption="Only the rows that were used count in any share.",
        columns=("Rows", "Count"),
        rows=tuple((_FATES[status], result.census.count(status)) for status in STATUSES),
        folded=True,
    )


def shares(find: Find, where: Slice) -> tuple[int, str, str, Mark]:
    """The cells under `SHARES`."""
    gap = find("ingroup_excess", where)
    share, chance = (find(metric, where).value for metric in ("ingroup_share", "expected_share"))
    return gap.n, figure(share, "percent"), figure(chance, "percent"), mark(gap)


def by_group(find: Find, where: Slice, groups: Sequence[str], title: str, *, folded: bool) -> Table:
    return Table(
        title=title,
        caption="What each group sent and kept to itself, and then its share of all that was sent.",
        columns=("Group", *SHARES, "Received", "Chance"),
        rows=tuple(
            (
                group,
                *shares(find, {**where, "actor_group": group}),
                mark(find("received_share", {**where, "recipient_group": group})),
                figure(
                    find("expected_share", {**where, "recipient_group": group}).value, "percent"
                ),
            )
            for group in groups
        ),
        folded=folded,
    )


def _drivers(result: Result, kind: Kind) -> Table:
    return Table(
        title=f"{wording.title(kind.slice)}: the agents who add most to the excess",
        caption="Over all agents, the last column adds up to the excess. Somebody leads any such "
        "list, even by chance, so it shows where to look and accuses nobody.",
        columns=("Agent", "Events", "To own group", "Chance", "Adds"),
        rows=tuple(
            (
                f"{driver.agent}\n{driver.group}",
                driver.events,
                figure(driver.share, "percent"),
                figure(driver.chance, "percent"),
                f"{driver.contribution * 100:+.2f} pts".replace("-", "−"),
            )
            for driver in result.drivers[kind]
        ),
        folded=kind != result.shown[0],
    )


def _periods(result: Result, kind: Kind) -> Table:
    slices = [(p, {**kind.slice, "period": str(p.number)}) for p in result.periods[kind]]
    return Table(
        title=f"{wording.title(kind.slice)}, by period",
        caption="The log is cut into periods with about as many events in each.",
        columns=("Period", *SHARES, "Assortativity"),
        rows=tuple(
            (
                f"Period {period.number}\n{period.span}",
                *shares(result.find, where),
                mark(result.find("assortativity", where)),
            )
            for period, where in slices
        ),
        folded=True,
    )
