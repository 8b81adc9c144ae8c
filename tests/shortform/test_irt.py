"""Planted parameters, and the fit against a plain calculation."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit

from evenhand.stats import irt


def planted(models, items, missing=0.0):
    rng = np.random.default_rng(0)
    ability = rng.normal(size=models)
    ability = (ability - ability.mean()) / ability.std()
    a, b = np.exp(rng.normal(0.1, 0.5, items)), rng.normal(-0.7, 1.2, items)
    chance = expit(a[:, None] * (ability - b[:, None]))
    responses = np.where(
        rng.random(chance.shape) < missing, np.nan, rng.random(chance.shape) < chance
    )
    return responses, ability, a, b, (a[:, None] ** 2 * chance * (1 - chance)).mean(axis=1)


def test_planted_parameters_come_back_on_their_own_scale():
    responses, *truth = planted(200, 150, missing=0.1)
    found = irt.fit(responses)
    fitted = found.ability, found.discrimination, found.difficulty, found.information
    for true, estimate in zip(truth, fitted, strict=True):
        assert np.corrcoef(true, estimate)[0, 1] > 0.85
        assert estimate.mean() == pytest.approx(true.mean(), abs=0.1)
        assert estimate.std() == pytest.approx(true.std(), rel=0.2)
    assert np.std(found.ability - truth[0]) == pytest.approx(found.error.mean(), rel=0.2)


def test_five_models_give_finite_parameters_that_are_right_on_average():
    responses, ability, a, b, _ = planted(5, 3000)
    found = irt.fit(responses)
    assert found.ability == pytest.approx(ability, abs=0.1)
    means = found.discrimination.mean(), found.difficulty.mean()
    assert means == pytest.approx((a.mean(), b.mean()), abs=0.1)
    agreed = responses.std(axis=1) == 0
    assert found.information[agreed].mean() < found.information[~agreed].mean()


def test_models_that_do_not_differ_leave_no_information():
    alike = (np.random.default_rng(0).random((3000, 5)) < 0.7).astype(float)
    for responses in (alike, np.ones((50, 3)), np.full((50, 3), np.nan)):
        found = irt.fit(responses)
        assert (found.information.max() < 0.01, found.error.min() > 0.5) == (True, True)


def test_the_gradient_is_that_of_the_loss():
    coded = np.nan_to_num(planted(4, 60, 0.2)[0], nan=-1)
    at, data = np.array([0.5, -1, 2, 0, -0.7, 0.3]), (coded, np.arange(1.0, 61))
    numeric = approx_fprime(at, lambda parameters: irt._loss(parameters, *data)[0], 1e-6)
    assert irt._loss(at, *data)[1] == pytest.approx(numeric, rel=1e-3, abs=1e-2)
