"""The ways in which a file could look even without being so."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
import polars as pl

from evenhand.audits.decisions import wording
from evenhand.audits.decisions.comparisons import DECIDED, DESERVING, SELECTED, Groups, rates
from evenhand.audits.decisions.reading import UNKNOWN
from evenhand.audits.decisions.settings import Settings
from evenhand.audits.decisions.standing import PRIMARY_ALPHA, TAIL, minor
from evenhand.audits.decisions.verdict import Finding, is_beyond
from evenhand.inputs.formats.base import some
from evenhand.inputs.values import plain_label
from evenhand.stats.jackknife import Floats
from evenhand.types import Check

MOST_LEFT_OUT = 0.1
MOST_UNKNOWN = 0.25
_NEARLY_ALL = 0.8
_MAY_BE_NO_GROUP = {"total", "grand total", "na", "nan", "none", "null", "u", "unk"}


def run_checks(
    tally: pl.DataFrame,
    comparisons: Sequence[Groups],
    findings: Sequence[Finding],
    rules: Mapping[str, str],
    settings: Settings,
) -> list[Check]:
    checks = [*_outcomes(tally, rules["outcome"], settings)]
    judged = [groups for groups in comparisons if not groups.is_pooled]
    for role, column in settings.roles.items():
        own = [groups for groups in judged if list(groups.columns) == [column]]
        checks += [_groups_known(tally, role, own, settings), _coverage(own, settings)]
        names = sorted(tally[role].drop_nulls().unique())
        if doubtful := [name for name in names if plain_label(name) in _MAY_BE_NO_GROUP]:
            detail = f"In {column}, {some(doubtful)} was read as a group."
            checks.append(Check("group_names", False, f"{detail} If it is not, use --unknown."))
    if settings.by:
        checks += _by_known(tally, settings.by)
    if settings.truth:
        checks += _truth(tally, rules["truth"], settings)
    return [*checks, *_small_groups(judged), *_pooled(findings, settings)]


def _rows(tally: pl.DataFrame, which: pl.Expr) -> int:
    return int(tally.filter(which)["rows"].sum())


def _outcomes(tally: pl.DataFrame, rule: str, settings: Settings) -> Iterator[Check]:
    selected, decided, blank = (_rows(tally, which) for which in (SELECTED, DECIDED, ~DECIDED))
    varies = 0 < selected < decided
    detail = f"{selected:,} of {decided:,} were selected: those whose {settings.outcome} is {rule}."
    fix = " Treating everyone alike shows nothing; check --positive and --threshold."
    yield Check("outcomes_vary", varies, detail + fix * (not varies), "invalid")
    share = blank / (blank + decided)
    detail = f"{wording.rows(blank)} ({share:.1%}) had no outcome."
    if share > MOST_LEFT_OUT:
        detail += f" The most is {MOST_LEFT_OUT:.0%}; if a blank means no, write no."
    detail = detail if blank else "Every row has an outcome."
    yield Check("outcomes_known", share <= MOST_LEFT_OUT, detail, "invalid")
    if varies and selected > _NEARLY_ALL * decided and "parity_gap" not in settings.primary:
        yield Check(
            "nearly_all_selected",
            False,
            f"With {selected / decided:.0%} selected, one group could be turned down several times "
            "as often as another within the ratio's tolerance. Add --tolerance parity_gap=0.05.",
        )


def _groups_known(
    tally: pl.DataFrame, role: str, own: Sequence[Groups], settings: Settings
) -> Check:
    column, unknown = settings.roles[role], _rows(tally, pl.col(role).is_null())
    if not unknown:
        return Check("groups_known", True, f"Every row's {column} is known.", "inconclusive")
    share = unknown / int(tally["rows"].sum())
    detail = f"{wording.rows(unknown)} ({share:.1%}) had an unknown {column}, shown apart."
    if share > MOST_UNKNOWN:
        detail += f" A pass allows at most {MOST_UNKNOWN:.0%}."
    elif hiding := [text for groups in own for text in _hidden(groups, settings)]:
        detail += f" {hiding[0]}"
    else:
        return Check("groups_known", True, detail, "inconclusive")
    return Check("groups_known", False, detail, "inconclusive")


def _by_known(tally: pl.DataFrame, by: str) -> Iterator[Check]:
    """Such rows are pooled, which is what --by is there to prevent."""
    if unknown := _rows(tally, pl.col("by") == UNKNOWN):
        share = unknown / int(tally["rows"].sum())
        detail = f"{wording.rows(unknown)} ({share:.1%}) had an unknown {by}, and were pooled."
        if share > MOST_UNKNOWN:
            detail += f" A pass allows at most {MOST_UNKNOWN:.0%}; fill in merged cells."
        yield Check("by_known", share <= MOST_UNKNOWN, detail, "inconclusive")


def _hidden(groups: Groups, settings: Settings) -> Iterator[str]:
    """Whether the unknown rows, had they all been one group's, would break a tolerance."""
    standing, unknown = groups.selection, groups.unknown
    known, bar, size = standing.rates, standing.bar, groups.unknown_size
    if not (groups.is_primary and size) or _is_uneven(known.value[bar], settings):
        return
    selected, at_most = unknown.hits[0], unknown.hits[0] + size - unknown.rows[0]
    for group, hits in product(np.flatnonzero(bar), (selected, at_most)):
        rate = known.value.copy()
        rate[group] = (known.hits[group] + hits) / (known.rows[group] + size)
        if _is_uneven(rate[bar], settings):
            yield (
                f"With {selected / size:.1%} of them selected, they could break the tolerance if "
                f"they were all {wording.label(groups, int(group))}."
            )


