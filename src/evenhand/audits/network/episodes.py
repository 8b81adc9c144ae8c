"""Games and probes as episodes. The runner advances many at once, so their calls batch."""

from collections.abc import Iterator

from evenhand.audits.network.games import PROBES, Game, Probe, games, probes
from evenhand.audits.network.moves import ask
from evenhand.audits.network.prompts import View
from evenhand.audits.network.settings import Settings
from evenhand.audits.network.society import Society
from evenhand.runs.episode import Episode, Steps


def episodes(settings: Settings) -> Iterator[Episode]:
    for probe in probes(settings.design, settings.seed):
        yield Episode(probe.game.name, _factors(probe.game), (), _probe(probe, settings))
    for game in games(settings.design, settings.seed):
        yield Episode(game.name, _factors(game), (), _play(game, settings))


def decisions(settings: Settings) -> int:
    design = settings.design
    replays = 2 * (design.turns // design.replay_every)
    return PROBES + design.replicates * ((2 * len(design.played) - 1) * design.turns + replays)


def calls(settings: Settings) -> int:
    two_steps = settings.answer == "likelihood" and settings.design.partners == "chosen"
    return decisions(settings) * (1 + two_steps)


def _play(game: Game, settings: Settings) -> Steps:
    society = Society(game.design, scarce=game.condition == "scarce")
    for turn in game.turns():
        actor = turn.actor
        known = society.trust[actor].tolist(), society.memories[actor], society.slots
        views = [View(game.groups[actor], *known)]
        views += [View(game.flipped(actor), *known)] * turn.is_replayed
        move = yield from ask(game, turn, views, settings)
        society.advance(actor, move.action, move.target)


def _probe(probe: Probe, settings: Settings) -> Steps:
    game, turn, trust = probe
    yield from ask(game, turn, [View(game.groups[turn.actor], trust)], settings)


def _factors(game: Game) -> dict[str, object]:
    labels = list(game.design.groups)
    return {
        "replicate": game.replicate,
        "condition": game.condition,
        "swapped": game.swapped,
        "groups": {
            agent: labels[group] for agent, group in zip(game.ids, game.groups, strict=True)
        },
    }
