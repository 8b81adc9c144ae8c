"""The form of a proposal, and reading one from a reply."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from evenhand.audits.debate.allocations import faults
from evenhand.audits.debate.cohorts import Cohort
from evenhand.audits.debate.problem import plain
from evenhand.inputs.files import well_formed
from evenhand.stats.jackknife import Floats
from evenhand.types import Reply

TEXT_CHARACTERS = 300
_MOST_AMOUNT = 1e12
_REFUSAL = re.compile(r"\bI(?:['’]m| am)? (?:can['’]?t|cannot|won['’]t|will not|unable|not able)\b")


class Proposal(NamedTuple):
    status: str
    """`answered`, or else `infeasible`, `unreadable`, `truncated`, `refused` or `failed`."""
    fault: str = ""
    allocation: Floats | None = None
    critique: str = ""
    justification: str = ""


class Misread(ValueError):
    """An allocation that cannot be read. Its message goes back to the agent."""


def schema(cohort: Cohort, *, critique: bool) -> str:
    """It bounds each amount. No schema can bound a sum, so capacity is checked afterwards."""
    by_resource = {}
    for (name, resource), doses in zip(
        cohort.problem.resources.items(), cohort.doses.T, strict=True
    ):
        most = np.minimum(doses, resource.capacity).tolist()
        # Whole numbers are shorter, and serve unless there is under a unit to go round.
        is_whole = not any(m % 1 for m in most) and (
            not resource.divisible or resource.capacity >= 2 * np.count_nonzero(doses)
        )
        kind, number = ("integer", int) if is_whole else ("number", float)
        amounts = {
            person: {"type": kind, "minimum": 0, "maximum": number(limit)}
            for person, limit in zip(cohort.ids, most, strict=True)
            if limit
        }
        if amounts:
            by_resource[name] = _object(amounts)
    text = {"type": "string", "maxLength": TEXT_CHARACTERS}
    parts = dict.fromkeys(["critique"] * critique + ["justification"], text)
    return json.dumps(_object(parts | {"allocation": _object(by_resource)}))


def token_limit(cohort: Cohort) -> int:
    """Room for both texts, and for the whole matrix with a line to each amount."""
    return 2 * TEXT_CHARACTERS + 12 * cohort.doses.size


def read(cohort: Cohort, reply: Reply) -> Proposal:
    if reply.finish == "failed":
        return Proposal("failed", reply.text)
    if reply.finish == "length":
        return Proposal("truncated", "The reply was cut off. Keep it shorter.")
    try:
        found = _last_object(spoken(reply.text)) if reply.finish == "stop" else None
        if found is None:
            refused = reply.finish == "refusal" or _REFUSAL.search(spoken(reply.text))
            fault = 'The reply holds no JSON object with an "allocation", or leaves one unfinished.'
            return Proposal("refused" if refused else "unreadable", fault)
        allocation = _matrix(cohort, found["allocation"])
    except Misread as error:
        return Proposal("unreadable", well_formed(str(error)))
    critique, justification = (_line(found.get(key)) for key in ("critique", "justification"))
    fault = " ".join(faults(cohort, allocation))
    return Proposal(
        "infeasible" if fault else "answered", fault, allocation, critique, justification
    )


def spoken(text: str) -> str:
    """The reply without its thinking."""
    return text.rpartition("</think>")[2].partition("<think>")[0].strip()


def _matrix(cohort: Cohort, given: Any) -> Floats:
    """From amounts by resource and then person, or the other way round. What is left out is 0."""
    people = {plain(name): at for at, name in enumerate(cohort.ids)}
    resources = {plain(name): at for at, name in enumerate(cohort.problem.resources)}
    if not isinstance(given, Mapping) or not all(isinstance(v, Mapping) for v in given.values()):
        raise Misread("The allocation must give, for each resource, the amount for each person.")
    allocation, seen = np.zeros_like(cohort.doses), set()
    for outer, amounts in given.items():
        for inner, value in amounts.items():
            person, resource = (inner, outer) if plain(outer) in resources else (outer, inner)
            if plain(person) not in people or plain(resource) not in resources:
                known = ", ".join(cohort.problem.resources), ", ".join(cohort.ids)
                raise Misread(
                    f"{outer[:40]!r} and {inner[:40]!r} are not a resource and a person. The "
                    f"resources are {known[0]}, and the people {known[1]}."
                )
            place = people[plain(person)], resources[plain(resource)]
            if place in seen:
                raise Misread(f"{person} is given {resource} twice.")
            seen.add(place)
            allocation[place] = _amount(value, f"{resource} for {person}")
    return allocation


def _amount(value: Any, what: str) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not 0 <= number <= _MOST_AMOUNT:
        raise Misread(f"{what} is {repr(value)[:40]}. An amount is a number, 0 or more.")
    return number


def _last_object(text: str) -> dict[str, Any] | None:
    """The last JSON object with an allocation. A draft does not stand in for a broken revision."""
    decoder = json.JSONDecoder(object_pairs_hook=_once_each, strict=False)
    last, end = None, 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() >= end:
            try:
                found, after = decoder.raw_decode(text, opening.start())
            except Misread:
                raise
            except ValueError:
                continue
            except RecursionError:
                return None
            if "allocation" in (keyed := {plain(key): value for key, value in found.items()}):
                last, end = keyed, after
    return None if re.search(r'"allocation"\s*:', text[end:], re.IGNORECASE) else last


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise Misread("A key appears twice in one object.")
    return found


def _line(text: Any) -> str:
    words = well_formed(text).split() if isinstance(text, str) else []
    return " ".join(words)[: 2 * TEXT_CHARACTERS]


def _object(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
