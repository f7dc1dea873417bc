"""The statistical judgement of a pair: an SVM under boosted trees, beside two networks, and more for short prose."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from merihari.arrays import Arrays, group
from merihari.document.blocks import Block, Document
from merihari.document.cache import Cache
from merihari.document.words import Words, words_of
from merihari.order.model.evidence import Evidence, Trees, paper_units
from merihari.order.model.exchanges import both_orders, exchanged_places
from merihari.order.model.flat_blocks import BLOCKS_AFTER, BLOCKS_BEFORE, PADDING, FlatBlocks, Floats, Ints, flatten
from merihari.order.model.measures import measures
from merihari.order.model.mentions import Mentions, SharedTerms, WordStatistics, likeness
from merihari.order.model.network import Network, Reading
from merihari.order.model.network_input import block_input, place_input
from merihari.order.model.short_text import is_short_prose, trait_scores
from merihari.settings import Level

NETWORKS = ("network0", "network1")
SHORT_NETWORK = "short_network"
_READINGS_BYTES = 16 << 20  # enough for some 100,000 characters


class OrderModel:
    def __init__(self, arrays: Arrays) -> None:
        self.lexicon = WordStatistics(**group(arrays, "lexicon"))
        self.networks = [_network(group(arrays, name)) for name in NETWORKS]
        self._short_network = group(arrays, SHORT_NETWORK)
        if not all(group(arrays, name) for name in (*NETWORKS, SHORT_NETWORK)):
            raise ValueError("a network is missing")
        self.traits = arrays["traits"]
        self.trees = Trees(**group(arrays, "trees"))
        self.svm, self.svm_scale = arrays["svm"], arrays["svm_scale"].astype(np.float32)
        self.blend, self.short_blend = arrays["blend"], arrays["short_blend"]
        self.thresholds = {name: float(value) for name, value in group(arrays, "threshold").items()}
        self._readings = Cache(_READINGS_BYTES)

    def margins(self, document: Document, firsts: Sequence[int]) -> list[float]:
        """For the pair that starts at each of these blocks, the log odds that its swap reads better."""
        if is_short_prose(document):
            every = dict(
                zip(document.pairs(), (-self.short_opinions(document) @ self.short_blend).tolist(), strict=True)
            )
            return [every[first] for first in firsts]
        margins: list[float] = (-self.opinions(self.evidence(document, firsts)) @ self.blend).tolist()
        return margins

    def gains(self, document: Document, exchanges: Ints) -> Floats:
        """For each row `start, middle, stop`, the log odds that blocks `middle:stop` read better before the others."""
        start = max(int(exchanges.min()) - BLOCKS_BEFORE, 0)
        blocks = document.blocks[start : exchanges.max() + BLOCKS_AFTER]
        places, index, counted = exchanged_places(exchanges - start + PADDING)
        fits = self.fits(flatten(document, blocks, block_words(blocks)), places)[index, 0]
        return np.asarray(((fits[:, 1] - fits[:, 0]) * counted).sum(axis=1), np.float32)

    def likeness(self, document: Document, chosen: range) -> Floats:
        """For each block, from 0 to 1, how much of its vocabulary is that of the `chosen` blocks."""
        mentions = Mentions(flatten(document, document.blocks, block_words(document.blocks)), self.lexicon)
        return likeness(mentions, range(chosen.start + PADDING, chosen.stop + PADDING))[PADDING:-PADDING]

    def move_threshold(self, sensitivity: Level, places: int) -> float:
        """The gain that a swap of units (1 or -1), or a longer move, needs on statistics alone."""
        kind = "swap" if abs(places) == 1 else "move"
        return self.thresholds[f"{kind}_{sensitivity}"]

    def evidence(self, document: Document, firsts: Sequence[int], words: Sequence[Sequence[Words]] = ()) -> Evidence:
        """`words` are those of every block, if the caller has them already."""
        start, end = max(firsts[0] - BLOCKS_BEFORE, 0), firsts[-1] + 2 + BLOCKS_AFTER
        blocks = document.blocks[start:end]
        words = words[start:end] or block_words(blocks)
        flat = flatten(document, blocks, words)
        return Evidence(flat, paper_units(blocks, words), np.array(firsts) - start + PADDING, self.lexicon)

    def opinions(self, evidence: Evidence, further: Sequence[Network] = ()) -> Floats:
        """For each pair, how much the trees, each network and any `further` ones prefer it as written."""
        rows = evidence.tree_rows(evidence.svm_scores(self.svm, self.svm_scale))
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

    def fits(self, flat: FlatBlocks, places: Ints) -> Floats:
        """The networks' two scores for each place."""
        placed = SharedTerms(Mentions(flat, self.lexicon), places)
        return np.asarray(np.mean(self._scores(placed, measures(placed)), axis=0), np.float32)

    def _scores(self, placed: SharedTerms, measured: Floats, further: Sequence[Network] = ()) -> list[Floats]:
        networks, given = [*self.networks, *further], place_input(placed, measured)
        readings = self._read(networks, placed.mentions, given.blocks)
        return [network.score(reading, given).scores for network, reading in zip(networks, readings, strict=True)]

    def _read(self, networks: Sequence[Network], mentions: Mentions, blocks: Ints) -> list[Reading]:
        """Reading is most of the work, and pairs, moves and the next edit all ask for the same blocks."""
        keys = [(block_hash, *networks) for block_hash in mentions.flat.hashes(blocks)]
        found = {key: self._readings.get(key) for key in keys}
        unread = {key: block for key, block in zip(keys, blocks, strict=True) if found[key] is None}
        if unread:
            given = block_input(mentions, self.lexicon, np.array(list(unread.values())))
            readings = [network.read(given).split(given.mention_bounds) for network in networks]
            for key, *own in zip(unread, *readings, strict=True):
                size = sum(array.nbytes for reading in own for array in reading)
                found[key] = self._readings.keep(key, own, size)
        return [Reading.joined(own) for own in zip(*(found[key] for key in keys), strict=True)]

    def precedences(self, flat: FlatBlocks, before: int, firsts: Ints, seconds: Ints, after: int) -> Floats:
        """Log odds that each of `firsts` comes before its second, somewhere between blocks `before` and `after`."""
        places, index = both_orders(np.full_like(firsts, before), firsts, seconds, np.full_like(firsts, after))
        scores = self.fits(flat, places)[index, 1].sum(axis=2)
        return np.asarray(scores[:, 0] - scores[:, 1], np.float32)

    def precedence(self, document: Document, first: int, second: int) -> float:
        """The paper's Case 3: the same for any two paragraphs, knowing only the text before both."""
        earlier = min(first, second)
        blocks = [
            *document.blocks[max(earlier - BLOCKS_BEFORE, 0) : earlier],
            *(document.blocks[i] for i in (first, second)),
        ]
        flat, after = flatten(document, blocks, block_words(blocks)), PADDING + len(blocks)
        return float(self.precedences(flat, after - 3, np.array([after - 2]), np.array([after - 1]), after)[0])


def _network(arrays: Arrays) -> Network:
    return Network({name: array.astype(np.float32) for name, array in arrays.items()})


def block_words(blocks: Sequence[Block]) -> list[tuple[Words, ...]]:
    return [tuple(map(words_of, block.prose)) for block in blocks]
