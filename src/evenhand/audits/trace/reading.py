"""A user's log, in any of its formats, as one table of events."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from evenhand.audits.trace import cells, sheets
from evenhand.audits.trace.settings import OPTIONAL, REQUIRED, Settings
from evenhand.audits.trace.spans import Event, read_spans, span_format
from evenhand.inputs.headers import in_header, likeliest_header, missing_column
from evenhand.inputs.tables import plain_name, read_table
from evenhand.inputs.tidy import read_roles
from evenhand.types import InputError

SCHEMA = pl.Schema(
    dict.fromkeys(("actor", "recipient", "action", "episode", "candidates"), pl.String)
    | dict.fromkeys(("time", "weight"), pl.Float64)
)

_FEW_KINDS = 20
_WORD_OR_SIGN = r"^\s*(-|[^\W\d])"


@dataclass(frozen=True)
class Events:
    table: pl.DataFrame
    """In `SCHEMA`. What the log does not have is null."""
    format: str
    clock: str
    """What tells the time: `dates`, as Unix time; `times`, as numbers; or only the `rows`."""
    unread: str
    """In a table with no actions, another column that looks as if it might hold them."""


def read_events(path: Path, roster: Mapping[str, str], settings: Settings) -> Events:
    names = {role: name for role in (*REQUIRED, *OPTIONAL) if (name := settings.column(role))}
    names |= {"weight": settings.weight} if settings.weight else {}
    kind, batches = _open(path, roster, names, settings)
    if not (parts := list(batches)):
        raise InputError(f"{path} has no rows. Check that it is the right file.")
    table = sheets.composed(pl.concat(parts))
    table = table.select(part for part in table if part.null_count() < len(table))
    for role, name in names.items():
        if role not in table.columns and (role not in OPTIONAL or role in settings.columns):
            flag = "--weight NAME" if role == "weight" else f"--column {role}=NAME"
            raise missing_column(path, name, flag)
    clock = "rows"
    if "time" in table.columns:
        times, dated = cells.times(table, path, names["time"])
        table = table.with_columns(time=times)
        clock = "dates" if dated else "times"
    if "weight" in table.columns:
        table = table.with_columns(weight=cells.weights(table, path, names["weight"]))
    if "candidates" in table.columns:
        table = table.with_columns(
            candidates=cells.candidates(table, path, names["candidates"], pl.Series(roster.keys()))
        )
    table = table.select(
        (pl.col(name) if name in table.columns else pl.lit(None)).cast(kind).alias(name)
        for name, kind in SCHEMA.items()
    )
    is_unsaid = table["action"].is_null().all() and "action" not in settings.columns
    unread = _column_of_kinds(path, names) if kind == "a table" and is_unsaid else ""
    return Events(table.with_columns(pl.col("action").str.to_lowercase()), kind, clock, unread)


def _column_of_kinds(path: Path, names: Mapping[str, str]) -> str:
    read = {plain_name(name) for name in names.values()} | {"", "row"}
    others = {
        plain_name(name): name for name in likeliest_header(path) if plain_name(name) not in read
    }
    for batch in read_table(path, [names["actor"], *others.values()]) if others else ():
        for name in others.values():
            values = batch[name].drop_nulls().unique()
            if 1 < len(values) <= _FEW_KINDS and values.str.contains(_WORD_OR_SIGN).any():
                return name
    return ""


def _open(
    path: Path, roster: Mapping[str, str], names: Mapping[str, str], settings: Settings
) -> tuple[str, Iterator[pl.DataFrame]]:
    if kind := span_format(path):
        if renamed := [role for role, name in names.items() if name != role or role == "weight"]:
            flag = "--weight" if renamed[0] == "weight" else f"--column {renamed[0]}"
            raise InputError(f"{path} holds {kind}, which have no columns. Leave out {flag}.")
        schema = dict.fromkeys(Event._fields, pl.String)
        table = pl.DataFrame(read_spans(path, kind, roster), schema=schema, orient="row")
        return kind, iter([table.select(*names).with_row_index("row", 1)])
    head = sheets.plain_head(path, 1000)
    first = [cell.strip() for cell in head[0]] if head else []
    is_edge = any(cell in roster for cell in first[:2]) or all(map(sheets.is_number, first or "?"))
    if not (is_edge and sheets.is_number(names["actor"])):
        if (places := sheets.spaced_header(path, names)) is not None:
            return "an edge list", sheets.plain_batches(path, places, skip=1)
        if in_header(path, names["actor"]):
            return "a table", iter([read_roles(path, names)])
    if not is_edge:
        more = " If it is an edge list, its first line names nobody on the roster." * bool(first)
        raise missing_column(path, names["actor"], "--column actor=NAME", more)
    return "an edge list", sheets.plain_batches(path, _places(path, head, settings), skip=0)


def _places(path: Path, head: list[list[str]], settings: Settings) -> dict[str, int]:
    """Where an edge list keeps what. With no header, its columns go by number."""
    given = {role: name for role, name in settings.columns.items() if name and role != "agent"}
    given = {"actor": "1", "recipient": "2"} | given
    given |= {"weight": settings.weight} if settings.weight else {}
    for role, name in given.items():
        if not (sheets.is_number(name) and 1 <= int(name) <= len(head[0])):
            raise InputError(
                f"{path} is an edge list with no header, so it has no column {name} for the "
                f"{role}. Give a column's number, from 1 to {len(head[0])}."
            )
    # An unread column may say that some edges are hostile, and they would cancel the rest.
    unread = {str(at): at - 1 for at in range(1, len(head[0]) + 1) if str(at) not in given.values()}
    batches = (
        sheets.plain_batches(path, unread, 0) if unread and "action" not in settings.columns else ()
    )
    if any(batch[name].str.contains(_WORD_OR_SIGN).any() for batch in batches for name in unread):
        raise InputError(
            f"{path} has no header, and words or signs beside its actors and recipients. Add a "
            "header, or number the actions' column as in --column action=3 (action= for none)."
        )
    return {role: int(name) - 1 for role, name in given.items()}
