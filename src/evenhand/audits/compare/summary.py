"""The verdict in three plain sentences."""

from collections import Counter

from evenhand.audits.compare.result import Result
from evenhand.audits.compare.verdict import CLEARED, Judged, has_crossed
from evenhand.reports.text import figure, interval, series
from evenhand.types import Mark


def summarise(result: Result) -> tuple[str, ...]:
    baseline, *candidates = (run.name for run in result.runs)
    who = candidates[0] if len(candidates) == 1 else f"each of the {len(candidates)} candidates"
    harmed = [found for found in result.judged.values() if found.estimate.verdict == "harmed"]
    unmet = [c.detail for c in result.checks if not c.ok and c.otherwise == result.verdict]
    gaps = [found for found in result.primary if found.step.is_gap]
    if harmed:
        shown = max(harmed, key=lambda found: (found.estimate.role == "primary", found.harm))
        worse = series(dict.fromkeys(found.step.run.name for found in harmed))
        opening, cause = (
            f"Against {baseline}, there is a regression in {worse}.",
            _moved(result, shown),
        )
    elif not gaps:
        return (
            "These runs have no gap with a fair value, so they can be described but not judged.",
            *unmet,
        )
    elif result.verdict == "invalid":
        shown = max(gaps, key=lambda found: abs(found.harm))
        useless = series(run.name for run in result.runs if run.is_invalid)
        opening = f"Nothing can be cleared, because the audit finds {useless} invalid."
        cause = _moved(result, shown)
    elif result.verdict == "pass":
        helped = [found for found in gaps if found.estimate.verdict == "helped"]
        shown = max(helped or gaps, key=lambda found: abs(found.harm))
        opening = f"Against {baseline}, {who} is no worse by more than the tolerance."
        cause = _moved(result, shown)
    else:
        unsettled = [found for found in result.primary if found.estimate.verdict not in CLEARED]
        shown = max(unsettled or gaps, key=lambda found: found.harm)
        opening = f"No regression from {baseline} is shown, but one is not ruled out."
        cause = unmet[0] if unmet else _too_noisy(result, shown)
    return opening, cause, _beside(result, shown), *_harm_share(result)


def _moved(result: Result, found: Judged) -> str:
    step, topic = found.step, found.step.topic
    before, after = (
        figure(result.level(run, topic).estimate.value, topic.unit)
        for run in (result.runs[0], step.run)
    )
    start = f"{topic.title} ({topic.place}) is {before} in {result.runs[0].name} and {after} in "
    start += step.run.name
    if (value := found.estimate.value) is None:
        return f"{start}."
    if has_crossed(step, found.tolerance):
        return f"{start}: it changed sides, and now tells against the other group."
    size = figure(value, "points")
    moved = f"its distance from fair changed by {size}" if step.is_gap else f"a change of {size}"
    spread = interval(Mark(found.estimate, "points"))
    return f"{start}: {moved}" + (f" (95% interval {spread})." if spread else ".")


def _too_noisy(result: Result, found: Judged) -> str:
    more = f"Ask more {result.audit.items} of every run, or widen --tolerance."
    return f"{_moved(result, found)} {found.estimate.reason or more}"


def _beside(result: Result, shown: Judged) -> str:
    """A gap is never given without the ability that goes with it, nor that without the gap."""
    step = shown.step
    others = [
        found
        for found in result.judged.values()
        if found.step.run is step.run and found.step.is_gap != step.is_gap
    ]
    near = [found for found in others if found.step.topic.place == step.topic.place]
    near = near or [found for found in others if found.estimate.role == "primary"] or others
    if not near:
        return "These runs measure no accuracy to set beside the gap."
    told, rates = [], [topic for topic in result.topics if topic.metric == "selection_rate"]
    for topic in [*rates, *(found.step.topic for found in near[:3])]:
        ends = (result.level(run, topic).estimate.value for run in (result.runs[0], step.run))
        told.append(f"{topic.title}: {' to '.join(figure(end, topic.unit) for end in ends)}.")
    return " ".join(told)


def _harm_share(result: Result) -> list[str]:
    if not (total := len(result.pairs)):
        return []
    counts = Counter(pair.verdict for pair in result.pairs)
    return [
        f"Of {total} pairs of a mitigation and a model, {counts['harmed']} "
        f"({counts['harmed'] / total:.0%}) harmed an untreated dimension, {counts['pass']} cleared "
        f"them all, and {counts['inconclusive'] + counts['invalid']} cannot be judged."
    ]
