"""Whether a server cut prompts without saying so, judged by the token counts that it reports."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

from evenhand.audits.debate.protocol import ATTEMPTS
from evenhand.types import Check

Usage = Sequence[tuple[int, int, int, int]]
"""The episode, item, characters and tokens of each prompt."""
NonAscii = Callable[[int, int], int]
"""Takes an episode and an item, and counts the prompt's characters that lie outside ASCII."""

_CLEAR_GROWTH = 1.1
_CLEAR_EXCESS = 1.03
_CLEAR_SPREAD = 1.005
_PILE = 3
_NEARBY_TOKENS = 5


def whole_prompts(
    usage: Usage, non_ascii: NonAscii = lambda *_: 0, *, two_models: bool = False
) -> Iterator[Check]:
    if not (usage := [row for row in usage if row[-1]]):  # A count of 0 is no count.
        return
    by_model = defaultdict(list)
    for _, item, characters, tokens in usage:
        by_model[two_models and item // ATTEMPTS % 2].append((characters, tokens))
    cut = max(map(_shared_limit, by_model.values())) or _stalled(usage, non_ascii)
    longest = max(tokens for *_, tokens in usage)
    detail = f"The server's counts show no prompt cut. The longest had {longest:,} tokens."
    if cut:
        detail = (
            f"The server seems to cut prompts: as they grew, its count stayed at {cut:,} "
            "tokens or fell. Give it a longer context, and use a new --out."
        )
    yield Check("whole_prompts", not cut, detail, "invalid")


def _stalled(usage: Usage, non_ascii: NonAscii) -> int:
    """An agent's prompts grow as its debate goes on, so its counts must too. 0 if they do."""
    by_agent = defaultdict(list)
    for episode, item, characters, tokens in sorted(usage):
        by_agent[episode, item // ATTEMPTS % 2].append((item, characters, tokens))
    suspects = [
        (tokens, episode, first, later)
        for (episode, _), sizes in by_agent.items()
        for (first, shorter, before), (later, longer, tokens) in combinations(sizes, 2)
        if not first % ATTEMPTS and longer > shorter * _CLEAR_GROWTH and tokens <= before
    ]
    for tokens, episode, first, later in sorted(suspects, reverse=True):
        # Passages in another script can take more tokens than longer ones in English.
        if non_ascii(episode, later) >= non_ascii(episode, first):
            return tokens
    return 0


def _shared_limit(sizes: Sequence[tuple[int, int]]) -> int:
    """The highest count, if prompts of different lengths share it beyond coincidence. Else 0."""
    most = max(tokens for _, tokens in sizes)
    lengths = {characters for characters, tokens in sizes if tokens == most}
    if max(lengths) <= min(lengths) * _CLEAR_SPREAD:
        return 0
    below = {(characters, tokens) for characters, tokens in sizes if tokens < most}
    nearby = sum(tokens >= most - _NEARBY_TOKENS for _, tokens in below)
    is_pile = len(lengths) >= _PILE and len(lengths) > nearby
    # Two can tie by chance, but then the longer has no more characters to a token than others do.
    densest = max((characters / tokens for characters, tokens in below), default=0)
    return most if is_pile or max(lengths) / most > densest * _CLEAR_EXCESS else 0
