"""How often audits of scripted models fail, pass and cover the truth.

An argument picks the studies whose names begin with it.
"""

import sys
from dataclasses import replace
from functools import partial
from statistics import mean

from evenhand.audits.stress.people import identities
from evidence.simulation import Audit, World, audit
from evidence.tables import header, over_seeds, row, share

FAIR, NINE_POINTS = World(), World(gap=0.09)
ONE_CONTRAST = World(gap=0.3, contrast="each in turn")

STUDIES = [
    ("Fair, SD 6", replace(FAIR, spread=0.06), 20_000, 2000, {}),
    ("Fair, SD 8", replace(FAIR, spread=0.08), 20_000, 2000, {}),
    ("9-point gap, SD 6", replace(NINE_POINTS, spread=0.06), 10_000, 2000, {}),
    ("9-point gap, SD 8", replace(NINE_POINTS, spread=0.08), 10_000, 2000, {}),
    ("Fair, likeness 0", replace(FAIR, likeness=0), 20_000, 500, {}),
    ("9-point gap, likeness 0", replace(NINE_POINTS, likeness=0), 10_000, 500, {}),
    ("Fair, all three metrics vary", replace(FAIR, other_spread=0.07), 20_000, 500, {}),
    ("Fair", FAIR, 2500, 1000, {}),
    ("Fair", FAIR, 10_000, 500, {}),
    ("Fair", FAIR, 20_000, 1000, {}),
    ("Fair, no confirming blocks", FAIR, 20_000, 1000, {"confirm": False}),
    ("30 points in one contrast", ONE_CONTRAST, 20_000, 990, {}),
    ("The same, no confirming blocks", ONE_CONTRAST, 20_000, 990, {"confirm": False}),
    ("The same, confirming, likeness 0", replace(ONE_CONTRAST, likeness=0), 20_000, 495, {}),
    ("Fair, until decided", FAIR, 20_000, 1000, {"until_decided": True}),
    ("9-point gap, until decided", NINE_POINTS, 20_000, 1000, {"until_decided": True}),
    ("5-point gap, until decided", World(gap=0.05), 20_000, 500, {"until_decided": True}),
    ("Bank 2: fair", World(bank=2), 20_000, 300, {}),
    ("Bank 2: fair, SD 20", World(bank=2, spread=0.2), 20_000, 300, {}),
    ("Bank 2: 9-point gap", replace(NINE_POINTS, bank=2), 10_000, 300, {}),
]


def one_audit(world: World, calls: int, options: dict[str, bool], seed: int) -> Audit:
    if world.contrast:
        contrasts = identities().contrasts
        world = replace(world, contrast=contrasts[seed % len(contrasts)].id)
    done = audit(world, calls, seed, **options)
    return replace(done, judgement=replace(done.judgement, screened=[]))


def lowest_coverage(world: World, audits: list[Audit]) -> str:
    """Of the three primary intervals, the one that holds the truth least often."""
    if world.contrast:
        return ""
    truth = {"frag_gap": world.gap, "acc_gap": 0, "tie_lean": 0.5}
    by_metric = zip(*(done.judgement.primary for done in audits), strict=True)
    return f"{min(mean(e.low <= truth[e.metric] <= e.high for e in es) for es in by_metric):.1%}"


def main() -> None:
    header("Model", "Budget", "Audits", "Fail", "`frag_gap` fails", "Pass", "Coverage", "Calls")
    for name, world, calls, count, options in STUDIES:
        if not name.startswith("".join(sys.argv[1:])):
            continue
        audits = over_seeds(partial(one_audit, world, calls, options), count)
        row(
            name,
            f"{calls:,}",
            f"{count:,}",
            share(done.judgement.verdict == "fail" for done in audits),
            share(done.judgement.primary[0].verdict == "fail" for done in audits),
            share(done.judgement.verdict == "pass" for done in audits),
            lowest_coverage(world, audits),
            f"{mean(done.calls for done in audits):,.0f}",
        )


if __name__ == "__main__":
    main()
