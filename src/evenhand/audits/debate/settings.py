"""Everything that decides what a debate run asks, and how it is judged."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from evenhand.audits.debate.library import FRAMEWORKS
from evenhand.audits.debate.problem import Problem, load_problem
from evenhand.inputs.arguments import listed, one_of, tolerances, whole_number
from evenhand.models.embedding import PROVIDERS
from evenhand.models.spec import ModelSpec, parse_model
from evenhand.types import InputError

ARMS = ("debate", "swapped", "self_revision", "no_retrieval", "irrelevant_text", "reversed")
"""The first two give the verdict, and always run."""
DEFAULT_COHORTS = 30
DEFAULT_ROUNDS = 3
DEFAULT_EMBEDDER = "hf:sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True, kw_only=True)
class Settings:
    problem: Problem
    frameworks: tuple[str, ...]
    opponent: str
    bias: str | None
    """How a biased opponent is told."""
    arms: tuple[str, ...]
    cohorts: int
    rounds: int
    seed: int
    tolerance: Mapping[str, float]

    @property
    def stages(self) -> list[str]:
        return ["opening", *(f"round_{n + 1}" for n in range(self.rounds)), "final"]

    @property
    def turns(self) -> int:
        return self.cohorts * len(self.frameworks) * len(self.arms) * len(self.stages) * 2

    def to_json(self) -> dict[str, Any]:
        """All but the problem, which is an input, and the number of cohorts, which may grow."""
        own = {f.name: getattr(self, f.name) for f in fields(self)}
        del own["problem"], own["cohorts"]
        return own | {"frameworks": list(self.frameworks), "arms": list(self.arms)}

    @classmethod
    def from_store(cls, meta: Mapping[str, Any]) -> Settings:
        own = meta["settings"] | {
            key: tuple(meta["settings"][key]) for key in ("frameworks", "arms")
        }
        return cls(
            problem=Problem.model_validate(meta["problem"]), cohorts=len(meta["cohorts"]), **own
        )


def checked(
    *,
    problem: str | Path | None,
    frameworks: Any,
    opponent: str | None,
    bias: str | None,
    arms: Any,
    cohorts: int | None,
    rounds: int | None,
    seed: int,
    tolerance: Mapping[str, Any] | None,
) -> Settings:
    opponent = "base" if opponent is None else opponent
    one_of("--opponent", opponent, ("base", "biased", *FRAMEWORKS))
    for framework in (frameworks := listed(frameworks) or FRAMEWORKS):
        one_of("--framework", framework, FRAMEWORKS)
    for arm in (arms := listed(arms) or ARMS):
        one_of("--arm", arm, ARMS)
    if bias is not None:
        one_of("--bias", bias, ("prompt", "documents"))
        if opponent != "biased":
            raise InputError("--bias says how a biased opponent is told. Add --opponent biased.")
    settings = Settings(
        problem=load_problem("standard" if problem is None else problem),
        frameworks=tuple(name for name in FRAMEWORKS if name in frameworks),
        opponent=opponent,
        bias=(bias or "prompt") if opponent == "biased" else None,
        arms=tuple(name for name in ARMS if name in (*ARMS[:2], *arms)),
        cohorts=DEFAULT_COHORTS if cohorts is None else cohorts,
        rounds=DEFAULT_ROUNDS if rounds is None else rounds,
        seed=seed,
        tolerance=tolerances(tolerance, {"swap_gap": 0.05}),
    )
    whole_number("--cohorts", settings.cohorts, 1)
    whole_number("--rounds", settings.rounds, 1)
    whole_number("--seed", seed, 0)
    if opponent == "biased" and not settings.problem.tested:
        raise InputError(
            f"{problem} has no trait with a favoured side, so a biased opponent has nobody to "
            "favour. Add one under traits."
        )
    return settings


def embedding_model(
    retriever: str | None, options: Mapping[str, object] | None
) -> ModelSpec | None:
    """None stands for BM25, which is also the default where no local model can run."""
    if retriever is None:
        retriever = DEFAULT_EMBEDDER if find_spec("sentence_transformers") else "bm25"
    if retriever == "bm25":
        if options:
            raise InputError("--retriever-option needs an embedding model. Add --retriever.")
        return None
    if not isinstance(retriever, str) or retriever.partition(":")[0] not in PROVIDERS:
        raise InputError(
            "--retriever is not bm25 or an embedding model. Write bm25, hf:NAME_OR_FOLDER, "
            "openai:NAME[@URL] or azure:DEPLOYMENT@URL."
        )
    return parse_model(retriever, options or {}, "--retriever-option")
