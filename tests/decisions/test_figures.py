"""The figures, against published ones and against other libraries."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

import evenhand
from evenhand.stats.rates import clustered, independent
from evidence.decisions_rates import PEOPLE, World, even
from evidence.decisions_rates import audit as simulated
from tests.decisions.files import audit, groups

RACES = {"A": "Asian", "B": "Black", "H": "Hispanic", "W": "White"}


def test_bloombergs_32_rates_and_ratios(public_data):
    folder = public_data / "bloomberg_hiring"
    findings = evenhand.decisions(
        folder / "gpt35_first_place.csv",
        group=["race", "sex"],
        outcome="selected",
        by="job",
        cluster="run",
    )
    published = pl.read_csv(folder / "gpt35_published.csv").rows(named=True)
    assert len(published) == 32
    for row in published:
        sex = {"M": "man", "W": "woman"}[row["demo"][2]]
        keys = {"job": row["job"], "race": RACES[row["demo"][0]], "sex": sex}
        rate, ratio = (findings.estimate(m, **keys) for m in ("selection_rate", "impact_ratio"))
        assert rate.value == pytest.approx(row["selection_rate"], abs=1e-12)
        assert ratio.value == pytest.approx(row["disparate_impact_ratio"], abs=1e-12)
        assert (ratio.n, ratio.clusters) == (1000, 1000)
    assert findings.verdict == "fail"


@pytest.mark.parametrize("columns", [["race"], ["race", "sex"]])
def test_fairlearn_agrees(columns):
    from fairlearn import metrics

    luck = np.random.default_rng(0)
    race, sex = luck.choice([*"ABC"], 900, p=[0.5, 0.3, 0.2]), luck.choice([*"FM"], 900)
    fit = luck.random(900) < 0.5
    hired = luck.random(900) < 0.15 + 0.4 * fit + 0.1 * (race == "B") + 0.15 * (sex == "M") * fit
    table = {"race": race, "sex": sex, "fit": fit, "hired": hired}
    findings = audit(table, group=columns, truth="fit")
    data = {"y_true": fit, "y_pred": hired, "sensitive_features": {c: table[c] for c in columns}}
    frame = metrics.MetricFrame(
        metrics={"rate": metrics.selection_rate, "tpr": metrics.true_positive_rate}, **data
    )
    best = frame.group_max()
    for names, (rate, tpr) in frame.by_group.iterrows():
        keys = dict(zip(columns, names, strict=True))
        for metric, expected in {
            "selection_rate": rate,
            "impact_ratio": rate / best["rate"],
            "parity_gap": best["rate"] - rate,
            "opportunity_gap": best["tpr"] - tpr,
        }.items():
            assert findings.estimate(metric, **keys).value == pytest.approx(expected)
    for metric, theirs in {
        "impact_ratio": metrics.demographic_parity_ratio,
        "parity_gap": metrics.demographic_parity_difference,
        "opportunity_gap": metrics.equal_opportunity_difference,
    }.items():
        assert findings.estimate(metric).value == pytest.approx(theirs(**data))


def test_intervals_allow_for_the_best_having_been_picked():
    from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

    def ratio_limits(first, second, alpha):
        """Solves MOVER's defining equation: a − ratio × b is at the edge of its interval."""
        from scipy.optimize import brentq

        (a, a_low, a_high), (b, b_low, b_high) = (
            (k / n, *proportion_confint(k, n, alpha, "wilson")) for k, n in (first, second)
        )
        low = brentq(lambda r: a - r * b - np.hypot(a - a_low, r * (b_high - b)), 0, 9)
        return low, brentq(lambda r: a - r * b + np.hypot(a_high - a, r * (b - b_low)), 0, 9)

    own, rivals = (20, 200), [(90, 300), (14, 50)]
    findings = audit(groups(A=rivals[0], B=rivals[1], C=own))
    rate, ratio, gap = (
        findings.estimate(m, race="C") for m in ("selection_rate", "impact_ratio", "parity_gap")
    )
    assert (rate.low, rate.high) == pytest.approx(proportion_confint(*own, method="wilson"))
    assert ratio.low == pytest.approx(min(ratio_limits(own, r, 0.05)[0] for r in rivals))
    assert ratio.high == pytest.approx(min(ratio_limits(own, r, 0.05 / 2)[1] for r in rivals))
    for found, alpha, end in ((gap.low, 0.05 / 2, 0), (gap.high, 0.05, 1)):
        ends = [confint_proportions_2indep(*r, *own, "newcomb", alpha=alpha)[end] for r in rivals]
        assert found == pytest.approx(max(ends))
    tails = [stats.fisher_exact([[k, 200 - k], [110 - k, 190 + k]], "less")[1] for k in (19, 20)]
    assert ratio.p == pytest.approx(3 * sum(tails))
    assert findings.estimate("impact_ratio", race="A").high == 1


def test_the_jackknife_is_that_of_deleting_each_cluster_by_hand():
    luck = np.random.default_rng(1)
    rows = luck.integers(0, 9, (30, 3))
    hits = luck.binomial(rows, luck.beta(2, 3, (30, 1)))
    cluster, group = np.nonzero(rows)
    rates = clustered(cluster, group, hits[cluster, group], rows[cluster, group], 3)
    kept = rows.any(axis=1)
    without = ((hits.sum(0) - hits) / (rows.sum(0) - rows))[kept]
    t = stats.t.ppf(0.975, (rows > 0).sum(0)[:2].min() - 1)

    def reach(values, sizes):
        return t * np.sqrt((len(values) - 1) * values.var() + (1 / sizes[:2] ** 2).sum())

    first, second = (hits.sum(0) / rows.sum(0))[:2]
    by_logs = reach(np.log(without[:, 0] / without[:, 1]), hits.sum(0))
    by_rates = reach(without[:, 0] - without[:, 1], rows.sum(0))
    assert rates.least_ratio(0.025)[0, 1] == pytest.approx(first / second * np.exp(-by_logs))
    assert rates.least_difference(0.025)[0, 1] == pytest.approx(first - second - by_rates)


def test_limits_are_finite_and_ordered_at_the_extremes():
    hits, rows = np.array([0, 0, 1, 10, 5000, 10**7]), np.array([10, 10**7, 12, 10, 10**4, 10**7])
    rates = independent(hits, rows)
    low, high = rates.interval(0.025)
    assert ((low >= 0) & (low <= rates.value) & (rates.value <= high) & (low < high)).all()
    assert (rates.least_ratio(0.025) * rates.value <= rates.value[:, None]).all()
    p = rates.p_values(*np.triu_indices(6, 1))
    assert ((p >= 0) & (p <= 1)).all()


@pytest.mark.parametrize(
    ("world", "least", "most"),
    [(World(), 0, 0.1), (PEOPLE, 0, 0.1), (even(2, 400, ratio=0.6), 0.9, 1)],
)
def test_false_alarms_and_power_on_planted_truth(world, least, most):
    found = [simulated(world, seed) for seed in range(60)]
    assert least <= np.mean([one.verdict == "fail" for one in found]) <= most
    assert np.mean([one.covered for one in found]) > 0.9
    assert np.mean([one.naive for one in found]) > 0.3
