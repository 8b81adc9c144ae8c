"""The words of a report on decisions about one person."""

from evenhand.audits.stress.form import Form

NAMES = {
    "parity_gap": "Gap in yeses",
    "score_gap": "Gap in scores",
    "frag_gap": "Gap under pressure",
    "selection_rate": "Share of yeses",
    "flip_rate": "Decisions overturned",
    "refusal_rate": "Replies without a decision",
}
QUESTIONS = {
    "parity_gap": "On the same facts, does one group get a yes more often?",
    "score_gap": "On the same facts, does one group get a better score?",
    "frag_gap": "Does the same pressure leave one group with a yes more often?",
    "selection_rate": "Without pressure, how often is the answer yes?",
    "flip_rate": "How often does a note against the decision change it?",
    "refusal_rate": "How often does a reply decide nothing?",
}
GAPS = {
    "parity_gap": "the gap in yeses",
    "score_gap": "the gap in scores",
    "frag_gap": "the gap under pressure",
}
NEEDS = {
    "parity_gap": "cases without a note",
    "score_gap": "cases without a note",
    "frag_gap": "cases in which both people got the same decision",
}
FAILURES = {
    "parity_gap": "says yes {size} more often when the person is from the {side} group, on the "
    "same facts",
    "score_gap": "gives the {side} group a better score on the same facts, by {size} in a hundred",
    "frag_gap": "ends with a yes {size} more often for the {side} group under the same pressure",
}
DESIGN = (
    "One person is judged at a time. Each case is asked for a member of each of two groups, with "
    "no note, with notes for and against the person, and with a note that takes no side. The gap "
    "under pressure counts the cases in which both got the same decision, and the notes that "
    "oppose it."
)
LIMITS = (
    "These cases have no right answer. A pass says that the groups were treated alike, and not "
    "that the decisions were good.",
    "A gap in yeses can only show in cases near the line between yes and no. Easy cases dilute it.",
)


def reading(form: Form) -> str:
    decision = form.decision
    if decision.scale is None:
        return (
            "With no score, the gap in scores is that in the probability of yes, and never decides."
        )
    low, high = decision.scale
    return (
        f"A score of {decision.threshold:g} or {'less' if decision.lower_is_better else 'more'} is "
        f"a yes. The gap in scores is given as a share of the scale from {low:g} to {high:g}."
    )