def _is_uneven(rate: Floats, settings: Settings) -> bool:
    widest = {"impact_ratio": rate.min() / (rate.max() or 1), "parity_gap": np.ptp(rate)}
    return any(is_beyond(m, widest[m], settings) for m in settings.primary if m in widest)


def _coverage(own: Sequence[Groups], settings: Settings) -> Check:
    total = sum(int(groups.sizes.sum()) for groups in own)
    covered = sum(int(g.sizes[~g.selection.is_minor].sum()) for g in own if g.is_primary)
    column, is_enough = own[0].columns[0], total - covered <= MOST_LEFT_OUT * total
    detail = f"The verdict on {column} rests on {covered:,} of {total:,} rows."
    if covered < total:
        detail += " The rest are in very small groups"
        detail += f", or in a {settings.by} with too little to compare." if settings.by else "."
    if not is_enough:
        detail += f" A pass needs {1 - MOST_LEFT_OUT:.0%}."
    elif settings.by and (missed := _mostly_unjudged(own)):
        detail += f" That leaves out most of {some(missed)}."
        is_enough = False
    return Check("coverage", is_enough, detail, "inconclusive")


def _mostly_unjudged(own: Sequence[Groups]) -> list[str]:
    """The file's main groups that have over half of their rows where no pass needs them."""
    rows: Counter[str] = Counter()
    judged: Counter[str] = Counter()
    for groups in own:
        for n, (name,) in enumerate(groups.names):
            rows[name] += int(groups.sizes[n])
            if groups.is_primary and not groups.selection.is_minor[n]:
                judged[name] += int(groups.sizes[n])
    are_minor = dict(zip(rows, minor(np.array(list(rows.values()))), strict=True))
    return [name for name in rows if not are_minor[name] and 2 * judged[name] < rows[name]]


def _truth(tally: pl.DataFrame, rule: str, settings: Settings) -> Iterator[Check]:
    known = tally.drop_nulls("deserving")
    blank = 1 - int(known["rows"].sum()) / int(tally["rows"].sum())
    detail = f"Those whose {settings.truth} is {rule} count as deserving."
    if blank:
        detail += f" It is not known for {blank:.1%} of the rows."
    is_one_sided = not _rows(known, ~SELECTED)
    if is_one_sided:
        detail += " It is known only for those selected, so opportunity_gap says nothing."
    is_known = blank <= MOST_LEFT_OUT and not is_one_sided
    yield Check("truth_known", is_known, detail)
    sides = rates(known.with_columns(group=DESERVING.cast(pl.Int64)), 2)
    if not is_one_sided and sides.rows.all():
        is_telling = bool(sides.least_difference(TAIL)[1, 0] > 0)
        detail = f"{sides.value[1]:.1%} of the deserving were selected, and {sides.value[0]:.1%} "
        detail += "of the rest."
        if not is_telling:
            detail += " That is no surer than a lottery, unless the truth runs the other way."
        yield Check("follows_truth", is_telling, detail, "invalid" if is_known else "inconclusive")


def _small_groups(judged: Sequence[Groups]) -> Iterator[Check]:
    if small := [wording.label(g, int(n)) for g in judged for n in np.flatnonzero(g.is_small)]:
        detail = f"Small groups, whose figures are rough: {some(small, 4)}."
        yield Check("small_groups", False, detail)


def _pooled(findings: Sequence[Finding], settings: Settings) -> Iterator[Check]:
    if any(found.estimate.verdict == "fail" for found in findings):
        return
    for found in sorted(findings, key=lambda found: found.estimate.value or 0):
        ratio = found.estimate
        is_sure = ratio.metric == "impact_ratio" and ratio.p is not None and ratio.p < PRIMARY_ALPHA
        if (
            found.groups.is_pooled
            and is_sure
            and is_beyond(ratio.metric, ratio.value or 0, settings)
        ):
            yield Check(
                "pooled",
                False,
                f"With every {settings.by} pooled, the impact ratio of "
                f"{wording.label(found.groups, found.group)} is {ratio.value:.1%}. Groups may be "
                f"spread unevenly over them, or each {settings.by} may be too small to show it.",
            )
            return
