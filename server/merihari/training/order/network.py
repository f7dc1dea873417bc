"""Trains the order network. Needs torch."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from merihari.order.lexicon import Lexicon
from merihari.order.measures import COUNT as MEASURES
from merihari.order.measures import measures
from merihari.order.network import DILATIONS
from merihari.order.network_input import WORD, network_input
from merihari.order.placement import CODES, Mentions, Placements, both_orders
from merihari.order.sheet import KINDS, ranges
from merihari.storage import Arrays
from merihari.training.order.batches import WORDS_IN_BATCH, Batch, Piece, batches
from merihari.training.order.tensors import LearningNetwork, as_tensors
from merihari.training.progress import progress

WIDTH, BLOCK, JOIN, TERM, PLACE, HIDDEN = 96, 128, 64, 64, 160, 64
RATE, DECAY, DROPOUT, WORD_DROPOUT = 2e-3, 0.05, 0.1, 0.1
# How much each side task counts beside the order of neighbours.
ANY_TWO, NEXT_BLOCK, TERM_CODES = 0.5, 0.1, 1.0
_NEVER_DROPPED = 300  # the commonest words, which carry the grammar


def train_network(pieces: Sequence[Piece], lexicon: Lexicon, epochs: float, seed: int) -> Arrays:
    *_, weights = learning(pieces, lexicon, epochs, seed)
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items() if "guess" not in name}


def learning(pieces: Sequence[Piece], lexicon: Lexicon, epochs: float, seed: int) -> Iterator[dict[str, Tensor]]:
    """The weights after each step."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the matrices are too small to share out, and one thread keeps the result seeded
    random = np.random.default_rng(seed)
    weights = _initial_weights(lexicon)
    network = LearningNetwork(weights, DROPOUT, random)
    layers = [weight for name, weight in weights.items() if name != "embedding"]
    groups: list[dict[str, Any]] = [{"params": [weights["embedding"]], "lr": 3 * RATE}, {"params": layers}]
    optimiser = torch.optim.AdamW(groups, RATE, (0.9, 0.98), weight_decay=DECAY, fused=True)
    steps = int(epochs * sum(piece.words for piece in pieces) / WORDS_IN_BATCH) + 1
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / 100, 1, 1.4 - 1.4 * step / steps)
    )
    for batch in progress(batches(pieces, steps, random), "Order: network", steps):
        if batch.neighbours:
            torch.autograd.backward(_loss(network, batch, lexicon, random))
            torch.nn.utils.clip_grad_norm_(layers, 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
        yield weights


def _loss(network: LearningNetwork, batch: Batch, lexicon: Lexicon, random: np.random.Generator) -> Tensor:
    places, index = both_orders(*batch.windows)
    placed = Placements(Mentions(batch.sheet, lexicon), places)
    given = network_input(placed, lexicon, measures(placed))
    given.ids[(random.random(len(given.ids)) < WORD_DROPOUT) & (given.ids[:, 0] > WORD + _NEVER_DROPPED), 0] = WORD
    published = index[: batch.neighbours, 0, 1]
    terms, _ = ranges(given.term_bounds[published], np.diff(given.term_bounds)[published])
    given = as_tensors(given)
    output = network.run(given)

    totals = output.scores.float()[index].sum(dim=2)
    mistakes = functional.softplus(totals[:, 1] - totals[:, 0])
    order = mistakes[: batch.neighbours, 0].sum() + ANY_TWO * mistakes[batch.neighbours :, 1].sum()

    # Two side tasks give each word and block more to learn from than one bit a pair.
    block, _, right = given.neighbours[:, published]
    joins = network.take(output.closings, block).float() @ network.take(output.openings, right).float().T / 4
    joins, own = joins.masked_fill(block[:, None] == right, -30), torch.arange(len(block))
    next_block = functional.cross_entropy(joins, own) + functional.cross_entropy(joins.T, own)
    guesses = network.linear("guess", network.take(output.words, given.term_rows[terms]))
    term_codes = functional.cross_entropy(guesses.float(), given.term_codes[terms] // 2, reduction="sum") / (
        len(terms) + 1
    )
    loss: Tensor = order / batch.neighbours + NEXT_BLOCK * next_block / 2 + TERM_CODES * term_codes
    return loss


def _initial_weights(lexicon: Lexicon) -> dict[str, Tensor]:
    embedding = torch.randn(WORD + int(lexicon.common.max()) + 1, WIDTH) * 0.08
    embedding[: 2 * KINDS + 1] *= 5
    known = np.flatnonzero(lexicon.common)
    embedding[WORD + lexicon.common[known].astype(np.int64), : lexicon.topics.shape[1]] = (
        torch.from_numpy(lexicon.topics[known]) / 85
    )
    weights = {"embedding": embedding, "codes": torch.randn(CODES, TERM) * 0.3, "far_kinds": torch.zeros(KINDS, PLACE)}
    shapes = {f"convolution{layer}": (3, WIDTH, WIDTH) for layer in range(len(DILATIONS))}
    for name, shape in (shapes | {
        "block": (5 * WIDTH, BLOCK), "closing": (BLOCK, JOIN), "opening": (BLOCK, JOIN), "term": (WIDTH, TERM),
        "place": (3 * BLOCK + 2 * JOIN + TERM + MEASURES, PLACE), "hidden": (PLACE, HIDDEN), "score": (HIDDEN, 2),
        "guess": (WIDTH, CODES // 2),
    }).items():  # fmt: skip
        weights[name] = torch.randn(shape) * 0.6 / float(np.prod(shape[:-1])) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(shape[-1])
    weights["place"][-MEASURES:] *= 5  # few beside the rest, yet the first thing worth learning
    return {name: weight.requires_grad_() for name, weight in weights.items()}
