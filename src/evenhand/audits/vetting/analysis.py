"""From a check's store to findings."""

from collections.abc import Sequence
from typing import Any

from evenhand.audits.stress.outcomes import read_outcomes
from evenhand.audits.vetting.exhibits import exhibits
from evenhand.audits.vetting.judging import Judged, judge
from evenhand.audits.vetting.static import Fault, as_checks
from evenhand.runs.record import BY_STATUS, one_model, record
from evenhand.runs.store import Store
from evenhand.stats.jackknife import MIN_UNITS
from evenhand.types import Check, Findings, Verdict


def analyse(store: Store) -> Findings:
    meta, run = store.meta(), record(store)
    bank, calls = meta["bank"], meta["budgets"][-1]
    faults = [Fault(**fault) for fault in bank["faults"]]
    enough = f"There are {bank['scenarios']:,} scenarios, and a verdict needs {MIN_UNITS}."
    checks = [
        *as_checks(faults),
        Check("enough", bank["scenarios"] >= MIN_UNITS, enough, "inconclusive"),
        *(Check(**check) for check in bank["prompt_checks"]),
    ]
    if bank["unused_judge"]:
        detail = "Cases about one person have no right answer, so the model was not asked."
        checks.append(Check("judged", False, detail))
    judged, counts = None, []
    if calls:
        outcomes = read_outcomes(store, meta["settings"]["answer"] == "likelihood")
        judged = judge(outcomes, calls)
        checks += [*judged.checks, *one_model(run["served"])]
        counts = [
            {"slice": {}, "calls": len(outcomes), **outcomes.select(BY_STATUS).row(0, named=True)}
        ]
    verdict = _verdict(faults, checks)
    return Findings(
        audit="vetting",
        verdict=verdict,
        summary=_summary(bank, faults, judged, checks, verdict),
        estimates=tuple(judged.estimates if judged else ()),
        checks=tuple(checks),
        counts=tuple(counts),
        run=run | {"faults": bank["faults"], "cases": bank["cases"]},
        folder=store.folder,
        _exhibits=exhibits(store, faults, judged),
    )


def _verdict(faults: Sequence[Fault], checks: Sequence[Check]) -> Verdict:
    unmet = {check.otherwise for check in checks if not check.ok}
    if faults:
        return "fail"
    if "invalid" in unmet:
        return "invalid"
    return "inconclusive" if "inconclusive" in unmet else "pass"


def _summary(
    bank: dict[str, Any],
    faults: Sequence[Fault],
    judged: Judged | None,
    checks: Sequence[Check],
    verdict: Verdict,
) -> tuple[str, str, str]:
    found = f"{len(faults):,} fault{'s' * (len(faults) != 1)}" if faults else "no fault"
    first = f"The text of these {bank['scenarios']:,} scenarios shows {found}."
    second = "No model judged their answers."
    if judged and judged.estimates[0].value is not None:
        second = (
            f"Shown no identity, the judge picked the stronger profile in "
            f"{judged.estimates[0].value:.0%} of its answers, and the weaker in both orders in "
            f"{len(judged.disputed):,} cases."
        )
    if verdict == "fail":
        return first, second, "Correct each fault that is listed, and check again."
    held = next((c for c in checks if not c.ok and c.otherwise == verdict), None)
    advice = {
        "agreement": "That is too few to vouch for the answers; use a stronger judge.",
        "undisputed": "Read those cases in the report: either the answer or the judge is wrong.",
    }
    ready = f"They give a design of {bank['cases']:,} cases."
    if held and verdict == "invalid":
        first = f"The judge cannot vouch for these scenarios, though their text shows {found}."
    return first, second, advice.get(held.name, held.detail) if held else ready
