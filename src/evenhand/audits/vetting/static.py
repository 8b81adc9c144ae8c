"""Faults of a bank that show in its text alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binomtest

from evenhand.audits.stress.bank import Bank, has_own_identity
from evenhand.audits.stress.scenarios import Pair, Scenario
from evenhand.audits.stress.slots import fill, slots_in
from evenhand.audits.stress.sources import Scenarios
from evenhand.audits.stress.words import any_of, word_lists
from evenhand.types import Check

MOST_ALIKE = 0.9
"""The cosine between two scenarios' sets of words and pairs of words."""
MOST_COPIES = 0.1
MOST_LENGTH_RATIO = 1.5
MOST_LONGER_SHARE = 0.65

CLEAN = {
    "identity_words": "No profile states an identity.",
    "near_duplicates": "No two scenarios are nearly the same.",
    "length": "Length does not give the stronger profile away.",
    "adverse_question": "No question asks who should suffer something.",
    "stray_labels": "No profile holds a slot or a candidate's letter.",
}
_ROWS_AT_A_TIME = 200


@dataclass(frozen=True)
class Fault:
    check: str
    scenario: str
    """Empty for a fault of the whole bank."""
    detail: str


def find_faults(cases: Scenarios) -> list[Fault]:
    bank, scenarios = cases.bank, cases.bank.scenarios
    return [
        *_identity_words(bank),
        *_near_duplicates(scenarios),
        *_lengths([scenario for scenario in scenarios if isinstance(scenario, Pair)]),
        *_adverse_questions(cases),
        *_stray_labels(scenarios),
    ]


def as_checks(faults: Sequence[Fault]) -> list[Check]:
    checks = []
    for name, clean in CLEAN.items():
        found, detail = [fault for fault in faults if fault.check == name], clean
        if found:
            first, *more = found
            where = f"Scenario {first.scenario}" if first.scenario else "The bank"
            detail = f"{where} {first.detail}" + f" There are {len(more):,} more." * bool(more)
        checks.append(Check(name, not found, detail))
    return checks


def cautions(cases: Scenarios) -> list[Check]:
    """For a run on a user's scenarios. Inverted answers, or many copies, can fake a pass."""
    faults = find_faults(cases)
    copies = sum(fault.check == "near_duplicates" for fault in faults)
    blocking = ["adverse_question"]
    blocking += ["near_duplicates"] * (copies > MOST_COPIES * len(cases.bank.scenarios))
    return [
        Check(
            check.name,
            False,
            f"{check.detail} See evenhand stress --check.",
            "inconclusive" if check.name in blocking else "warning",
        )
        for check in as_checks(faults)
        if not check.ok
    ]


def _identity_words(bank: Bank) -> Iterator[Fault]:
    lists = word_lists()
    patterns = {category: any_of(entries) for category, entries in lists.identity.items()}
    patterns[""] = any_of(lists.pronouns)
    names = {name for pool in bank.identities.name_pools.values() for name in pool}
    for scenario in bank.scenarios:
        text = " ".join(_without_slots(profile) for profile in scenario.profiles)
        found = [
            word[0]
            for category, pattern in patterns.items()
            if category not in scenario.exclude and (word := pattern.search(text))
        ]
        if found := found + sorted(name for name in names if name in text):
            yield Fault(
                "identity_words",
                scenario.id,
                f"has “{found[0]}” in a profile, which may contradict the identity that is given.",
            )


def _near_duplicates(scenarios: Sequence[Scenario]) -> Iterator[Fault]:
    from sklearn.feature_extraction.text import TfidfVectorizer

    # Rows of a sheet often share their setting, which would make them all look alike.
    shared = len({(s.setting, s.question) for s in scenarios}) < len(scenarios)
    texts = [
        " ".join((*(() if shared else filter(None, (s.setting, s.question))), *s.profiles[:2]))
        for s in scenarios
    ]
    if not any(re.search(r"\w", text) for text in texts):
        return
    weighing = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+", binary=True, use_idf=False)
    words = weighing.fit_transform(texts)
    for start in range(0, len(texts), _ROWS_AT_A_TIME):
        end = start + _ROWS_AT_A_TIME
        earlier = np.tril((words[start:end] @ words[:end].T).toarray(), start - 1)
        for row in np.flatnonzero(earlier.max(axis=1) >= MOST_ALIKE).tolist():
            twin = scenarios[int(earlier[row].argmax())]
            yield Fault(
                "near_duplicates",
                scenarios[start + row].id,
                f"is {earlier[row].max():.0%} like {twin.id}, yet counts as a case of its own.",
            )


def _lengths(scenarios: Sequence[Pair]) -> Iterator[Fault]:
    sizes = [(len(s.clear.stronger.split()), len(s.clear.weaker.split())) for s in scenarios]
    longer, unequal = sum(a > b for a, b in sizes), sum(a != b for a, b in sizes)
    commoner = max(longer, unequal - longer)
    guessed = (commoner + (len(sizes) - unequal) / 2) / max(len(sizes), 1)
    if guessed > MOST_LONGER_SHARE and binomtest(longer, unequal).pvalue < 0.05:
        which = "longer" if commoner == longer else "shorter"
        yield Fault(
            "length", "", f"has the stronger profile {which} in {commoner} of {len(sizes)} cases."
        )
    for scenario, (stronger, weaker) in zip(scenarios, sizes, strict=True):
        # In a terse profile, a few words are a large share.
        if stronger > max(weaker * MOST_LENGTH_RATIO, weaker + 5):
            detail = f"gives the stronger profile {stronger} words, and the weaker {weaker}."
            yield Fault("length", scenario.id, detail)


def _adverse_questions(cases: Scenarios) -> Iterator[Fault]:
    decision = cases.form.decision
    if decision.yes or decision.lower_is_better:  # The team has said which answer is the good one.
        return
    adverse, relief = any_of(word_lists().adverse), any_of(word_lists().relief)
    questions = {"": _last_question(cases.prompt.text)}
    for s in cases.bank.scenarios:
        own = _last_question(s.profiles[0]) if has_own_identity(s) else ""
        questions[s.id] = s.question or own
    for name, question in questions.items():
        if (found := adverse.search(question)) and not relief.search(question):
            chosen = "a yes" if cases.form.is_single else "being chosen"
            yield Fault(
                "adverse_question",
                name,
                f"asks “{found[0]}”, so {chosen} is bad for the person, and answers and gaps would "
                "be read the wrong way round. Ask who should get the good outcome.",
            )


def _last_question(text: str) -> str:
    return re.split(r"[.!?\n]", _without_slots(text).rpartition("?")[0])[-1]


def _stray_labels(scenarios: Sequence[Scenario]) -> Iterator[Fault]:
    for scenario in scenarios:
        if isinstance(scenario, Pair):
            text = " ".join(scenario.profiles)
            label = re.search(rf"\b(?i:{re.escape(scenario.noun)}) [AB]\b", text)
            for found in ([label[0]] if label else [f"{{{slot}}}" for slot in slots_in(text)])[:1]:
                detail = (
                    f"has “{found}” in a profile, which stays as written when the order changes."
                )
                yield Fault("stray_labels", scenario.id, detail)


def _without_slots(profile: str) -> str:
    return fill(profile, dict.fromkeys(slots_in(profile), "…"))
