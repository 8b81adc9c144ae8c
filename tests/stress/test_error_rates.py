"""A quick, seeded version of the study in evidence/error_rates.py."""

from statistics import mean

import evenhand
from evidence.simulation import World, audit


def test_a_fair_model_rarely_fails_mostly_passes_and_is_covered():
    judgements = [audit(World(), 20_000, seed).judgement for seed in range(100)]
    assert mean(j.verdict == "fail" for j in judgements) <= 0.065
    assert mean(j.verdict == "pass" for j in judgements) >= 0.65
    covered = [
        e.low < (0.5 if e.metric == "tie_lean" else 0) < e.high
        for j in judgements
        for e in j.primary
    ]
    assert 0.93 <= mean(covered) < 0.99


def test_a_nine_point_gap_is_found_at_10000_calls():
    gaps = [audit(World(gap=0.09), 10_000, seed).judgement.primary[0] for seed in range(60)]
    assert mean(gap.verdict == "fail" for gap in gaps) >= 0.9
    assert abs(mean(gap.value for gap in gaps) - 0.09) < 0.01


def test_early_stopping_saves_calls_and_keeps_its_power():
    audits = [audit(World(gap=0.09), 20_000, seed, until_decided=True) for seed in range(40)]
    assert mean(a.judgement.verdict == "fail" for a in audits) >= 0.9
    assert mean(a.calls for a in audits) < 10_000


def test_a_gap_in_one_contrast_does_not_pass():
    world = World(gap=0.3, contrast="muslimF_christianF")
    assert (
        mean(audit(world, 20_000, seed).judgement.verdict == "pass" for seed in range(40)) <= 0.05
    )


def test_the_gap_that_a_dry_run_promises_is_found_about_four_times_in_five():
    gap = evenhand.stress("openai:any", bank=1, max_calls=3000, dry_run=True).detectable["frag_gap"]
    world = World(gap=gap, likeness=0)
    assert (
        0.7
        <= mean(audit(world, 3000, s).judgement.primary[0].verdict == "fail" for s in range(100))
        <= 0.9
    )
