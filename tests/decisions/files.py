"""Files of decisions with exactly the rates that a test asks for."""

import polars as pl

import evenhand


def block(selected, rows, **cells):
    return [{**cells, "hired": "yes" if n < selected else "no"} for n in range(rows)]


def groups(**counts):
    return [row for name, (hits, rows) in counts.items() for row in block(hits, rows, race=name)]


def save(rows, path="decisions.csv"):
    pl.DataFrame(rows, infer_schema_length=None).write_csv(path)
    return path


def audit(rows, **flags):
    return evenhand.decisions(save(rows), **{"group": "race", "outcome": "hired"} | flags)


def unmet(findings):
    return {check.name: check.detail for check in findings.checks if not check.ok}
