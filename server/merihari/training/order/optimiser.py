"""AdamW, with Muon (Jordan and others, 2024) for some kernels: it gets further in an epoch than Adam does.

torch's own Muon takes only matrices, and a convolution's kernel has three axes.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from numpy.typing import NDArray
from torch import Tensor

from merihari.arrays import Arrays, group, prefixed
from merihari.training.precision import PRECISION

_MOMENTUM = 0.95
_ROUNDS = 4
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315  # a polynomial that draws every singular value towards 1
_ADAMS_STEP = 0.2  # the usual size of one, so that both take the same rate


class Optimiser:
    def __init__(self, weights: Mapping[str, Tensor], kernels: Sequence[str], decay: float) -> None:
        self._weights, self._decay = weights, decay
        self._momenta = {name: torch.zeros_like(weights[name]) for name in kernels}
        others = [weight for name, weight in weights.items() if name not in ("embedding", *kernels)]
        groups: list[dict[str, Any]] = [{"params": [weights["embedding"]]}, {"params": others}]
        self._adam = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Uses up the gradients."""
        torch.nn.utils.clip_grad_norm_([weight for name, weight in self._weights.items() if name != "embedding"], 1.0)
        self._adam.param_groups[0]["lr"], self._adam.param_groups[1]["lr"] = 3 * rate, rate
        self._adam.step()
        self._adam.zero_grad()
        for name, momentum in self._momenta.items():
            kernel = self._weights[name]
            assert kernel.grad is not None
            momentum.lerp_(kernel.grad, 1 - _MOMENTUM)
            change = _orthogonal(kernel.grad.lerp(momentum, _MOMENTUM).flatten(0, -2).to(PRECISION).T.contiguous())
            size = rate * _ADAMS_STEP * change.shape[1] ** 0.5
            kernel.mul_(1 - rate * self._decay).add_(change.T.reshape(kernel.shape).float(), alpha=-size)
            kernel.grad = None

    def state(self) -> Arrays:
        """The weights, and all that the next step depends on."""
        arrays: dict[str, NDArray[Any]] = {}
        for name, weight in self._weights.items():
            own = {"momentum": self._momenta[name]} if name in self._momenta else self._adam.state[weight]
            arrays |= prefixed(name, {part: t.detach().numpy() for part, t in {"weight": weight, **own}.items()})
        return arrays

    @torch.no_grad()
    def restore(self, state: Arrays) -> None:
        for name, weight in self._weights.items():
            own = {part: torch.tensor(array) for part, array in group(state, name).items()}
            weight.copy_(own.pop("weight"))
            if name in self._momenta:
                self._momenta[name] = own["momentum"]
            else:
                self._adam.state[weight] = own


def _orthogonal(matrix: Tensor) -> Tensor:
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ROUNDS):
        square = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(square, square, square, beta=_CUBIC, alpha=_QUINTIC), matrix, beta=_LINEAR
        )
    return matrix
