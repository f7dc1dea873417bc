"""Trains the order network. Needs torch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from merihari.arrays import Arrays
from merihari.document.blocks import Kind
from merihari.messages import _
from merihari.order.model.exchanges import exchanged_places
from merihari.order.model.flat_blocks import KINDS, START, Floats, ranges
from merihari.order.model.lexicon import Lexicon
from merihari.order.model.measures import COUNT as MEASURES
from merihari.order.model.measures import measures
from merihari.order.model.network import DILATIONS
from merihari.order.model.network_input import WORD, NetworkInput, network_input
from merihari.order.model.placement import CODES, Mentions, Placements, both_orders, distinct
from merihari.training.checkpoints import Checkpoints
from merihari.training.order.batches import WORDS_IN_BATCH, Batch, Piece, draw_batch, running_shares
from merihari.training.order.optimiser import Optimiser
from merihari.training.order.regimens import Regimen
from merihari.training.order.tensors import LearningNetwork, as_tensors
from merihari.training.progress import progress

WIDTH, BLOCK, JOIN, TERM, PLACE, HIDDEN = 96, 128, 64, 64, 160, 64
# How much each side task counts beside the order of neighbours.
MOVES, ANY_TWO, NEXT_BLOCK, TERM_CODES = 1.2, 0.5, 0.1, 1.0
STEPS_BETWEEN_CHECKPOINTS = 500
_LAST_SPLITTING = 0.3  # training ends on more of the authors' own paragraphs
_GRAMMAR_WORDS = 300  # the commonest
_KERNELS = (
    *(f"convolution{layer}" for layer in range(len(DILATIONS))),
    *("block", "closing", "opening", "term", "antecedent", "place", "hidden"),
)


def train_network(
    pieces: Sequence[Piece], lexicon: Lexicon, regimen: Regimen, seed: int, start: Arrays, checkpoints: Checkpoints
) -> Arrays:
    """From the weights in `start`, or from nothing if it is empty. Stopping and resuming changes no weight."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the matrices are too small to share out, and one thread keeps the result seeded
    weights = _initial_weights(lexicon)
    weights |= {name: torch.tensor(array).float().requires_grad_() for name, array in start.items()}
    if not regimen.reads_antecedents:
        del weights["antecedent"], weights["antecedent_bias"]
    network = LearningNetwork(weights, regimen.dropout, np.random.default_rng(seed))
    optimiser, shares = Optimiser(weights, _KERNELS if regimen.uses_muon else (), regimen.decay), running_shares(pieces)
    steps = int(regimen.epochs * sum(piece.words for piece in pieces) / WORDS_IN_BATCH) + 1
    checkpoints = checkpoints.given(tuple(regimen), dict(start), steps)
    if saved := checkpoints.load("network"):
        optimiser.restore(saved)
    for step in progress(range(int(saved.get("steps", 0)), steps), _("Order: network")):
        network.random = random = np.random.default_rng([seed, step])
        batch = draw_batch(pieces, shares, regimen.splitting if step < 0.8 * steps else _LAST_SPLITTING, random)
        if batch.neighbours:
            torch.autograd.backward(_loss(network, batch, lexicon, regimen, random))
            optimiser.step(regimen.rate * min((step + 1) / 100, 1, 1.4 - 1.4 * step / steps))
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            checkpoints.save("network", {**optimiser.state(), "steps": np.array(step + 1)})
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items() if "guess" not in name}


def _loss(
    network: LearningNetwork, batch: Batch, lexicon: Lexicon, regimen: Regimen, random: np.random.Generator
) -> Tensor:
    (paired, index), (moved, moved_index, counted) = both_orders(*batch.windows), exchanged_places(batch.exchanges)
    places, merged = distinct(np.vstack([paired, moved]))
    index, moved_index = merged[index], merged[len(paired) + moved_index]
    placed = Placements(Mentions(batch.flat, lexicon), places)
    given = network_input(placed, lexicon, measures(placed))
    _blur(given, regimen, random)
    published = index[: batch.neighbours, 0, 1]
    terms, _ = ranges(given.term_bounds[published], np.diff(given.term_bounds)[published])
    given = as_tensors(given)
    output = network.run(given)

    totals = output.scores.float()[index].sum(dim=2)
    mistakes = functional.softplus(totals[:, 1] - totals[:, 0])
    worth = torch.from_numpy(_worth(batch, regimen))
    order = mistakes[: batch.neighbours, 0] @ worth + ANY_TWO * mistakes[batch.neighbours :, 1].sum()
    totals = (output.scores.float()[moved_index, 0] * torch.from_numpy(counted)[:, None]).sum(dim=2)
    order = order + MOVES * functional.softplus(totals[:, 1] - totals[:, 0]).sum()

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


def _blur(given: NetworkInput, regimen: Regimen, random: np.random.Generator) -> None:
    ranks, draws = given.ids[:, 0] - WORD, random.random(len(given.ids))
    chances = np.where((ranks > 0) & (ranks <= _GRAMMAR_WORDS), regimen.grammar_dropout, regimen.subject_dropout) * (
        ranks >= 0
    )
    given.ids[draws < chances, 0] = WORD
    given.ids[draws < regimen.letter_dropout * chances, 2] = 0
    given.measures[:] += regimen.measure_noise * random.standard_normal(given.measures.shape, np.float32)


def _worth(batch: Batch, regimen: Regimen) -> Floats:
    flat, before = batch.flat, batch.windows.before[: batch.neighbours]
    opens = (flat.latest(Kind.PARAGRAPH)[before] <= flat.latest(START)[before]) & batch.from_start[before + 1]
    in_section = np.where(flat.kinds[before] == Kind.HEADING, regimen.section_weight, 1)
    return np.where(opens, regimen.opening_weight, in_section).astype(np.float32)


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
        "antecedent": (WIDTH, TERM),
        "place": (3 * BLOCK + 2 * JOIN + TERM + MEASURES, PLACE), "hidden": (PLACE, HIDDEN), "score": (HIDDEN, 2),
        "guess": (WIDTH, CODES // 2),
    }).items():  # fmt: skip
        weights[name] = torch.randn(shape) * 0.6 / float(np.prod(shape[:-1])) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(shape[-1])
    weights["place"][-MEASURES:] *= 5  # few beside the rest, yet the first thing worth learning
    return {name: weight.requires_grad_() for name, weight in weights.items()}
