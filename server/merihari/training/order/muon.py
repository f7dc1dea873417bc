"""The Muon optimiser (Jordan and others, 2024), which gets further in an epoch than Adam does.

torch's own takes only matrices, and a convolution's kernel has three axes.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from merihari.training.precision import PRECISION

_MOMENTUM = 0.95
_ROUNDS = 4
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315  # a polynomial that draws every singular value towards 1
_ADAMS_STEP = 0.2  # the usual size of one, so that both take the same rate


class Muon:
    def __init__(self, kernels: Sequence[Tensor], decay: float) -> None:
        self._kernels, self._decay = kernels, decay
        self._momenta = [torch.zeros_like(kernel) for kernel in kernels]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Uses up the gradients."""
        for kernel, momentum in zip(self._kernels, self._momenta, strict=True):
            assert kernel.grad is not None
            momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
            change = _orthogonal(kernel.grad.lerp(momentum, _MOMENTUM).flatten(0, -2).to(PRECISION).T.contiguous())
            size = rate * _ADAMS_STEP * change.shape[1] ** 0.5
            kernel.mul_(1 - rate * self._decay).add_(change.T.reshape(kernel.shape).float(), alpha=-size)
            kernel.grad = None


def _orthogonal(matrix: Tensor) -> Tensor:
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(square, square, square, beta=_CUBIC, alpha=_QUINTIC), matrix, beta=_LINEAR
        )
    return matrix
