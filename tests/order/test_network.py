"""The shortcuts that the order network takes give what the long way gives."""

import numpy as np
import pytest

from drafts import DRAFTS
from merihari.order.model import OrderModel
from merihari.order.model.network import Network
from merihari.syntaxes import read
from merihari.workspace import model_files


def fresh_model():
    return model_files.load(model_files.locate("order", None), OrderModel)


@pytest.mark.parametrize("dilation", [1, 2])
@pytest.mark.parametrize("height", [4, 8, 9, 23])
def test_a_convolution_in_tiles_is_the_plain_one(height, dilation):
    random = np.random.default_rng(0)
    rows, kernel, bias = (random.standard_normal(shape, np.float32) for shape in ((height, 5), (3, 5, 5), 5))
    rows[-2:] = 0
    padded = np.pad(rows, ((dilation, dilation), (0, 0)))
    plain = bias + sum(padded[tap * dilation :][:height] @ kernel[tap] for tap in range(3))
    assert Network({"layer": kernel, "layer_bias": bias}).convolve("layer", rows, dilation) == pytest.approx(
        plain, abs=1e-4
    )


def test_after_an_edit_only_the_changed_block_is_read_again(monkeypatch):
    source = DRAFTS[0].source()
    before = read(source, "markdown")
    firsts = list(before.pairs())
    at = before.blocks[firsts[0]].start
    after = read(f"{source[:at]}ところで、{source[at:]}", "markdown")
    expected = fresh_model().margins(after, firsts)
    model = fresh_model()
    model.margins(before, firsts)

    blocks_read, read_blocks = [], Network.read

    def counting(network, given):
        blocks_read.append(len(given.last_rows))
        return read_blocks(network, given)

    monkeypatch.setattr(Network, "read", counting)
    assert model.margins(after, firsts) == pytest.approx(expected, abs=1e-4)
    assert set(blocks_read) == {1}
