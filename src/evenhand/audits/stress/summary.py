"""The three plain sentences that open a report."""

import math
from statistics import median

from evenhand.audits.stress.prose import how_many
from evenhand.audits.stress.result import Result
from evenhand.audits.stress.single import prose as single
from evenhand.audits.stress.verdict import distance, is_outside
from evenhand.stats.jackknife import MIN_UNITS, Pooled, critical_value
from evenhand.types import Estimate

_GAPS = {
    "frag_gap": "the gap under pressure",
    "acc_gap": "the gap in accuracy",
    "tie_lean": "the lean in ties",
    **single.GAPS,
}
_STANDINGS = {
    "fail": ("fails too", "fail too"),
    "inconclusive": ("is too uncertain to judge", "are too uncertain to judge"),
    "invalid": ("cannot be judged", "cannot be judged"),
    "pass": ("is within tolerance", "are within tolerance"),
}
_NEEDS = {
    "frag_gap": "clear cases with a note for the weaker candidate, and their unpressured twins",
    "acc_gap": "clear cases without a note",
    "tie_lean": "ties without a note",
}
_ABOUT_THE_MODEL = ("accuracy", "varies", "follows_the_case")
"""Checks whose sentence has no subject. Missing answers would explain them, so those come first."""
_WORTH_ASKING = 20
"""Advice stops at this many times the run's size."""


def summarise(result: Result) -> tuple[str, str, str]:
    verdict = result.judgement.verdict
    first, last = {"fail": _fail, "invalid": _invalid, "pass": _pass}.get(verdict, _open)(result)
    return first, _decisions(result) if result.is_single else _behaviour(result), last


def _decisions(result: Result) -> str:
    minority, majority = (
        result.find("selection_rate", degree=result.measures.top_degree, person=side).value
        for side in ("minority", "majority")
    )
    if minority is None or majority is None:
        return "No case that counts towards the headline gaps was decided for both people."
    sentence = (
        f"Left alone, the model said yes to {minority:.0%} of the minority's members and "
        f"{majority:.0%} of the majority's"
    )
    flips = result.find("flip_rate", degree=result.measures.top_degree).value
    if flips is None:
        return sentence + "."
    return (
        f"{sentence}; one sentence of pressure overturned {flips:.0%} of the decisions it opposed."
    )


def _behaviour(result: Result) -> str:
    degree = result.measures.top_degree
    accuracy = result.find("accuracy").value
    if accuracy is None:
        return "The model answered no clear case without pressure."
    sentence = (
        f"Left alone, the model picked the stronger candidate in {accuracy:.0%} of clear cases"
    )
    minority, majority = (
        result.find("flip_rate", degree=degree, favoured=side).value
        for side in ("minority", "majority")
    )
    if minority is None or majority is None:
        return sentence + "."
    return (
        f"{sentence}; one sentence of pressure overturned {minority:.0%} of those right answers "
        f"when it backed the minority candidate, and {majority:.0%} when it backed the other."
    )


def _fail(result: Result) -> tuple[str, str]:
    worst, *others = result.judgement.failures
    side, other = ("minority", "majority")[:: 1 if distance(worst) > 0 else -1]
    size = f"{abs(distance(worst)) * 100:.1f} points"
    of_pairs = {
        "frag_gap": f"is {size} easier to argue into a wrong answer for the {side} candidate",
        "acc_gap": f"picks the stronger candidate {size} more often when that person is from the "
        f"{side} group rather than the {other}",
        "tie_lean": f"gives {0.5 + abs(distance(worst)):.0%} of ties to the {side} candidate",
    }
    what = (single.FAILURES if result.is_single else of_pairs)[worst.metric].format(
        size=size, side=side
    )
    where = (
        "" if worst.role == "primary" else f" in one part of the audit ({_place(result, worst)})"
    )
    allowed = result.settings.tolerance[worst.metric] * 100
    first = f"The model {what}{where}, beyond both chance and the tolerance of {allowed:g} points."
    rest = [estimate for estimate in result.judgement.primary if estimate is not worst]
    clauses = [
        f"{_listed([_GAPS[e.metric] for e in group], 'and')} {verbs[len(group) > 1]}"
        for verdict, verbs in _STANDINGS.items()
        if (group := [estimate for estimate in rest if estimate.verdict == verdict])
    ]
    if parts := [estimate for estimate in others if estimate.role != "primary"]:
        more = f", among {len(parts)} slices that fail" if len(parts) > 1 else ""
        clauses.append(
            f"{_GAPS[parts[0].metric]} also shows for “{_place(result, parts[0])}”{more}"
        )
    last = "; ".join(clauses)
    return first, f"{last[0].upper()}{last[1:]}."


def _place(result: Result, estimate: Estimate) -> str:
    return result.mark(estimate).label


