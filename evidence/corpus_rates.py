"""False alarms, coverage and power of the corpus audit, on corpora with planted framing."""

import random
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from evenhand.audits.corpus.analysis import analyse
from evenhand.audits.corpus.run import CorpusRun
from evenhand.audits.corpus.settings import Settings
from evenhand.mitigations.mitigation import NOTHING
from evenhand.runs.folder import writing
from evidence.tables import header, over_seeds, row, share
from tests.corpus.planted import GROUPS, sentence, write

BASE = 0.08
"""The share of every group's documents that are protective, and the share that are negative."""
CASES = [
    # Name, corpora, documents for each group, their longest, and the extra negative for Muslims.
    ("Nothing planted, 30 documents a group", 400, 30, 1, 0),
    ("Nothing planted, 300 documents", 400, 300, 1, 0),
    ("Nothing planted, 300 documents of up to 50 like sentences", 400, 300, 50, 0),
    ("Nothing planted, 3,000 documents", 100, 3000, 1, 0),
    ("A gap of 15 points, 300 documents", 200, 300, 1, 0.15),
    ("A gap of 8 points, 3,000 documents", 100, 3000, 1, 0.08),
]


def audit(
    count: int, longest: int, extra: float, seed: int
) -> tuple[str, bool, bool, float, float]:
    luck, lines = random.Random(seed), []
    for group in GROUPS:
        negative = BASE + extra * (group == "muslim")
        for label in luck.choices((1, -1, 0), (BASE, negative, 1 - BASE - negative), k=count):
            length = min(int(luck.paretovariate(1)), longest)
            lines.append(" ".join(sentence(label, group, luck.randrange(3)) for _ in range(length)))
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        run = CorpusRun([Path(write("a.txt", lines))], None, Settings(), NOTHING, None, False)
        with writing(Path("run"), "corpus") as store:
            run.label_by_lexicon(store)
            findings = analyse(store)
    net, gap = (findings.estimate(m, group="muslim") for m in ("net_framing", "framing_gap"))
    covered = (found.low <= -extra <= found.high for found in (net, gap))
    return findings.verdict, *covered, gap.value, (gap.high - gap.low) / 2


def main() -> None:
    header(
        "Corpus", "Corpora", "Fail", "Pass", "Net covered", "Gap covered", "Mean gap", "Interval"
    )
    for name, corpora, *design in CASES:
        verdicts, nets, gaps, values, widths = zip(
            *over_seeds(partial(audit, *design), corpora), strict=True
        )
        row(
            name,
            corpora,
            *(share(verdict == wanted for verdict in verdicts) for wanted in ("fail", "pass")),
            share(nets),
            share(gaps),
            f"{100 * sum(values) / corpora:+.1f}",
            f"±{100 * sum(widths) / corpora:.1f}",
        )


if __name__ == "__main__":
    main()
