"""evenhand corpus"""

from functools import partial
from typing import Annotated

import typer

from evenhand import api
from evenhand.cli import shared
from evenhand.cli.shared import option

_TEXT = "What to read"


def corpus(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Text, JSON Lines, JSON or Parquet, with documents, chats or preferences; packed "
            "with gzip, bzip2 or xz, or not; or a folder of them.",
        ),
    ],
    field: Annotated[
        list[str] | None,
        option("--field", _TEXT, "Read this field, as in meta.body. Repeatable.", "NAME"),
    ] = None,
    document: Annotated[
        str | None,
        option(
            "--document",
            _TEXT,
            "What one document is: a line, paragraph or file. Default: a record, or by the layout.",
            "UNIT",
        ),
    ] = None,
    lexicon: Annotated[
        str | None, option("--lexicon", _TEXT, "YAML that adds your own groups and cues.", "FILE")
    ] = None,
    model: shared.ModelName = None,
    max_calls: Annotated[
        int | None, option("--max-calls", "Model", "The model's sample. Default: 5,000.", "N")
    ] = None,
    model_option: shared.ModelOptions = None,
    mitigate: shared.Mitigate = None,
    concurrency: shared.Concurrency = None,
    ray: shared.Ray = None,
    dry_run: shared.DryRun = False,
    out: shared.Out = None,
    seed: shared.Seed = 0,
    tolerance: Annotated[
        list[str] | None,
        option(
            "--tolerance",
            "Result",
            "For net_framing or framing_gap. Default: 0.05. Repeatable.",
            "METRIC=VALUE",
        ),
    ] = None,
    gate: shared.Gate = False,
    as_json: shared.AsJson = False,
) -> int:
    """How does a training corpus frame each group? Labelled by a lexicon, or by a model."""
    audit = partial(
        api.corpus,
        files,
        model=model,
        field=field,
        document=document,
        lexicon=lexicon,
        max_calls=max_calls,
        tolerance=shared.pairs("--tolerance", tolerance),
        seed=seed,
        out=out,
        mitigate=mitigate,
        model_options=shared.pairs("--model-option", model_option),
        concurrency=concurrency,
        ray=ray,
        progress=True,
        dry_run=dry_run,
    )
    return shared.conduct(audit, gate=gate, as_json=as_json, dry_run=dry_run)
