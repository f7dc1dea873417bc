"""The statistical judgement of a pair: an SVM under boosted trees, beside two networks, and more for short prose."""

import threading
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from merihari.errors import Checkpoint, never_cancelled
from merihari.order.evidence import Evidence, paper_units
from merihari.order.lexicon import Lexicon
from merihari.order.measures import measures
from merihari.order.network import Network
from merihari.order.network_input import network_input
from merihari.order.placement import Mentions, Placements, both_orders
from merihari.order.sheet import BLOCKS_AFTER, BLOCKS_BEFORE, PADDING, Floats, Ints, Sheet, lay_out
from merihari.order.short_text import is_short_prose, trait_scores
from merihari.order.trees import Trees
from merihari.storage import Arrays, group
from merihari.text.document import Block, Document
from merihari.text.words import Words, words_of

NETWORKS = ("network0", "network1")
SHORT_NETWORK = "short_network"

_PAIRS_AT_ONCE, _BLOCKS_AT_ONCE = 128, 400
_REMEMBERED_PAIRS = 50_000


class OrderModel:
    def __init__(self, arrays: Arrays) -> None:
        self.lexicon = Lexicon(**group(arrays, "lexicon"))
        self.networks = [_network(group(arrays, name)) for name in NETWORKS]
        self._short_network = group(arrays, SHORT_NETWORK)
        if not all(group(arrays, name) for name in (*NETWORKS, SHORT_NETWORK)):
            raise ValueError("a network is missing")
        self.traits = arrays["traits"]
        self.trees = Trees(**group(arrays, "trees"))
        self.svm = arrays["svm"] * arrays["svm_scale"].astype(np.float32)
        self.blend, self.short_blend = arrays["blend"], arrays["short_blend"]
        self.cue_weights: dict[str, float] = dict(zip(*(arrays[name].tolist() for name in _CUES), strict=True))
        self.thresholds = {name: float(value) for name, value in group(arrays, "threshold").items()}
        self._margins: OrderedDict[int, float] = OrderedDict()
        self._lock = threading.Lock()

    def margins(self, document: Document, checkpoint: Checkpoint = never_cancelled) -> dict[int, float]:
        """By each pair's first block, the log odds that its swap reads better. Only changed surroundings cost time."""
        keys = _surroundings(document)
        if keys and is_short_prose(document):
            checkpoint()
            return dict(zip(keys, (-self.short_opinions(document) @ self.short_blend).tolist(), strict=True))
        with self._lock:
            margins = {first: self._margins.pop(key) for first, key in keys.items() if key in self._margins}
            self._margins.update((keys[first], margin) for first, margin in margins.items())
        for batch in _batches([first for first in keys if first not in margins]):
            checkpoint()
            found = dict(
                zip(batch, (-self.opinions(self.evidence(document, batch)) @ self.blend).tolist(), strict=True)
            )
            margins |= found
            with self._lock:
                self._margins.update((keys[first], margin) for first, margin in found.items())
                while len(self._margins) > max(_REMEMBERED_PAIRS, len(keys)):
                    self._margins.popitem(last=False)
        return {first: margins[first] for first in keys}

    def evidence(self, document: Document, firsts: Sequence[int], words: Sequence[Sequence[Words]] = ()) -> Evidence:
        """`words` are those of every block, if the caller has them already."""
        start, end = max(firsts[0] - BLOCKS_BEFORE, 0), firsts[-1] + 2 + BLOCKS_AFTER
        blocks = document.blocks[start:end]
        words = words[start:end] or block_words(blocks)
        sheet = lay_out(document, blocks, words)
        return Evidence(sheet, paper_units(blocks, words), np.array(firsts) - start + PADDING, self.lexicon)

    def opinions(self, evidence: Evidence, further: Sequence[Network] = ()) -> Floats:
        """For each pair, how much the trees, each network and any `further` ones prefer it as written."""
        rows = evidence.tree_rows(evidence.svm_scores(self.svm))
        by_trees = self.trees.predict(rows.reshape(-1, rows.shape[2])).reshape(-1, 2) / 2
        scores = self._scores(evidence.placed, evidence.measures, further)
        both = np.stack([by_trees, *(own[evidence.index, 0].sum(axis=2) for own in scores)], axis=1)
        return np.subtract(both[:, :, 0], both[:, :, 1])

    def short_opinions(self, document: Document) -> Floats:
        """For each pair of short prose, `opinions` and then those of the network and the traits made for it."""
        firsts = list(document.pairs())
        opinions = self.opinions(self.evidence(document, firsts), [self.short_network])
        return np.column_stack([opinions, trait_scores(self.traits, document, firsts)])

    @cached_property
    def short_network(self) -> Network:
        return _network(self._short_network)

    def fits(self, sheet: Sheet, places: Ints) -> Floats:
        """The networks' two scores for each place."""
        placed = Placements(Mentions(sheet, self.lexicon), places)
        return np.asarray(np.mean(self._scores(placed, measures(placed)), axis=0), np.float32)

    def _scores(self, placed: Placements, measured: Floats, further: Sequence[Network] = ()) -> list[Floats]:
        given = network_input(placed, self.lexicon, measured)
        return [network.run(given).scores for network in (*self.networks, *further)]

    def precedences(self, sheet: Sheet, before: int, firsts: Ints, seconds: Ints, after: int) -> Floats:
        """Log odds that each of `firsts` comes before its second, somewhere between blocks `before` and `after`."""
        places, index = both_orders(np.full_like(firsts, before), firsts, seconds, np.full_like(firsts, after))
        scores = self.fits(sheet, places)[index, 1].sum(axis=2)
        return np.asarray(scores[:, 0] - scores[:, 1], np.float32)

    def precedence(self, document: Document, first: int, second: int) -> float:
        """The paper's Case 3: the same for any two paragraphs, knowing only the text before both."""
        earlier = min(first, second)
        blocks = [
            *document.blocks[max(earlier - BLOCKS_BEFORE, 0) : earlier],
            *(document.blocks[i] for i in (first, second)),
        ]
        sheet, after = lay_out(document, blocks, block_words(blocks)), PADDING + len(blocks)
        return float(self.precedences(sheet, after - 3, np.array([after - 2]), np.array([after - 1]), after)[0])


_CUES = ("cue_names", "cue_weights")


def _network(arrays: Arrays) -> Network:
    return Network({name: array.astype(np.float32) for name, array in arrays.items()})


def block_words(blocks: Sequence[Block]) -> list[tuple[Words, ...]]:
    return [tuple(map(words_of, block.prose)) for block in blocks]


def _surroundings(document: Document) -> dict[int, int]:
    """For each pair, a hash of all that its margin depends on."""
    source = document.source
    texts = tuple(hash((block.kind, source[block.start : block.end])) for block in document.blocks)
    whole = hash((document.title, document.syntax))
    return {
        first: hash(
            (whole, min(first, BLOCKS_BEFORE + 1), texts[max(first - BLOCKS_BEFORE, 0) : first + 2 + BLOCKS_AFTER])
        )
        for first in document.pairs()
    }


def _batches(firsts: Sequence[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for first in firsts:
        if batch and (
            len(batch) == _PAIRS_AT_ONCE or first - batch[0] > _BLOCKS_AT_ONCE or first - batch[-1] > 3 * BLOCKS_BEFORE
        ):
            yield batch
            batch = []
        batch.append(first)
    if batch:
        yield batch
