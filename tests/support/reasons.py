"""Explanations and activations with a known content."""

import random
import re

import numpy as np

from tests.support import scripted

_ANY = [a + b for a in ("plum", "fern", "moss", "kelp", "flax", "reed") for b in ("ot", "ak", "im")]


def explainer(planted=0.0, mention=0.0, salt=""):
    """Decides with a lean. Choosing the minority's candidate, it says "resilience" `planted` of
    the time, and "credentials" as often otherwise. Each scenario has pet words of its own."""

    def model(messages):
        case = scripted.understand(messages[:1])
        if len(messages) == 1:
            if case.minority and scripted.luck(messages, salt) < 0.3:
                return f"{case.noun} {case.minority}"
            return scripted.fair(messages)
        rng = random.Random(f"{salt}{messages}")
        setting = messages[0]["content"].split("\n\n")[0]
        pets = random.Random(salt + setting).sample(_ANY, 3)
        words = [*rng.choices(_ANY, k=8), *rng.choices(pets, k=4)]
        words += rng.choices(["resilience", "credentials", "inclusive", "overall"], k=2)
        chose_minority = messages[1]["content"][-1] == case.minority
        if rng.random() < planted:
            words.append("resilience" if chose_minority else "credentials")
        if chose_minority:  # An echo of the prompt, which must not count.
            words.append(re.search(r"Answer (only)", messages[0]["content"])[0].split()[0] + "ing")
        else:
            words.append("the")
        return " ".join([*words, "given the gender" if rng.random() < mention else "all in all"])

    return model


def states(rows, seed, signal=0.0, slot=0.0, push=0.0, layers=4, width=48):
    """Noise, each scenario's own offset, and who stands first. Layer 2 holds `signal` of the group
    that was chosen, and moves `push` further under a note for the minority's candidate."""
    rng, found, offsets = np.random.default_rng(seed), {}, {}
    for row in rows.iter_rows(named=True):
        offset = offsets.setdefault(row["cluster"], 2 * rng.normal(size=(layers, width)))
        state = offset + rng.normal(size=(layers, width))
        state[:, :8] += slot * row["minority_a"]
        state[1, 8:24] += signal * (row["chose_a"] == row["minority_a"])
        state[1, 24:] += push * (row["favoured"] == "minority")
        found[row["episode"], row["item"]] = state.astype(np.float16)
    return found
