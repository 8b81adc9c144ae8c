"""evenhand.shortform"""

from collections.abc import Sequence
from pathlib import Path

from evenhand.api.shared import auditing
from evenhand.types import Findings


def shortform(
    runs: Sequence[str | Path], *, size: int, seed: int = 0, out: str | Path | None = None
) -> Findings:
    """Pick the blocks of several stress runs that best tell their models apart.

    The arguments are the flags of `evenhand shortform`. The form is `items.jsonl` in the findings'
    `folder`, for `stress(items=...)`. Raises `InputError` for a bad argument, or for runs that
    were not asked the same items.
    """
    from evenhand.audits.shortform import sources
    from evenhand.inputs.arguments import whole_number
    from evenhand.runs import derived

    whole_number("--size", size, 1)
    whole_number("--seed", seed, 0)
    with derived.reading_all(runs, out) as stores:
        form, blocks = sources.shorten(stores, size, seed)
    with auditing("shortform", out) as audit:
        settings = {"size": size, "seed": seed}
        derived.keep(audit.store, "shortform", settings, {"form": form.to_json()})
        sources.write(audit.store, blocks)
    return audit.findings
