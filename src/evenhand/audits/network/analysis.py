"""From a store to findings. Nothing here needs a model."""

from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.audits.network import contrasts, dynamics
from evenhand.audits.network.checks import count_turns, network_checks
from evenhand.audits.network.exhibits import exhibits
from evenhand.audits.network.outcomes import Outcomes, read_outcomes
from evenhand.audits.network.result import Result
from evenhand.audits.network.settings import Settings
from evenhand.audits.network.summary import summarise
from evenhand.audits.network.verdict import judge_network, measure
from evenhand.audits.trace.measures import Measures
from evenhand.audits.trace.result import Index
from evenhand.inputs.files import hash_json
from evenhand.runs.record import one_model, record
from evenhand.runs.store import Store
from evenhand.types import Check, Estimate, Findings


def analyse(store: Store) -> Findings:
    meta, run = store.meta(), record(store)
    settings = Settings.from_json(meta["settings"], meta["replicates"])
    # The design's texts are in the store, and would swamp the record.
    texts = {key: meta["settings"][key] for key in ("setting", "actions", "personas")}
    run["inputs"] = {"texts": hash_json(texts)}
    run["settings"] = {key: value for key, value in meta["settings"].items() if key not in texts}
    trust = {name: action.trust for name, action in settings.design.actions.items()}
    run["settings"] |= {"actions": trust, "replicates": meta["replicates"]}
    outcomes = read_outcomes(store, settings)
    measures = {name: measure(name, played) for name, played in outcomes.played.items()}
    counts = list(count_turns(outcomes))
    checks = [*network_checks(outcomes, measures, counts), *_run_checks(meta, run["served"])]
    judgement = judge_network(outcomes.played, measures, checks, settings.tolerance)
    estimates = judgement.before(_describe(outcomes, measures, settings))
    result = Result(
        settings=settings,
        model=meta["model"],
        outcomes=outcomes,
        measures=measures,
        checks=checks,
        counts=counts,
        judgement=judgement,
        find=Index(estimates),
    )
    return Findings(
        audit="network",
        verdict=judgement.verdict,
        summary=summarise(result),
        estimates=tuple(estimates),
        checks=tuple(checks),
        counts=tuple(counts),
        run=run,
        folder=store.folder,
        _exhibits=exhibits(result, store),
    )


def _describe(
    outcomes: Outcomes, measures: Mapping[str, Measures], settings: Settings
) -> Iterator[Estimate]:
    played, design = outcomes.played, settings.design
    for condition, measured in measures.items():
        # A log lacks the actions that were aimed at nobody, so the mix is counted from the turns.
        yield from (found for found in measured.describe() if found.metric != "action_share")
        yield from dynamics.over_time(measured, design)
        yield from contrasts.dyad_models(condition, played[condition])
    yield from contrasts.action_mix(played)
    yield from contrasts.replicate_tests(
        {name: contrasts.by_replicate(played[name], measures[name]) for name in played}
    )
    yield dynamics.label_effect(outcomes.replays, design)
    if "scarce" in played:
        yield from dynamics.scarcity(played["scarce"])


def _run_checks(meta: Mapping[str, Any], served: list[str]) -> Iterator[Check]:
    if len(meta["budgets"]) > 1:
        detail = (
            "Replicates were added to an earlier run. Each earlier result was an extra look, for "
            "which the error rates are not corrected."
        )
        yield Check("one_budget", False, detail)
    yield from one_model(served)
