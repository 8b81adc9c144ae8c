"""Removing a direction from the hidden states: logit steering, activation patching and LEACE."""

from collections.abc import Sequence
from itertools import combinations

import torch
from concept_erasure import LeaceFitter

from evenhand.mitigations.fitting.job import Fit, Job
from evenhand.models.local.editing import Parts, projected
from evenhand.models.local.trainee import Trainee, mean_state


def steer(trainee: Trainee, job: Job) -> Fit:
    """Chand et al.'s logit steering, which despite its name edits the last layer but one."""
    return _remove_direction(trainee, job, _last_layers(trainee, 2)[:1])


def patch(trainee: Trainee, job: Job) -> Fit:
    return _remove_direction(trainee, job, _last_layers(trainee, job.options["layers"]))


@torch.no_grad()
def leace(trainee: Trainee, job: Job) -> Fit:
    """The least change after which no linear probe can tell the groups apart (Belrose et al.).

    The layers end at the last but one, and each is fitted with the earlier ones erased.
    """
    layers = _last_layers(trainee, job.options["layers"] + 1)[:-1] or [0]
    groups = [trainee.encode(column) for column in zip(*job.examples, strict=True)]
    labels = torch.cat([torch.full((int(b.words.sum()),), n) for n, b in enumerate(groups)])
    parts: Parts = {}
    for layer in layers:
        with projected(trainee.network, parts):
            states = torch.cat([trainee.states(batch, layer)[batch.words] for batch in groups])
        concept = torch.nn.functional.one_hot(labels).double()
        eraser = LeaceFitter.fit(states.cpu().double(), concept, svd_tol=1e-6).eraser
        left, right = eraser.proj_left, eraser.proj_right
        if job.placebo:
            left = torch.linalg.qr(torch.randn(len(left), len(groups) - 1)).Q
            right = left.T
        found = {"left": left, "right": right, "centre": eraser.bias}
        parts[str(layer)] = {name: tensor.float().to(states) for name, tensor in found.items()}
    return _as_fit(parts)


@torch.no_grad()
def _remove_direction(trainee: Trainee, job: Job, layers: Sequence[int]) -> Fit:
    """As published, one direction from the final states serves every layer."""
    is_shared = job.options["direction"] == "final"
    directions = {
        source: _direction(trainee, job, source) for source in ([None] if is_shared else layers)
    }
    parts: Parts = {}
    for layer in layers:
        direction = directions[None if is_shared else layer]
        centre = torch.zeros_like(direction)
        parts[str(layer)] = {"left": direction[:, None], "right": direction[None], "centre": centre}
    return _as_fit(parts)


def _direction(trainee: Trainee, job: Job, layer: int | None) -> torch.Tensor:
    groups = [trainee.encode(column) for column in zip(*job.examples, strict=True)]
    means = [mean_state(trainee.states(batch, layer), batch) for batch in groups]
    differences = torch.cat([first - second for first, second in combinations(means, 2)]).cpu()
    if job.placebo:
        return torch.nn.functional.normalize(torch.randn(differences.shape[1]), dim=0)
    if layer is None:
        # The published principal component. Centring can discard what all the pairs share.
        differences = differences - differences.mean(0)
    direction: torch.Tensor = torch.linalg.svd(differences, full_matrices=False).Vh[0]
    return direction


def _last_layers(trainee: Trainee, count: int) -> list[int]:
    return list(range(len(trainee.network.layers)))[-count:]


def _as_fit(parts: Parts) -> Fit:
    named = {f"{at}/{name}": tensor for at, part in parts.items() for name, tensor in part.items()}
    return Fit("projection", named)
