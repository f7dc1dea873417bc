"""The order network's operations on torch tensors, so that the steps that serve are the steps that are trained."""

from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from merihari.arrays import Arrays
from merihari.order.model.network import Network
from merihari.order.model.network_input import BlockInput, PlaceInput
from merihari.training.precision import PRECISION

_ROW_STEP = 256  # in half precision each new matrix shape compiles a kernel, so heights are rounded up to this

Input = TypeVar("Input", BlockInput, PlaceInput)


def as_tensors(given: Input) -> Input:
    tensors = (torch.from_numpy(np.ascontiguousarray(array)) for array in given)
    return type(given)(*(tensor.to(PRECISION) if tensor.is_floating_point() else tensor for tensor in tensors))


class TorchNetwork(Network, nn.Module):
    weights: Any

    def __init__(self, weights: Arrays, dropout: float) -> None:
        nn.Module.__init__(self)
        self.dropout = dropout
        self._shapes = {name: array.shape for name, array in weights.items()}
        self.weights = nn.ParameterDict()
        for name, array in weights.items():
            weight = torch.tensor(array, dtype=torch.float32)
            # Muon takes only matrices, so a convolution's three are stacked into one.
            self.weights[name] = weight.flatten(0, 1) if weight.ndim == 3 else weight

    def arrays(self) -> Arrays:
        """The weights, in the shapes that they were given in."""
        return {name: self.weights[name].detach().numpy().reshape(shape) for name, shape in self._shapes.items()}

    def linear(self, name: str, rows: Tensor) -> Tensor:
        kernel = self.weights[name].to(PRECISION)
        bias = self.weights[f"{name}_bias"].to(PRECISION)
        if PRECISION is torch.float32:
            return torch.addmm(bias, rows, kernel)
        padded = functional.pad(rows, (0, 0, 0, -len(rows) % _ROW_STEP))
        return torch.addmm(bias, padded, kernel)[: len(rows)]

    def embed(self, ids: Tensor) -> Tensor:
        return functional.embedding_bag(ids, self.weights["embedding"], mode="sum").to(PRECISION)

    def convolve(self, name: str, rows: Tensor, dilation: int) -> Tensor:
        before = functional.pad(rows, (0, 0, dilation, -dilation))
        after = functional.pad(rows, (0, 0, -dilation, dilation))
        return self.linear(name, self.join([before, rows, after]))

    def pool(self, rows: Tensor, shares: Tensor, bounds: Tensor) -> list[Tensor]:
        segments = torch.repeat_interleave(bounds.diff())
        zeros = torch.zeros(len(bounds) - 1, rows.shape[1])
        return [zeros.index_add(0, segments, (rows * share[:, None]).float()).to(PRECISION) for share in shares]

    def take(self, rows: Tensor, index: Tensor) -> Tensor:
        return rows.index_select(0, index).to(PRECISION)

    def join(self, parts: list[Tensor]) -> Tensor:
        return torch.cat(parts, dim=1)

    def relu(self, rows: Tensor) -> Tensor:
        return torch.relu(rows)

    def normalise(self, rows: Tensor) -> Tensor:
        return functional.layer_norm(rows, rows.shape[1:])

    def drop(self, rows: Tensor) -> Tensor:
        return functional.dropout(rows, self.dropout)
