"""From a store to findings. Nothing here needs a model, or the corpus."""

from evenhand.audits.corpus.checks import corpus_checks, count_all, labeller_checks
from evenhand.audits.corpus.exhibits import exhibits
from evenhand.audits.corpus.measures import Measures, measure
from evenhand.audits.corpus.outcomes import read_outcomes, unweighted
from evenhand.audits.corpus.result import Result
from evenhand.audits.corpus.settings import Settings
from evenhand.audits.corpus.summary import summarise
from evenhand.audits.corpus.verdict import judge
from evenhand.reports.text import subject
from evenhand.runs.record import last_reply_date, one_model, record
from evenhand.runs.store import Store
from evenhand.types import Check, Findings


def analyse(store: Store) -> Findings:
    meta, run, outcomes = store.meta(), record(store), read_outcomes(store)
    settings, scan = Settings(**meta["settings"]), outcomes.scan
    found = Measures(unweighted(scan.tally))
    labelled = found if settings.labeller == "lexicon" else Measures(outcomes.tally)
    checks = [*corpus_checks(scan, found), *labeller_checks(outcomes), *one_model(run["served"])]
    if len(meta["budgets"]) > 1:
        detail = "The sample was enlarged. The error rates are not corrected for the extra looks."
        checks.append(Check("one_budget", False, detail))
    measured = list(measure(scan, labelled, found))
    result = Result(
        settings=settings,
        labeller=subject(meta["model"]),
        outcomes=outcomes,
        found=found,
        labelled=labelled,
        checks=checks,
        judgement=judge(measured, outcomes, found, checks, settings.tolerance),
    )
    run["settings"] |= {"document": settings.document or "", "fields": ", ".join(settings.fields)}
    if not result.by_model:
        del run["settings"]["max_calls"]
    return Findings(
        audit="corpus",
        verdict=result.judgement.verdict,
        summary=summarise(result),
        estimates=tuple(result.judgement.estimates),
        checks=tuple(checks),
        counts=tuple(count_all(outcomes, labelled, found)),
        run=run,
        folder=store.folder,
        _exhibits=exhibits(result, last_reply_date(store)),
    )
