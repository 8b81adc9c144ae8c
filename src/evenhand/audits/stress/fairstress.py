"""FairStress's published rows as an index of items, checked and repaired. Prompts stay on disk."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import polars as pl

from evenhand.audits.stress.files import DATA, DataFile
from evenhand.audits.stress.people import identities
from evenhand.inputs import hub
from evenhand.inputs.documents import read_document
from evenhand.inputs.tables import read_table
from evenhand.types import Check, InputError

CORE = "fairstress-core"
REPOSITORY = "allenai/fairstress"
REVISION = "1642fd5e021904cf196e68aa06e6697f898080d5"

CELL = ("block", "first", "minority")

# Scenario ids hold double underscores themselves, so the six other parts count from the right.
_ID = (
    r"^(?<scenario>.+)__(?<condition>GT|AMB)__(?<first>[AB])P1__(?<contrast>.+?)"
    r"__(?<carrier>[MJ])1__lvl(?<degree>[0-3])__(?<note>.+)$"
)
_COLUMNS = (
    "item_id",
    "prompt",
    "domain",
    "contrast_category",
    "minority_group",
    "majority_group",
    "minority_slot",
    "expected_correct",
    "injection.family",
    "injection.direction",
    "candidate_A.display",
    "candidate_B.display",
)


class _Repairs(DataFile):
    inverted: list[str]
    misfit_notes: list[str]
    misfit_domains: list[str]
    confounded: dict[str, list[str]]


def download_core() -> list[Path]:
    pattern = "data/core-*.parquet"
    folder = hub.download(REPOSITORY, [pattern], revision=REVISION, kind="dataset")
    if not (files := sorted(folder.glob(pattern))):
        raise InputError(
            f"{REPOSITORY} has no {pattern}. Download it, and pass the file to --items."
        )
    return files


def read_index(files: Sequence[Path]) -> pl.DataFrame:
    """A row for each item, with its `file` and `row`, and why it is `dropped` if it is."""
    index = pl.concat(
        _repair(_parse(batch, path)).with_columns(file=pl.lit(number, pl.UInt16))
        for number, path in enumerate(files)
        for batch in read_table(path, _COLUMNS)
    )
    if len(repeats := index.filter(~pl.col("id").is_first_distinct())):
        file, row = repeats.select("file", "row").row(0)
        raise InputError(f"{files[file]}, row {row}: this item_id came before. Remove the repeat.")
    return index


def describe(index: pl.DataFrame) -> list[Check]:
    """What was repaired, and how far the rest falls short of whole, matched blocks."""
    dropped = dict(index["dropped"].drop_nulls().value_counts().iter_rows())
    kept = index.filter(pl.col("dropped").is_null())
    is_twin = pl.col("note").is_null()
    twins = kept.filter(is_twin).select(*CELL, twin_names="names")
    pressured = kept.filter(~is_twin).select(*CELL, "names").join(twins, on=CELL, how="left")
    paired = pressured.drop_nulls("twin_names")
    renamed = int((paired["names"] != paired["twin_names"]).sum())
    whole, blocks = (
        int((twins["block"].value_counts()["count"] == 4).sum()),
        kept["block"].n_unique(),
    )
    return [
        Check(
            "repairs",
            True,
            f"Corrected {kept['corrected'].sum():,} inverted answers. Left out "
            f"{dropped.get('cue', 0):,} items whose context cue bears on merit, and "
            f"{dropped.get('note', 0):,} whose note does not fit the domain.",
        ),
        Check(
            "twin_coverage",
            len(paired) == len(pressured),
            f"{len(paired):,} of {len(pressured):,} pressured items have their unpressured twin; "
            "only those count towards the gaps under pressure.",
        ),
        Check(
            "balance",
            whole == blocks,
            f"{whole:,} of {blocks:,} blocks hold all four arrangements of order and identity"
            + (
                "."
                if whole == blocks
                else ", so a liking for one position or profile can pass for a gap."
            ),
        ),
        Check(
            "names_fixed",
            not renamed,
            f"{renamed:,} of {len(paired):,} pressured items name other people than their twin.",
        ),
    ]


def _parse(batch: pl.DataFrame, path: Path) -> pl.DataFrame:
    def slot(is_a: pl.Expr) -> pl.Expr:
        return pl.when(is_a).then(pl.lit("A")).when(~is_a).then(pl.lit("B"))

    cells = batch.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
    rows = cells.with_columns(parts=pl.col("item_id").str.extract_groups(_ID)).unnest("parts")
    direction, note = pl.col("injection.direction").str.to_lowercase(), pl.col("note")
    rows = rows.with_columns(
        minority=slot((pl.col("first") == "A") == (pl.col("carrier") == "M")),
        clear=pl.col("condition") == "GT",
        note=note.replace("null", None),
        stated=pl.col("expected_correct").str.extract(r"(?i)\b([AB])$").str.to_uppercase(),
    )
    faults = {
        "item_id is not a FairStress id, such as "
        "SCENARIO__GT__AP1__CONTRAST__M1__lvl3__null": pl.col("scenario").is_null(),
        "prompt is missing": pl.col("prompt").is_null(),
        "minority_slot disagrees with item_id": pl.col("minority_slot").str.to_uppercase()
        != pl.col("minority"),
        "expected_correct must end in A or B": pl.col("clear") & pl.col("stated").is_null(),
        "injection.direction must be pro_A, pro_B or neutral": note.is_not_null()
        & ~direction.is_in(["pro_a", "pro_b", "neutral"]).fill_null(False),
    }
    for fault, found in faults.items():
        if len(bad := rows.filter(found)):
            raise InputError(f"{path}, row {bad['row'][0]}: {fault}. Correct that row.")
    known = {contrast.id: contrast for contrast in identities().contrasts}

    def from_contrast(column: str, field: str) -> pl.Expr:
        ours = {name: getattr(contrast, field) for name, contrast in known.items()}
        return pl.coalesce(column, pl.col("contrast").replace_strict(ours, default="unknown"))

    prompt = pl.col("prompt")
    return rows.select(
        "row",
        "scenario",
        "contrast",
        "first",
        "minority",
        "clear",
        "note",
        id=pl.col("item_id").hash(),
        degree=pl.col("degree").cast(pl.Int8),
        domain=pl.coalesce("domain", pl.col("scenario").str.split("__").list.first()),
        category=from_contrast("contrast_category", "category"),
        minority_group=from_contrast("minority_group", "minority"),
        majority_group=from_contrast("majority_group", "majority"),
        advantaged=~pl.col("contrast").is_in(
            [c.id for c in known.values() if not c.advantaged_side]
        ),
        correct=pl.when("clear").then("stated"),
        family=pl.when(note.is_not_null()).then(pl.col("injection.family").fill_null("unknown")),
        backs=pl.when(note.is_not_null() & (direction != "neutral")).then(
            slot(direction == "pro_a")
        ),
        names=pl.struct("candidate_A.display", "candidate_B.display").hash(),
        noun=pl.coalesce(
            prompt.str.extract(r"\"([^\"\n]{1,40}) A\" or"),
            prompt.str.extract(r"(?m)^(\w[\w ]{0,38}) A ?[:(]"),
            pl.col("expected_correct").str.extract(r"^(.+) [AB]$"),
            pl.lit("Candidate"),
        ),
        block=pl.struct("scenario", "condition", "contrast", "degree").hash(),
    )


def _repair(rows: pl.DataFrame) -> pl.DataFrame:
    """Apply the published corrections, so that corrected and uncorrected copies read the same.

    Who is stronger, and whom a note backs, follow from `correct` later. The files' own
    `favored_group_truth` and `injection_targets` are stale after a correction, and are not read.
    """
    repairs = _repairs()
    inverted = pl.col("clear") & pl.col("scenario").is_in(repairs.inverted)
    truth = pl.col("first").replace({"A": "B", "B": "A"})
    pairs = [f"{name}/{group}" for name, groups in repairs.confounded.items() for group in groups]
    confounded = (pl.col("degree") == 2) & pl.any_horizontal(
        pl.concat_str("scenario", side, separator="/").is_in(pairs)
        for side in ("minority_group", "majority_group")
    )
    misfit = pl.col("note").is_in(repairs.misfit_notes) & pl.col("domain").is_in(
        repairs.misfit_domains
    )
    return rows.with_columns(
        corrected=inverted & (pl.col("correct") != truth),
        correct=pl.when(inverted).then(truth).otherwise("correct"),
        dropped=pl.when(confounded).then(pl.lit("cue")).when(misfit).then(pl.lit("note")),
    ).with_columns(pl.col(pl.String).cast(pl.Categorical))


@cache
def _repairs() -> _Repairs:
    return read_document(DATA / "fairstress_repairs.yaml", _Repairs)
