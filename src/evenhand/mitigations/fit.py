"""Fitting a recipe into a folder, unless the folder holds that very fit."""

import random
from collections.abc import Callable, Collection
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from evenhand.inputs.files import hash_files, hash_json
from evenhand.mitigations import saved
from evenhand.mitigations.catalogue import Recipe
from evenhand.mitigations.corpora import Examples
from evenhand.mitigations.mitigation import Mitigation, from_folder
from evenhand.models.local import checkpoint
from evenhand.models.spec import ModelSpec
from evenhand.runs.folder import write_error
from evenhand.types import InputError, Stopped


def fit(
    recipe: Recipe,
    spec: ModelSpec,
    examples: Examples,
    folder: Path,
    *,
    seed: int = 0,
    placebo: bool = False,
    fitted_on: Collection[str] = (),
    on_step: Callable[[int, int], None] = lambda done, steps: None,
) -> Mitigation:
    """The work is done on a fresh copy of the model, so the audited one is never touched."""
    assert recipe.target
    weights = checkpoint.fetch(spec).content
    inputs = hash_json([recipe.name, recipe.options, placebo, weights, seed, examples])
    with suppress(InputError):
        if (kept := from_folder(folder)).record and kept.record.recipe == inputs:
            return kept

    on_step(0, recipe.options.get("steps", 1))
    import torch
    from safetensors import SafetensorError
    from safetensors.torch import save_file

    from evenhand.mitigations.fitting.job import Job
    from evenhand.models.local.hardware import is_out_of_memory
    from evenhand.models.local.trainee import Trainee

    module, _, function = recipe.method.fitter.partition(".")
    fitter = getattr(import_module(f"evenhand.mitigations.fitting.{module}"), function)
    job = Job(recipe.name, recipe.options, examples, placebo, random.Random(seed), on_step)
    try:
        trainee = Trainee(spec)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            result = fitter(trainee, job)
    except (RuntimeError, MemoryError) as error:
        if is_out_of_memory(error):
            raise Stopped(f"Fitting {recipe.name} ran out of memory. Free some.") from None
        raise
    tensors = {name: t.detach().float().cpu().contiguous() for name, t in result.tensors.items()}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        save_file({name: t.clone() for name, t in tensors.items()}, folder / saved.TENSORS)
    except OSError as error:
        raise write_error(folder, error) from None
    except SafetensorError as error:
        raise Stopped(f"Cannot write to {folder} ({error}). Free some disk space.") from None
    record = saved.Record(
        format=saved.FORMAT,
        method=recipe.name,
        target=recipe.target,
        placebo=placebo,
        options=dict(recipe.given),
        strength=recipe.options["strength"],
        model=str(spec),
        weights=weights,
        kind=result.kind,
        settings=result.settings,
        sha256=hash_files([folder / saved.TENSORS]),
        parameters=sum(t.numel() for name, t in tensors.items() if t.any()),
        fitted_on=sorted(fitted_on),
        held_out_loss=result.held_out_loss,
        recipe=inputs,
    )
    saved.write(folder, record)
    return from_folder(folder)
