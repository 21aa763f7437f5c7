"""PyTorch's losses, and their gradients by autograd, are the oracle."""

import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose

import mlcore

pytestmark = pytest.mark.torch

every_kind = pytest.mark.parametrize(
    ("scale", "dtype", "reduction"),
    list(itertools.product([1, 30, 1000], [np.float64, np.float32], ["mean", "sum", "none"])),
)


def scores(shape, scale=3, dtype=np.float64):
    return np.random.default_rng(0).uniform(-scale, scale, shape).astype(dtype)


def by_autograd(torch, loss, z, target, reduction):
    """The loss, and the gradient of its total."""
    z = torch.tensor(z, requires_grad=True)
    value = loss(reduction=reduction)(z, torch.tensor(target))
    value.sum().backward()
    return value.detach().numpy(), z.grad.numpy()


def assert_agree(ours, theirs, largest=1):
    """PyTorch subtracts numbers as large as `largest`, and so can round a tiny result to 0."""
    assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
    eps = np.finfo(theirs.dtype).eps
    assert_allclose(ours, theirs, rtol=16 * eps, atol=4 * eps * largest)


@every_kind
@pytest.mark.parametrize("classes", [2, 10])
def test_cross_entropy_and_its_gradient(torch, classes, scale, dtype, reduction):
    z, y = scores((50, classes), scale, dtype), np.arange(50) % classes
    loss, gradient = by_autograd(torch, torch.nn.CrossEntropyLoss, z, y, reduction)
    assert_agree(mlcore.cross_entropy(z, y, reduction), loss)
    assert_agree(mlcore.cross_entropy_gradient(z, y, reduction), gradient)
    assert_agree(-mlcore.log_likelihood(z, y, reduction), loss)


@every_kind
def test_binary_cross_entropy_and_its_gradient(torch, scale, dtype, reduction):
    z, y = scores(48, scale, dtype), np.tile([0, 1, 0.25], 16).astype(dtype)
    loss, gradient = by_autograd(torch, torch.nn.BCEWithLogitsLoss, z, y, reduction)
    assert_agree(mlcore.binary_cross_entropy(z, y, reduction), loss, largest=scale)
    assert_agree(mlcore.binary_cross_entropy_gradient(z, y, reduction), gradient)


@every_kind
def test_cross_entropy_to_a_soft_target(torch, scale, dtype, reduction):
    z, p = scores((50, 4), scale, dtype), np.tile([0.5, 0, 0.125, 0.375], (50, 1)).astype(dtype)
    loss, _ = by_autograd(torch, torch.nn.CrossEntropyLoss, z, p, reduction)
    assert_agree(mlcore.soft_cross_entropy(z, p, reduction), loss)


def test_the_jacobian_and_the_sigmoids_slope(torch):
    z, jacobian = scores(6), torch.autograd.functional.jacobian
    theirs = jacobian(lambda row: row.softmax(dim=0), torch.tensor(z))
    assert_agree(mlcore.softmax_jacobian(z), theirs.numpy())
    theirs = jacobian(torch.sigmoid, torch.tensor(z)).diagonal()
    assert_agree(mlcore.sigmoid_derivative(z), theirs.numpy())


def test_entropy_and_the_kl_divergence(torch):
    p, q = torch.tensor(scores((2, 20, 5))).softmax(dim=-1)
    P, Q = torch.distributions.Categorical(p), torch.distributions.Categorical(q)
    assert_agree(mlcore.entropy(p), P.entropy().numpy())
    assert_agree(mlcore.kl_divergence(p, q), torch.distributions.kl_divergence(P, Q).numpy())


def test_autograd_finds_no_slope_at_a_fit(torch):
    X, y = scores((60, 2)), np.arange(60) % 3
    model = mlcore.fit(X, y)
    intercept, coef = (torch.tensor(a, requires_grad=True) for a in (model.intercept, model.coef))
    torch.nn.CrossEntropyLoss()(intercept + torch.tensor(X) @ coef.T, torch.tensor(y)).backward()
    assert abs(model.coef).max() > 0.01
    assert max(intercept.grad.abs().max(), coef.grad.abs().max()) < 1e-10
