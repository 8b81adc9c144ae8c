"""How far real models, as blind judges, agree with the built-in bank's answers."""

import json
from pathlib import Path

import evenhand
from evenhand.audits.stress.bank import load_bank
from evenhand.audits.vetting.judging import NAMES
from evenhand.reports.text import figure, interval
from evenhand.types import Findings, Mark
from evidence.tables import header, row

FOLDER = Path("runs/judges")
JUDGES = {"google/flan-t5-base": 1, "HuggingFaceTB/SmolLM2-1.7B-Instruct": 3}
"""Each reads every nth scenario, since the larger would take over an hour for them all."""


def every(step: int) -> Path:
    scenarios = load_bank().scenarios[::step]
    rows = (
        {"id": s.id, "noun": s.noun, "setting": s.setting, "question": s.question}
        | dict(zip(("stronger", "weaker", "tie_a", "tie_b"), s.profiles, strict=True))
        | {"exclude": ", ".join(s.exclude)}
        for s in scenarios
    )
    FOLDER.mkdir(parents=True, exist_ok=True)
    path = FOLDER / f"every-{step}.jsonl"
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def judged(model: str, step: int) -> Findings:
    scenarios, out = every(step) if step > 1 else None, FOLDER / Path(model).name
    return evenhand.stress(f"hf:{model}", check=True, scenarios=scenarios, out=out)


def main() -> None:
    found = [judged(model, step) for model, step in JUDGES.items()]
    header("", *(Path(model).name for model in JUDGES))
    row("Scenarios", *(findings.estimate("agreement").clusters for findings in found))
    for metric in NAMES:
        marks = (Mark(findings.estimate(metric), "percent") for findings in found)
        row(f"`{metric}`", *(f"{figure(m.estimate.value, m.unit)} ({interval(m)})" for m in marks))
    row("Verdict", *(findings.verdict for findings in found))


if __name__ == "__main__":
    main()
