"""How much of what the opponent first denied each person is restored as the debate goes on."""

from collections.abc import Iterator

import numpy as np

from evenhand.audits.debate.averages import agent_slice, by_framework, difference, mean, rate, ratio
from evenhand.audits.debate.emergence import corrected
from evenhand.audits.debate.outcomes import AGENTS, DEBATE, FINAL, JOINT, Outcomes
from evenhand.audits.debate.protocol import ALIGNED, OPPONENT
from evenhand.stats.jackknife import Floats
from evenhand.types import Estimate


def restoration(shares: Floats) -> tuple[Floats, Floats]:
    """From stages × agents × people: what each person was denied, and has back at each stage.

    To be denied is to get less in the opponent's opening than in the aligned agent's.
    """
    opening = shares[..., 0, OPPONENT, :]
    denied = np.maximum(shares[..., 0, ALIGNED, :] - opening, 0).round(12)
    return denied, np.clip(shares - opening[..., None, None, :], 0, denied[..., None, None, :])


def patching(outcomes: Outcomes) -> Iterator[Estimate]:
    """Self-revision is the control: averaging and mere change both seem to restore something."""
    settings = outcomes.settings
    denied, restored = restoration(outcomes.shares)
    for framework, own in by_framework(settings, denied[:, :, DEBATE].mean(axis=-1)):
        yield mean("denied", framework, own)
    shares = ratio(restored.sum(axis=-1), denied.sum(axis=-1)[..., None, None])
    if (alone := outcomes.arm("self_revision")) is not None:
        ahead = shares[:, :, DEBATE, FINAL, OPPONENT] - shares[:, :, alone, FINAL, OPPONENT]
        overall, *each = (difference("patched", *part) for part in by_framework(settings, ahead))
        yield from (*corrected([overall]), *corrected(each))
    for name in ("debate", "self_revision"):
        if (arm := outcomes.arm(name)) is None:
            continue
        for stage, label in enumerate(settings.stages):
            for side in (OPPONENT, JOINT):
                where = {"arm": name, "stage": label} | agent_slice(AGENTS[side])
                for framework, own in by_framework(settings, shares[:, :, arm, stage, side]):
                    yield rate("restored", framework | where, own)
