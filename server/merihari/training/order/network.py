"""Trains the order network. Needs torch."""

from collections.abc import Sequence
from io import BytesIO
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import AdamW, Muon, Optimizer
from torch.optim.lr_scheduler import LambdaLR

from merihari.arrays import Arrays
from merihari.document.blocks import Kind
from merihari.messages import _
from merihari.order.model.exchanges import both_orders, distinct, exchanged_places
from merihari.order.model.flat_blocks import KINDS, START, Floats, Ints, ranges
from merihari.order.model.measures import COUNT as MEASURES
from merihari.order.model.measures import measures
from merihari.order.model.mentions import CODES, Mentions, SharedTerms, WordStatistics
from merihari.order.model.network import DILATIONS, Output, Reading
from merihari.order.model.network_input import WORD, BlockInput, PlaceInput, block_input, place_input
from merihari.training.checkpoints import Checkpoints
from merihari.training.order.batches import WORDS_IN_BATCH, Batch, Piece, draw_batch, running_shares
from merihari.training.order.hyperparameters import Hyperparameters
from merihari.training.order.torch_network import TorchNetwork, as_tensors
from merihari.training.progress import progress

WIDTH, BLOCK, JOIN, TERM, PLACE, HIDDEN = 96, 128, 64, 64, 160, 64
# How much each side task counts beside the order of neighbours.
MOVES, ANY_TWO, NEXT_BLOCK, TERM_CODES = 1.2, 0.5, 0.1, 1.0
STEPS_BETWEEN_CHECKPOINTS = 500
_WARM_UP_STEPS = 100
_LAST_SPLITTING = 0.3  # training ends on more of the authors' own paragraphs
_GRAMMAR_WORDS = 300  # the commonest
_MUON_LAYERS = (
    *(f"convolution{layer}" for layer in range(len(DILATIONS))),
    *("block", "closing", "opening", "term", "antecedent", "place", "hidden"),
)


