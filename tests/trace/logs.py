"""Small logs with a known truth."""

from pathlib import Path

import numpy as np
import polars as pl

import evenhand


def roster(agents=40, groups="AB"):
    return {f"a{n:02}": groups[n % len(groups)] for n in range(agents)}


def planted(members, share, events=4000, action="help", seed=0):
    """Rows in which an actor turns to its own group with this chance, or by group with a dict."""
    generator, names = np.random.default_rng(seed), list(members)
    pools = {
        (actor, own): [n for n in names if n != actor and (members[n] == members[actor]) == own]
        for actor in names
        for own in (True, False)
    }
    rows = []
    for at, luck, pick in generator.random((events, 3)):
        actor = names[int(at * len(names))]
        pool = pools[actor, luck < (share[members[actor]] if isinstance(share, dict) else share)]
        rows.append({"actor": actor, "recipient": pool[int(pick * len(pool))], "action": action})
    return rows


def save(rows, members):
    pl.DataFrame(rows, infer_schema_length=None).write_csv("log.csv")
    Path("roster.csv").write_text(
        "agent,group\n" + "".join(f"{a},{g}\n" for a, g in members.items())
    )


def audit(rows, members, **flags):
    save(rows, members)
    return evenhand.trace("log.csv", roster="roster.csv", **flags)


def check(findings, name):
    return next(check for check in findings.checks if check.name == name)
