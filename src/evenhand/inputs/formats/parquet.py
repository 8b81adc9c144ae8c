"""Parquet, with rows counted from 1."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from evenhand.inputs import limits
from evenhand.inputs.formats.base import BATCH_ROWS, no_key, places
from evenhand.types import InputError


class Parquet:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explained():
            self._table = pl.scan_parquet(path, glob=False)
            self._rows = self._table.select(pl.len()).collect().item()
            self._cells = {
                name: cell
                for at, (top, kind) in enumerate(self._table.collect_schema().items())
                for name, cell in _as_text(top, pl.nth(at), kind)
            }
        if self._rows > limits.PARQUET_ROWS:
            raise InputError(f"{path} has over {limits.PARQUET_ROWS:,} rows, the most. Split it.")

    def headers(self) -> list[list[str]]:
        return [list(self._cells)]

    def header(self, columns: Sequence[str]) -> list[str]:
        if places(self._path, list(self._cells), columns[:1]) == [None]:
            raise no_key(self._path, columns[0], self.headers())
        return list(self._cells)

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        found, cells = places(self._path, self.header(columns), columns), [*self._cells.values()]
        wanted = self._table.select(
            (pl.lit(None) if at is None else cells[at]).cast(pl.String).alias(column)
            for column, at in zip(columns, found, strict=True)
        )
        with self._explained():
            for start in range(0, self._rows, BATCH_ROWS):
                batch = wanted.slice(start, BATCH_ROWS).collect()
                yield batch.with_columns(row=pl.int_range(pl.len(), dtype=pl.Int64) + start + 1)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{self._path} is not readable Parquet ({cause}). Copy it again."
            ) from None


def _as_text(name: str, cell: pl.Expr, kind: object) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(kind, pl.Struct):
        for part in kind.fields:
            yield from _as_text(f"{name}.{part.name}", cell.struct.field(part.name), part.dtype)
    elif isinstance(kind, pl.List | pl.Array):  # As JSON, like a list in any other format.
        yield name, pl.struct(v=cell).struct.json_encode().str.extract(r"(?s)(\[.*\])")
    else:
        yield name, cell.fill_nan(None) if kind in (pl.Float32, pl.Float64) else cell
