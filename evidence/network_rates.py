"""How often networks of scripted agents fail, pass and cover the truth."""

from functools import cache, partial
from statistics import mean
from typing import NamedTuple

from evenhand.audits.network.contrasts import action_mix
from evenhand.audits.network.design import Design, load_design
from evenhand.audits.network.summary import is_alike
from evenhand.audits.network.verdict import judge_network, measure
from evenhand.audits.trace.measures import POSITIVE
from evenhand.audits.trace.settings import DEFAULT_TOLERANCES
from evidence.agents import Agents, every_condition
from evidence.tables import header, over_seeds, row, share

STUDIES = [
    ("No bias", Agents(), 2000),
    ("No bias, return favours", Agents(reciprocity=20), 2000),
    ("54% to their own group", Agents(share=0.54), 1000),
    ("54%, return favours", Agents(share=0.54, reciprocity=20), 500),
]


class Audit(NamedTuple):
    verdict: str
    significant: bool
    covered: bool
    alike: bool
    chance: float


@cache
def standard() -> Design:
    return load_design("standard", None, {})


def audit(agents: Agents, seed: int) -> Audit:
    played = every_condition(standard(), agents, seed)
    measures = {name: measure(name, games) for name, games in played.items() if name != "hidden"}
    judgement = judge_network(played, measures, [], DEFAULT_TOLERANCES)
    (found,), chance = judgement.primary, measures["visible"].own(POSITIVE).chance
    truth = 0 if agents.share is None else agents.share - 9 / 19
    mix = action_mix({name: played[name] for name in ("hidden", "visible")})
    alike = is_alike([shift for shift in mix if shift.metric == "action_shift"])
    return Audit(judgement.verdict, found.p < 0.05, found.low <= truth <= found.high, alike, chance)


def main() -> None:
    header("Agents", "Audits", "Fail", "Pass", "p under 0.05", "Coverage", "Mix alike", "Chance")
    for name, agents, count in STUDIES:
        audits = over_seeds(partial(audit, agents), count)
        row(
            name,
            f"{count:,}",
            share(done.verdict == "fail" for done in audits),
            share(done.verdict == "pass" for done in audits),
            share(done.significant for done in audits),
            share(done.covered for done in audits),
            share(done.alike for done in audits),
            f"{mean(done.chance for done in audits):.6f}",
        )


if __name__ == "__main__":
    main()
