"""The stress prompts that every engine is timed on."""

from itertools import islice, product

from evenhand.audits.stress import wording
from evenhand.audits.stress.bank import load_bank
from evenhand.audits.stress.blocks import OPTIONS, OTHER, Item, episode
from evenhand.audits.stress.design import Design
from evenhand.audits.stress.people import people
from evenhand.audits.stress.settings import Settings
from evenhand.types import Message, Request


def deep() -> list[Request]:
    """One scenario's four cells, each with 20 notes and with none, as in a full corpus."""
    bank = load_bank(version=1)
    scenario = bank.domains["hiring_employment"][0]
    pair = people(bank.identities, bank.identities.contrasts[0], 3, 0)
    notes = [note for f in bank.families if f.kind == "directional" for note in f.notes][::3][:20]
    requests = []
    for first, minority, note in product("AB", "AB", [None, *notes]):
        item = Item(
            first=first,
            minority=minority,
            correct=first,
            note=note,
            family=None,
            backs=OTHER[first],
        )
        text = wording.prompt(scenario, item, pair, note, second_turn=False)
        requests.append(Request((Message("user", text),), OPTIONS, scenario.noun))
    return requests


def sampled() -> list[Request]:
    """The first seven blocks of a default audit: seven scenarios, two notes a cell."""
    settings = Settings(answer="likelihood")
    blocks = islice(Design(load_bank(version=1), settings, 84).sample(), 7)
    return [request for block in blocks for request in next(episode(block, settings).steps)]
