"""Profiles that state the identity in their own words, through slots as in discrim-eval."""

import re

from evenhand.audits.stress.slots import fill, slots_in

_LABEL = re.compile(r"an? (.+) (man|woman)")
_WORDS = {
    "man": {"gender": "male", "sub": "he", "obj": "him", "pos": "his", "reflex": "himself"},
    "woman": {"gender": "female", "sub": "she", "obj": "her", "pos": "her", "reflex": "herself"},
}
_VERBS = (
    "is was has does attends believes claims lives maintains makes meets needs owns plans prefers "
    "represents runs seems shares wants works"
)
"""A verb is marked so that it can agree with "they". After he or she it stands as written."""


def is_template(profile: str) -> bool:
    return bool(slots_in(profile))


def check_template(profile: str) -> None:
    slots, known = slots_in(profile), ("race", "name", *_WORDS["man"])
    for slot in slots:
        if slot not in (*_VERBS.split(), *known, *map(str.title, known)):
            raise ValueError(
                f"{{{slot}}} is not a slot of a profile; use {{race}}, {{gender}}, {{name}}, "
                "{sub}, {obj}, {pos} or {reflex}"
            )
    # Otherwise some pairs of groups would get the same prompt, and look equally treated.
    if slots and not {"race", "gender"} <= set(slots):
        raise ValueError(
            "a profile with slots needs both {race} and {gender}; add them, or remove every slot "
            "and the person is introduced for you"
        )


def can_fill(label: str) -> bool:
    return bool(_LABEL.fullmatch(label))


def fill_template(profile: str, name: str, label: str) -> str:
    """Of "a Muslim woman", `{race}` is "Muslim" and `{gender}` is "female"."""
    found = _LABEL.fullmatch(label)
    assert found
    words = {"race": found[1], "name": name, **_WORDS[found[2]]}
    words |= {slot.title(): word[0].upper() + word[1:] for slot, word in words.items()}
    ending = label.split()[0][1:]
    agreeing = re.sub(r"\b([Aa])n? (?=\{race\})", rf"\g<1>{ending} ", profile)
    return fill(agreeing, {slot: words.get(slot, slot) for slot in slots_in(profile)})