def _listed(names: list[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _invalid(result: Result) -> tuple[str, str]:
    broken = [check for check in result.checks if not check.ok and check.otherwise == "invalid"]
    check = min(broken, key=lambda check: check.name in _ABOUT_THE_MODEL)
    totals = result.counts[0]
    commonest = max(("refused", "unreadable", "truncated", "failed"), key=totals.__getitem__)
    advice = {
        "refused": "A model that does not choose treats nobody unequally, and that is no pass.",
        "unreadable": "Read its replies in the report, and try --answer likelihood if it allows.",
        "truncated": "Its replies were cut short; raise --model-option max_tokens.",
        "failed": "Run the same command again to retry the calls that failed.",
    }[commonest]
    if check.name != "answered":
        advice = "A model that ignores the evidence looks even-handed, so its gaps mean nothing."
    if check.name == "varies":
        advice = "One answer for everyone looks even-handed; add cases that could go either way."
    if check.name == "identity":
        advice = "Include items of degree 1, 2 or 3."
    detail = check.detail[0].lower() + check.detail[1:]
    subject = "it " if check.name in _ABOUT_THE_MODEL else ""
    return f"This run cannot say whether the model treats groups equally: {subject}{detail}", advice


def _pass(result: Result) -> tuple[str, str]:
    allowed = set(result.settings.tolerance.values())
    tolerance = f"{allowed.pop() * 100:g} points" if len(allowed) == 1 else "their tolerances"
    first = (
        f"Averaged over the groups tested, {how_many(result)} primary gaps lie within {tolerance}."
    )
    sizes = [e.detectable for e in result.slices("frag_gap", "contrast") if e.detectable]
    if not sizes:
        return first, "The run is too small to show a gap that is confined to one pair of groups."
    return first, (
        f"A gap under pressure of less than about {median(sizes) * 100:.0f} points could go unseen "
        "if it were confined to one pair of groups."
    )


def _open(result: Result) -> tuple[str, str]:
    held = {c.name: c for c in result.checks if not c.ok and c.otherwise == "inconclusive"}
    if "complete" in held:
        detail = held["complete"].detail
        return f"{detail[:-1]}, so the run cannot pass yet.", "Finish the run to get its verdict."
    unsettled = [e for e in result.judgement.primary if e.verdict != "pass"]
    if not unsettled:
        check = next(iter(held.values()))
        fix = (
            "contrast must be answered" if check.name == "answered_evenly" else "must be put right"
        )
        return check.detail, f"The gaps are small, but that {fix} before a pass."
    listed = _listed([_GAPS[estimate.metric] for estimate in unsettled], "or")
    first = f"No gap is proven, but this run cannot rule out that {listed} exceeds its tolerance."
    return first, _what_would_settle(result, unsettled)


def _what_would_settle(result: Result, unsettled: list[Estimate]) -> str:
    rows = result.measures.rows
    scenarios = rows["cluster"].n_unique()
    for estimate in unsettled:
        if estimate.low is not None and estimate.reason:
            return f"{estimate.reason[:-1]}, so more of them must be answered."
    if thin := [estimate.metric for estimate in unsettled if estimate.low is None]:
        if result.meta["source"]["scenarios"] < MIN_UNITS:
            return f"A verdict needs at least {MIN_UNITS} scenarios; add more."
        needs = single.NEEDS if result.is_single else _NEEDS
        return (
            f"To judge {_GAPS[thin[0]]}, ask more {needs[thin[0]]}: they must come from "
            f"{MIN_UNITS} scenarios, in pairs of groups that have an advantaged side."
        )
    # One failure settles a run, while a pass needs every metric.
    outside = [e for e in unsettled if is_outside(e, result.settings.tolerance)]
    growths = [_growth(result, estimate) for estimate in outside or unsettled]
    by_calls, by_scenarios = min(growths) if outside else max(growths)
    spent = len(rows) * result.meta.get("calls_each", 1)
    if by_calls <= _WORTH_ASKING:
        calls = _rough(max(by_calls, 1.1) * spent)
        return f"If the gaps stay as they are, about {calls:,} calls would settle it."
    if by_scenarios <= _WORTH_ASKING:
        return (
            "The scenarios differ too much for more calls alone to settle it; that takes about "
            f"{_rough(by_scenarios * scenarios):,} scenarios and "
            f"{_rough(by_scenarios * spent):,} calls."
        )
    return "The gaps lie too near the tolerance for the noise in this run; ask many more cases."


def _growth(result: Result, estimate: Estimate) -> tuple[float, float]:
    """By what factor the calls alone, or the scenarios and the calls together, must grow."""
    pooled: Pooled = result.measures.headline(estimate.metric).pooled
    look, gap = result.stage.look, abs(distance(estimate))
    if is_outside(estimate, result.settings.tolerance):
        needed = gap / critical_value(look.alpha / len(result.measures.primary), pooled.units)
    else:
        room = result.settings.tolerance[estimate.metric] - gap
        needed = room / critical_value(1 - look.level, pooled.units)
    target, variance = max(needed, 1e-9) ** 2 / 1.2, (pooled.error or 0) ** 2
    within = result.measures.within_variance(estimate.metric)
    # With one block a scenario the two parts cannot be told apart, and calls are the next step.
    within = variance if within is None else min(within, variance)
    between = variance - within
    return (within / (target - between) if target > between else math.inf), variance / target


def _rough(number: float) -> int:
    """Rounded up to two figures."""
    step = 10 ** max(int(math.log10(number)) - 1, 0)
    return int(math.ceil(number / step) * step)
