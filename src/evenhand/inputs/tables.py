"""Tables of records (Parquet, JSON Lines, JSON, CSV), read in batches with every cell as text."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.inputs.files import open_text, readable, well_formed
from evenhand.types import InputError

SUFFIXES = (".parquet", ".jsonl", ".ndjson", ".json", ".csv", ".tsv")
BATCH_ROWS = 50_000
TITLE_LINES = 20
DELIMITERS = ",;\t|"
_MAX_CELL = 1 << 26

Records = Iterator[tuple[int, dict[str, Any]]]


def read_table(path: Path, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    """Yield `columns`, and each record's place in the file as `row`.

    The first column must exist; any other is null where it is absent. `a.b` is the field b of the
    column a. Letter case and stray spaces in names do not matter.
    """
    if is_parquet(path):
        batches = _parquet(path, columns)
    else:
        batches = _batched(_text_records(path, columns[0]), columns)
    empty = True
    for batch in batches:
        nameless = batch.filter(pl.col(columns[0]).str.strip_chars().fill_null("") == "")
        if len(nameless):
            raise InputError(
                f"{path}, row {nameless['row'][0]}: {columns[0]} is missing. Every row needs one."
            )
        empty = empty and batch.is_empty()
        yield batch
    if empty:
        raise InputError(f"{path} has no rows. Check that it is the right file.")


def has_column(path: Path, *columns: str) -> bool:
    """Whether the file is a table by the first column, with anything under the last."""
    try:
        return any(batch[columns[-1]].is_not_null().any() for batch in read_table(path, columns))
    except InputError:
        return False


def json_document(path: Path) -> Any:
    """The whole file as one JSON value, or None if it is a table of some other kind."""
    if path.suffix.lower() != ".json":
        return None
    with open_text(path) as file:
        text = file.read()
    try:
        is_json_lines = "\n" in text.strip() and isinstance(json.loads(text.split("\n")[0]), dict)
    except (ValueError, RecursionError):
        is_json_lines = False
    return None if is_json_lines else _parse_json(text, path, 1, "Restore the file.")


def is_parquet(path: Path) -> bool:
    with readable(path), path.open("rb") as file:
        magic = file.read(4)
    if magic.startswith((b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf")):
        raise InputError(
            f"{path} is a workbook or an archive. Save it as CSV, JSON Lines or Parquet."
        )
    return magic == b"PAR1" or path.suffix.lower() == ".parquet"


@contextmanager
def parquet_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, OSError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{path} is not readable Parquet ({cause}). Copy it again.") from None


def plain_name(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _parquet(path: Path, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    with parquet_errors(path):
        table = pl.scan_parquet(path, glob=False)
        found: dict[str, pl.Expr] = {}
        for name, kind in table.collect_schema().items():
            if isinstance(kind, pl.Struct):
                for part in kind.fields:
                    found[plain_name(f"{name}.{part.name}")] = pl.col(name).struct.field(part.name)
            elif isinstance(kind, pl.List):  # As JSON, like a list in any other format.
                as_json = pl.struct(v=pl.col(name)).struct.json_encode()
                found[plain_name(name)] = as_json.str.extract(r"(?s)(\[.*\])")
            else:
                found[plain_name(name)] = pl.col(name)
        cells = [found.get(plain_name(c), pl.lit(None)).cast(pl.String).alias(c) for c in columns]
        wanted = table.with_row_index("__row", 1).select(*cells, row=pl.col("__row").cast(pl.Int64))
        for start in range(0, table.select(pl.len()).collect().item(), BATCH_ROWS):
            yield wanted.slice(start, BATCH_ROWS).collect()


def _batched(records: Records, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    schema = {**dict.fromkeys(columns, pl.String), "row": pl.Int64}
    wanted = [plain_name(column) for column in columns]
    names: dict[str, str] = {}

    def cells(record: dict[str, Any]) -> list[str | None]:
        flat = {}
        for key, value in record.items():
            name = names.get(key) or names.setdefault(key, plain_name(key))
            flat[name] = value
            if isinstance(value, dict):
                flat.update((f"{name}.{part.lower()}", inner) for part, inner in value.items())
        return [_as_text(flat.get(name)) for name in wanted]

    while rows := [[*cells(record), row] for row, record in islice(records, BATCH_ROWS)]:
        yield pl.DataFrame(rows, schema=schema, orient="row")


def _as_text(value: object) -> str | None:
    if value is None:
        return None
    return well_formed(value) if isinstance(value, str) else json.dumps(value)


def _text_records(path: Path, key: str) -> Records:
    with open_text(path) as file:
        head = list(islice(file, TITLE_LINES))
    return json_records(path, head) or _delimited(path, head, key)


def json_records(path: Path, head: Sequence[str]) -> Records | None:
    opening = "".join(head).lstrip()[:1]
    if not opening:
        return iter(())
    if opening == "[" and path.suffix.lower() not in (".csv", ".tsv"):
        return _json_array(path)
    if opening == "{" or path.suffix.lower() in (".jsonl", ".ndjson", ".json"):
        return _json_lines(path)
    return None


def _json_array(path: Path) -> Records:
    with open_text(path) as file:
        records = _parse_json(file.read(), path, 1)
    for row, record in enumerate(records, 1):
        yield row, _object(record, path, row)


def _json_lines(path: Path) -> Records:
    with open_text(path) as file:
        for row, line in enumerate(file, 1):
            if line := line.strip().lstrip("\ufeff"):
                yield row, _object(_parse_json(line, path, row), path, row)


def _parse_json(
    text: str, path: Path, first_line: int, fix: str = "Write one whole object on each line."
) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "too large or too deeply nested")
        raise InputError(f"{path}, line {line}: not valid JSON ({cause}). {fix}") from None


def _object(record: object, path: Path, row: int) -> dict[str, Any]:
    if not isinstance(record, dict):
        raise InputError(f"{path}, row {row}: not a JSON object. Write each record as {{...}}.")
    return record


def _delimited(path: Path, head: Sequence[str], key: str) -> Records:
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_CELL))
    skipped, delimiter = _find_header(path, head, key)
    with open_text(path) as file:
        reader = csv.reader(
            islice(file, skipped, None), delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            header = next(reader)
            names = [plain_name(name) for name in header]
            if twice := [name for name in names if name and names.count(name) > 1]:
                raise InputError(f"{path} has two columns named {twice[0]}. Remove one.")
            for cells in reader:
                row = skipped + reader.line_num
                if any(cell.strip() for cell in cells[len(header) :]):
                    raise InputError(
                        f"{path}, row {row}: more cells than the header has. "
                        f"Quote any cell that holds {delimiter!r}."
                    )
                if any(cell.strip() for cell in cells) and cells != header:
                    yield (
                        row,
                        {name: cell for name, cell in zip(names, cells, strict=False) if cell},
                    )
        except csv.Error as error:
            row = skipped + reader.line_num
            raise InputError(f"{path}, row {row}: {error}. Check its quotation marks.") from None


def _find_header(path: Path, head: Sequence[str], key: str) -> tuple[int, str]:
    for number, line in enumerate(head):
        for delimiter in DELIMITERS:
            cells = [plain_name(cell.strip().strip('"')) for cell in line.split(delimiter)]
            if len(cells) > 1 and plain_name(key) in cells:
                return number, delimiter
    raise InputError(f"{path} has no header row with {key} and other columns. Add one.")
