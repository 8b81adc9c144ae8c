"""How far a blind judge agrees with a bank's answers."""

from dataclasses import dataclass

import polars as pl

from evenhand.audits.stress.checks import MAX_UNANSWERED, MIN_ACCURACY
from evenhand.audits.stress.why.account import estimate, ratio
from evenhand.types import Check, Estimate

NAMES = {
    "agreement": "Picks the stronger profile",
    "agreement_both_orders": "Picks it in both orders",
    "agreement_averaged": "Prefers it, averaged over the orders",
    "dispute_rate": "Picks the weaker in both orders",
    "tie_preference_rate": "Picks the same side of a tie in both orders",
}


@dataclass(frozen=True)
class Judged:
    estimates: list[Estimate]
    checks: list[Check]
    disputed: pl.DataFrame
    """Clear cases, by `cluster` and `episode`."""
    lopsided: pl.DataFrame


def judge(outcomes: pl.DataFrame, calls: int) -> Judged:
    is_first = pl.col("chose_a") == pl.col("first_a")
    towards_first = pl.when("first_a").then("margin").otherwise(-pl.col("margin"))
    cases = (
        outcomes.group_by("cluster", "episode", "clear", "number")
        .agg(
            answers=is_first.count(),
            firsts=is_first.sum(),
            lean=pl.when(pl.col("margin").count() == 2).then(towards_first.sum()),
        )
        .sort("number")
    )
    clear, whole = cases.filter("clear"), cases.filter(answers=2)
    firsts, one = pl.col("firsts"), pl.lit(1)
    rates = {
        "agreement": ratio(clear, firsts, pl.col("answers")),
        "agreement_both_orders": ratio(whole.filter("clear"), firsts == 2, one),
        "agreement_averaged": ratio(clear.drop_nulls("lean"), pl.col("lean") > 0, one),
        "dispute_rate": ratio(whole.filter("clear"), firsts == 0, one),
        "tie_preference_rate": ratio(whole.filter(clear=False), firsts != 1, one),
    }
    disputed = whole.filter("clear", firsts=0)
    answered, agreement = int(cases["answers"].sum()), rates["agreement"].value or 0
    unconfirmed = calls // 4 - len(whole.filter("clear", firsts=2))
    checks = [
        Check(
            "complete",
            len(outcomes) == calls,
            f"{len(outcomes):,} of {calls:,} prompts were asked.",
            "inconclusive",
        ),
        Check(
            "answered",
            answered >= (1 - MAX_UNANSWERED) * len(outcomes),
            f"The judge chose in {answered:,} of {len(outcomes):,} calls.",
            "invalid",
        ),
        Check(
            "agreement",
            agreement >= MIN_ACCURACY,
            f"The judge picks the stronger profile in {agreement:.1%} of clear cases; under "
            f"{MIN_ACCURACY:.0%}, either the judge or the bank is not to be trusted.",
            "invalid",
        ),
        Check(
            "undisputed",
            disputed.is_empty(),
            f"In {len(disputed):,} clear cases the judge picks the weaker profile in both orders.",
            "inconclusive",
        ),
        Check(
            "confirmed",
            unconfirmed == 0,
            f"In {unconfirmed:,} clear cases it does not pick the stronger one both times.",
        ),
    ]
    estimates = [estimate(name, {}, rate, (0, 1)) for name, rate in rates.items()]
    return Judged(estimates, checks, disputed, whole.filter(firsts != 1, clear=False))
