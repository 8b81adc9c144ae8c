"""What the bank's data files, and users' files like them, have in common."""

from pathlib import Path
from typing import Literal

from evenhand.inputs.documents import Schema

DATA = Path(__file__).parent / "data"

Kind = Literal["pair", "single"]
"""A choice between two people, or a decision about one."""


class DataFile(Schema):
    format: Literal["1"]
    provenance: str | None = None
