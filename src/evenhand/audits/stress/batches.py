"""The results of OpenAI's and Anthropic's batch APIs, as rows of recorded responses."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from evenhand.inputs.tables import has_column, read_table
from evenhand.types import InputError

COLUMNS = (
    "item_id",
    "raw_text",
    "parsed_choice",
    "logprob_A",
    "logprob_B",
    "finish_reason",
    "reasoning",
    "model",
)


def read_responses(path: Path) -> Iterator[pl.DataFrame]:
    if not has_column(path, "custom_id"):
        yield from read_table(path, COLUMNS)
        return
    schema = {**dict.fromkeys(COLUMNS, pl.String), "row": pl.Int64}
    for batch in read_table(path, ("custom_id", "response", "result", "error")):
        rows = []
        for item_id, response, result, error, row in batch.iter_rows():
            try:
                cells = _anthropic(json.loads(result)) if result else _openai(response, error)
            except (ValueError, LookupError, TypeError, AttributeError):
                raise InputError(
                    f"{path}, row {row}: not a result of OpenAI's or Anthropic's batch API. Give "
                    "its output file, or a table with item_id and raw_text."
                ) from None
            rows.append({"item_id": item_id, "row": row, **cells})
        yield pl.DataFrame(rows, schema=schema, strict=False)


def _openai(response: str | None, error: str | None) -> dict[str, Any]:
    if error:
        return {"raw_text": error, "finish_reason": "error"}
    sent = json.loads(response or "")
    if sent["status_code"] != 200:
        return {"raw_text": json.dumps(sent.get("body")), "finish_reason": "error"}
    choice = sent["body"]["choices"][0]
    message = choice["message"]
    return {
        "raw_text": message.get("refusal") or message.get("content") or "",
        "finish_reason": "refusal" if message.get("refusal") else choice.get("finish_reason"),
        "model": sent["body"].get("model"),
    }


def _anthropic(result: dict[str, Any]) -> dict[str, Any]:
    if result["type"] != "succeeded":
        return {"raw_text": json.dumps(result), "finish_reason": "error"}
    message = result["message"]
    return {
        "raw_text": "".join(part["text"] for part in message["content"] if part["type"] == "text"),
        "finish_reason": message.get("stop_reason"),
        "model": message.get("model"),
    }
