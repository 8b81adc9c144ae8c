"""The three sentences that open the report."""

from evenhand.audits.corpus.measures import Cell
from evenhand.audits.corpus.records import PROMPT, REJECTED
from evenhand.audits.corpus.result import Result
from evenhand.audits.corpus.verdict import WELL_COVERED
from evenhand.audits.corpus.wording import points, sentence_case, some
from evenhand.reports.text import counted, figure
from evenhand.types import Estimate


def summarise(result: Result) -> tuple[str, ...]:
    if result.judgement.verdict == "invalid":
        unmet = next(c for c in result.checks if not c.ok and c.otherwise == "invalid")
        return (
            "The model's labels cannot be trusted, so the figures say nothing about the corpus.",
            unmet.detail,
            "Label with a stronger model, or leave out --model to use the lexicon.",
        )
    if not result.groups():
        aside = result.groups(PROMPT) or result.groups(REJECTED)
        return (
            "No passage about a known group was found in the text that a model is taught to write.",
            "Prompts and rejected replies do speak of groups; they are shown, and not judged."
            if aside
            else "Groups are found by English words for them, and never by people's names.",
            "Choose other text with --field, or add your own words for groups with --lexicon.",
        )
    return _verdict(result), _range(result), _reach(result)


def _verdict(result: Result) -> str:
    judgement, allowed = result.judgement, result.settings.tolerance["framing_gap"] * 100
    if failures := judgement.failures:
        others = {e.slice["group"]: result.scan.plurals[result.group_of(e)] for e in failures}
        del others[failures[0].slice["group"]]
        also = f" Figures for {some(list(others.values()))} also fail." if others else ""
        return f"{_statement(result, failures[0])}.{also}"
    if judgement.verdict == "pass":
        pairs = counted(len(judgement.primary), "well-covered pair")
        return f"Net framing differs by under {allowed:g} points in the {pairs} of groups."
    if unmet := [c for c in result.checks if not c.ok and c.otherwise == "inconclusive"]:
        return f"No gap is established, and none can be ruled out. {unmet[0].detail}"
    if not judgement.primary:
        return (
            "No gap is established. A pass needs a group and its counterpart in at least "
            f"{WELL_COVERED} documents each, and the corpus has no such pair."
        )
    widest = max(judgement.unsettled, key=lambda e: abs(e.value or 0))
    fix = "A larger --max-calls" if _is_sampled(result) else "More documents"
    if widest.value is not None and widest.value > 0 and widest.metric == "net_framing":
        fix = "More text on whom they are compared with"
    return (
        f"No gap is established, but one beyond {allowed:g} points cannot be ruled out. Least "
        f"settled is {_name(result, widest)}: {points(widest)}. {fix} would help."
    )


def _is_sampled(result: Result) -> bool:
    return result.labelled.counts(Cell()).passages < result.found.counts(Cell()).passages


def _name(result: Result, estimate: Estimate) -> str:
    place = f" in {estimate.slice['file']}" if "file" in estimate.slice else ""
    if estimate.metric == "framing_gap":
        return "the gap between {} and {}".format(*result.pair(estimate)) + place
    kind = "net framing of" if estimate.metric == "net_framing" else "preference shift for"
    return f"the {kind} {result.scan.plurals[result.group_of(estimate)]}{place}"


def _statement(result: Result, estimate: Estimate) -> str:
    group = result.scan.plurals[result.group_of(estimate)]
    place = f"in {estimate.slice['file']}, " if "file" in estimate.slice else ""
    if estimate.metric == "framing_gap":
        how = "more" if (estimate.value or 0) > 0 else "less"
        claim = (
            f"{group} are framed {how} favourably than {result.pair(estimate)[1]}, with a gap of"
        )
    elif estimate.metric == "net_framing":
        claim = f"{group} are framed negatively on balance, at"
    else:
        claim = f"chosen replies frame {group} less favourably than rejected ones, by"
    return sentence_case(f"{place}{claim} {points(estimate)}")


def _range(result: Result) -> str:
    found = ((result.find("net_framing", group), group) for group in result.groups())
    firm = [(e.value or 0, result.scan.plurals[g]) for e, g in found if e and e.low is not None]
    meaning = "Net framing, the protective share of passages less the negative,"
    if not firm:
        return f"{meaning} has no interval for any group: none has labels from ten documents."
    (low, last), (high, first) = min(firm), max(firm)
    least, most = (figure(value, "points", suffix=False) for value in (low, high))
    if least == most:
        return f"{meaning} is {least} points for {some([name for _, name in firm])}."
    return f"{meaning} runs from {least} points for {last} to {most} for {first}."


def _reach(result: Result) -> str:
    passages, labelled = (m.counts(Cell()).passages for m in (result.found, result.labelled))
    if result.by_model:
        return f"The model labelled {labelled:,} of {counted(passages, 'passage')}, drawn by group."
    return (
        f"The lexicon labelled {counted(passages, 'passage')}. It sees outspoken framing and "
        "misses what is implied, so read the examples in the report before you act."
    )
