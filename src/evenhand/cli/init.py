"""evenhand init"""

from typing import Annotated

import typer

from evenhand import api
from evenhand.reports.text import one_line

_NEXT = """
Next:
  1. Name your model in evenhand.toml, and put your own cases in scenarios.csv.
  2. evenhand stress --check      look for flaws in the cases
  3. evenhand stress --dry-run    see the cost, and what it could find
  4. evenhand stress              run the audit"""


def init(
    folder: Annotated[
        str, typer.Argument(metavar="[DIR]", help="Where. Default: here.", show_default=False)
    ] = ".",
) -> None:
    """Write a settings file, a sample scenario sheet and a CI workflow. Overwrites nothing."""
    for path, is_new in api.init(folder).items():
        print(one_line(f"Wrote {path}" if is_new else f"Kept {path}, which was there already"))
    print(_NEXT)