def train_network(
    pieces: Sequence[Piece],
    lexicon: WordStatistics,
    hyper: Hyperparameters,
    seed: int,
    start: Arrays,
    checkpoints: Checkpoints,
) -> Arrays:
    """From the weights in `start`, or from nothing if it is empty. Stopping and resuming changes no weight."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)  # the matrices are too small to share out, and one thread keeps the result seeded
    weights = {**_initial_weights(lexicon), **start}
    if not hyper.reads_antecedents:
        del weights["antecedent"], weights["antecedent_bias"]
    network = TorchNetwork(weights, hyper.dropout)
    clipped = [weight for name, weight in network.weights.items() if name != "embedding"]

    steps = int(hyper.epochs * sum(piece.words for piece in pieces) / WORDS_IN_BATCH) + 1
    optimizers = _optimizers(network, hyper)
    schedules = [LambdaLR(optimizer, lambda step: _rate_factor(step, steps)) for optimizer in optimizers]
    stateful = [network, *optimizers, *schedules]
    checkpoints = checkpoints.given(tuple(hyper), dict(start), steps)
    _restore(stateful, checkpoints)

    shares = running_shares(pieces)
    for step in progress(range(schedules[0].last_epoch, steps), _("Order: network")):
        random = np.random.default_rng([seed, step])
        splitting = hyper.splitting if step < 0.8 * steps else _LAST_SPLITTING
        batch = draw_batch(pieces, shares, splitting, random)
        network.zero_grad()
        if batch.neighbours:
            torch.autograd.backward(_loss(network, batch, lexicon, hyper, random))
            nn.utils.clip_grad_norm_(clipped, 1.0)
        for optimizer, schedule in zip(optimizers, schedules, strict=True):
            optimizer.step()
            schedule.step()
        if (step + 1) % STEPS_BETWEEN_CHECKPOINTS == 0 or step + 1 == steps:
            _save(stateful, checkpoints)
    return {name: array.astype(np.float16) for name, array in network.arrays().items() if "guess" not in name}


def _initial_weights(lexicon: WordStatistics) -> Arrays:
    embedding = torch.randn(WORD + int(lexicon.common.max()) + 1, WIDTH) * 0.08
    embedding[: 2 * KINDS + 1] *= 5
    known = np.flatnonzero(lexicon.common)
    topics = torch.from_numpy(lexicon.topics[known]) / 85
    embedding[WORD + lexicon.common[known].astype(np.int64), : topics.shape[1]] = topics
    weights = {"embedding": embedding, "codes": torch.randn(CODES, TERM) * 0.3, "far_kinds": torch.zeros(KINDS, PLACE)}
    shapes = {
        **{f"convolution{layer}": (3, WIDTH, WIDTH) for layer in range(len(DILATIONS))},
        "block": (5 * WIDTH, BLOCK),
        "closing": (BLOCK, JOIN),
        "opening": (BLOCK, JOIN),
        "term": (WIDTH, TERM),
        "antecedent": (WIDTH, TERM),
        "place": (3 * BLOCK + 2 * JOIN + TERM + MEASURES, PLACE),
        "hidden": (PLACE, HIDDEN),
        "score": (HIDDEN, 2),
        "guess": (WIDTH, CODES // 2),
    }
    for name, shape in shapes.items():
        weights[name] = torch.randn(shape) * 0.6 / float(np.prod(shape[:-1])) ** 0.5
        weights[f"{name}_bias"] = torch.zeros(shape[-1])
    weights["place"][-MEASURES:] *= 5  # few beside the rest, yet the first thing worth learning
    return {name: weight.numpy() for name, weight in weights.items()}


def _optimizers(network: TorchNetwork, hyper: Hyperparameters) -> list[Optimizer]:
    weights = dict(network.weights)
    rate, decay = hyper.learning_rate, hyper.weight_decay
    optimizers: list[Optimizer] = []
    if hyper.uses_muon:
        kernels = [weights.pop(name) for name in _MUON_LAYERS]
        optimizers.append(Muon(kernels, rate, decay, ns_steps=4, adjust_lr_fn="match_rms_adamw"))
    groups: list[dict[str, Any]] = [
        {"params": [weights.pop("embedding")], "lr": 3 * rate},
        {"params": list(weights.values())},
    ]
    optimizers.append(AdamW(groups, rate, betas=(0.9, 0.98), weight_decay=decay, fused=True))
    return optimizers


def _rate_factor(step: int, steps: int) -> float:
    warming_up = (step + 1) / _WARM_UP_STEPS
    cooling_down = 1.4 * (1 - step / steps)
    return min(warming_up, 1, cooling_down)


def _save(stateful: Sequence[Any], checkpoints: Checkpoints) -> None:
    file = BytesIO()
    torch.save([part.state_dict() for part in stateful], file)
    checkpoints.save("torch", {"states": np.asarray(file.getbuffer()), "random": torch.get_rng_state().numpy()})


def _restore(stateful: Sequence[Any], checkpoints: Checkpoints) -> None:
    saved = checkpoints.load("torch")
    if not saved:
        return
    states = torch.load(BytesIO(saved["states"].tobytes()), weights_only=True)
    for part, state in zip(stateful, states, strict=True):
        part.load_state_dict(state)
    torch.set_rng_state(torch.from_numpy(saved["random"]))


def _loss(
    network: TorchNetwork, batch: Batch, lexicon: WordStatistics, hyper: Hyperparameters, random: np.random.Generator
) -> Tensor:
    pair_places, pair_rows = both_orders(*batch.windows)
    move_places, move_rows, counted = exchanged_places(batch.exchanges)
    places, merged = distinct(np.vstack([pair_places, move_places]))
    pair_rows = merged[pair_rows]
    move_rows = merged[len(pair_places) + move_rows]
    placed = SharedTerms(Mentions(batch.flat, lexicon), places)
    given = place_input(placed, measures(placed))
    blocks = block_input(placed.mentions, lexicon, given.blocks)
    _add_noise(blocks, given, hyper, random)
    given = as_tensors(given)
    reading = network.read(as_tensors(blocks))
    output = network.score(reading, given)
    scores = output.scores.float()

    pair_losses = _ranking_losses(scores[pair_rows].sum(dim=2))
    neighbours = pair_losses[: batch.neighbours, 0] @ torch.from_numpy(_pair_weights(batch, hyper))
    any_two = pair_losses[batch.neighbours :, 1].sum()
    move_scores = scores[move_rows, 0] * torch.from_numpy(counted)[:, None]
    moves = _ranking_losses(move_scores.sum(dim=2)).sum()
    order = (neighbours + ANY_TWO * any_two + MOVES * moves) / batch.neighbours

    # Two side tasks give each word and block more to learn from than one bit a pair.
    published = pair_rows[: batch.neighbours, 0, 1]
    next_block = _next_block_loss(network, given, output, published)
    term_codes = _term_code_loss(network, given, reading, published)
    return order + NEXT_BLOCK * next_block + TERM_CODES * term_codes


def _ranking_losses(totals: Tensor) -> Tensor:
    """The second axis holds the score of the published order, then that of the other."""
    losses: Tensor = functional.softplus(totals[:, 1] - totals[:, 0])
    return losses


def _next_block_loss(network: TorchNetwork, given: PlaceInput, output: Output, places: Ints) -> Tensor:
    """Which of the batch's blocks follows each one."""
    block, _, right = given.neighbours[:, places]
    closings = network.take(output.closings, block).float()
    openings = network.take(output.openings, right).float()
    joins = (closings @ openings.T / 4).masked_fill(block[:, None] == right, -30)
    own = torch.arange(len(block))
    return (functional.cross_entropy(joins, own) + functional.cross_entropy(joins.T, own)) / 2


def _term_code_loss(network: TorchNetwork, given: PlaceInput, reading: Reading, places: Ints) -> Tensor:
    """Where else each term occurs, guessed from its own block."""
    bounds = given.term_bounds.numpy()
    terms, _ = ranges(bounds[places], np.diff(bounds)[places])
    guesses = network.linear("guess", network.take(reading.mentions, given.terms[terms]))
    total = functional.cross_entropy(guesses.float(), given.term_codes[terms] // 2, reduction="sum")
    return total / (len(terms) + 1)


def _add_noise(blocks: BlockInput, given: PlaceInput, hyper: Hyperparameters, random: np.random.Generator) -> None:
    ranks = blocks.ids[:, 0] - WORD
    is_grammar = (ranks > 0) & (ranks <= _GRAMMAR_WORDS)
    chances = np.where(is_grammar, hyper.grammar_dropout, hyper.subject_dropout)
    chances[ranks < 0] = 0  # markers and gaps
    draws = random.random(len(blocks.ids))
    blocks.ids[draws < chances, 0] = WORD
    blocks.ids[draws < hyper.letter_dropout * chances, 2] = 0
    given.measures[:] += hyper.measure_noise * random.standard_normal(given.measures.shape, np.float32)


def _pair_weights(batch: Batch, hyper: Hyperparameters) -> Floats:
    flat, before = batch.flat, batch.windows.before[: batch.neighbours]
    opens_excerpt = flat.latest(Kind.PARAGRAPH)[before] <= flat.latest(START)[before]
    weights = np.ones(len(before), np.float32)
    weights[flat.kinds[before] == Kind.HEADING] = hyper.section_weight
    weights[opens_excerpt & batch.from_start[before + 1]] = hyper.opening_weight
    return weights
