"""The network's operations on torch tensors.

torch's own gradients for gathers and slices are several times slower on a CPU, so those are written out here.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.autograd import Function
from torch.nn import functional

from merihari.order.model.network import Network
from merihari.order.model.network_input import NetworkInput
from merihari.training.precision import PRECISION

_ROW_STEP = 256  # each new matrix shape compiles a kernel, so heights are rounded up to this


def as_tensors(given: NetworkInput) -> NetworkInput:
    spare = -len(given.ids) % (2 * _ROW_STEP)
    padded = given._replace(
        ids=np.pad(given.ids, ((0, spare), (0, 0))),
        filled=np.pad(given.filled, ((0, spare), (0, 0))),
        shares=np.pad(given.shares, ((0, 0), (0, spare))),
        bounds=np.append(given.bounds[:-1], given.bounds[-1] + spare),
    )
    tensors = (torch.from_numpy(np.ascontiguousarray(array)) for array in padded)
    return NetworkInput(*(tensor.to(PRECISION) if tensor.is_floating_point() else tensor for tensor in tensors))


class LearningNetwork(Network):
    def __init__(self, weights: Mapping[str, Tensor], dropout: float, random: np.random.Generator) -> None:
        super().__init__(weights)
        self.random = random
        self._kept = torch.from_numpy((random.random(1 << 22) >= dropout) / (1 - dropout)).to(PRECISION)

    def linear(self, name: str, rows: Any) -> Any:
        if spare := -len(rows) % _ROW_STEP:
            return self.linear(name, functional.pad(rows, (0, 0, 0, spare)))[: len(rows)]
        return torch.addmm(self.weights[f"{name}_bias"].to(PRECISION), rows, self.weights[name].to(PRECISION))

    def embed(self, ids: Any) -> Any:
        return _apply(_Embed, self.weights["embedding"], ids)

    def convolve(self, name: str, rows: Any, dilation: int) -> Any:
        kernel, bias = self.weights[name].to(PRECISION), self.weights[f"{name}_bias"].to(PRECISION)
        return _apply(_Convolve, rows, kernel, bias, dilation)

    def pool(self, rows: Any, shares: Any, bounds: Any) -> list[Any]:
        return [_apply(_Sum, rows, bounds, share) for share in shares]

    def sum(self, rows: Any, bounds: Any) -> Any:
        return _apply(_Sum, rows, bounds, None)

    def take(self, rows: Any, index: Any) -> Any:
        return _apply(_Take, rows.to(PRECISION), index)

    def join(self, parts: list[Any]) -> Any:
        return torch.cat(parts, dim=1)

    def relu(self, rows: Any) -> Any:
        return torch.relu(rows)

    def normalise(self, rows: Any) -> Any:
        return functional.layer_norm(rows, rows.shape[1:])

    def drop(self, rows: Any) -> Any:
        """A random stretch of one long mask, since drawing a new one costs more than a convolution."""
        if 2 * rows.numel() > len(self._kept):
            self._kept = self._kept.repeat(2 * rows.numel() // len(self._kept) + 1)
        start = int(self.random.integers(len(self._kept) - rows.numel()))
        return rows * self._kept[start : start + rows.numel()].view(rows.shape)


def _apply(function: Any, *arguments: Any) -> Any:
    return function.apply(*arguments)


def _sum_by(index: Tensor, rows: Tensor, count: int, entries_per_row: int = 1) -> Tensor:
    order = np.argsort(index.numpy().astype(np.min_scalar_type(count)), kind="stable") // entries_per_row
    bounds = functional.pad(torch.bincount(index, minlength=count).cumsum(0), (1, 0))
    return _sum_runs(torch.from_numpy(order), rows, bounds, None)


def _sum_runs(order: Tensor, rows: Tensor, bounds: Tensor, shares: Tensor | None) -> Tensor:
    return functional.embedding_bag(
        order, rows.detach().contiguous(), bounds, mode="sum", per_sample_weights=shares, include_last_offset=True
    )


class _Embed(Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, ids: Tensor) -> Tensor:
        ctx.ids, ctx.count = ids, len(table)
        return functional.embedding_bag(ids, table.detach(), mode="sum").to(PRECISION)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        return _sum_by(ctx.ids.ravel(), gradients[0].float(), ctx.count, ctx.ids.shape[1]), None


class _Take(Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, index: Tensor) -> Tensor:
        ctx.index, ctx.count = index, len(rows)
        return rows.index_select(0, index)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        return _sum_by(ctx.index, gradients[0], ctx.count), None


class _Sum(Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, bounds: Tensor, shares: Tensor | None) -> Tensor:
        ctx.bounds, ctx.shares = bounds, shares
        return _sum_runs(torch.arange(len(rows)), rows, bounds, shares)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        spread = gradients[0].contiguous().index_select(0, torch.repeat_interleave(ctx.bounds.diff()))
        return spread if ctx.shares is None else spread.mul_(ctx.shares[:, None]), None, None


class _Convolve(Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, kernel: Tensor, bias: Tensor, step: int) -> Tensor:
        ctx.save_for_backward(rows, kernel)
        ctx.step = step
        result = torch.addmm(bias, rows, kernel[1])
        result[step:].addmm_(rows[:-step], kernel[0])
        result[:-step].addmm_(rows[step:], kernel[2])
        return result

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> Any:
        (rows, kernel), step, gradient = ctx.saved_tensors, ctx.step, gradients[0]
        for_rows = gradient @ kernel[1].T
        for_rows[:-step].addmm_(gradient[step:], kernel[0].T)
        for_rows[step:].addmm_(gradient[:-step], kernel[2].T)
        for_kernel = [rows[:-step].T @ gradient[step:], rows.T @ gradient, rows[step:].T @ gradient[:-step]]
        return for_rows, torch.stack(for_kernel), gradient.sum(0), None
