"""Word rarity and topic vectors, from which words share paragraphs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from merihari.order.model.flat_blocks import FlatBlocks, joined
from merihari.order.model.mentions import WordStatistics

WORDS, COMMON_WORDS, TOPIC_SIZE = 30_000, 10_000, 64


def learn_lexicon(by_source: Sequence[Sequence[FlatBlocks]], seed: int) -> WordStatistics:
    flattened = [joined(source) for source in by_source]
    keys, spread = _vocabulary(flattened)
    common = np.zeros(len(keys), np.int32)
    common[np.argsort(-spread, kind="stable")[:COMMON_WORDS]] = np.arange(1, min(COMMON_WORDS, len(keys)) + 1)
    common[0] = 0
    lexicon = WordStatistics(keys, np.zeros(0, np.float32), np.zeros(0, np.int8), common)

    # A large source counts for the square root of its size, so that none decides what is rare.
    tables = [_occurrences(flat, lexicon) for flat in flattened]
    table = sparse.vstack([table / np.sqrt(table.shape[0] + 1000) for table in tables]).tocsr()
    share = np.asarray(table.sum(0))[0] / table.max(1).sum()
    idf = np.minimum(-np.log(share + 1e-9) - 1, 9).clip(0.1).astype(np.float32)
    idf[0] = 8

    weighted = (table[:-1] + table[1:]).sqrt() @ sparse.diags(np.where(np.arange(len(keys)), idf, 0))
    weighted = sparse.diags(1 / np.sqrt(np.diff(weighted.tocsr().indptr) + 20)) @ weighted
    *_, axes = randomized_svd(weighted.astype(np.float32), TOPIC_SIZE + 1, n_iter=3, random_state=seed)
    vectors = np.zeros((len(keys), TOPIC_SIZE))
    vectors[:, : len(axes) - 1] = axes[1:].T  # the first axis is only frequency
    vectors *= 127 / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12)
    vectors[0] = 0
    return lexicon._replace(idf=idf, topics=vectors.round().astype(np.int8))


def _vocabulary(flattened: Sequence[FlatBlocks]) -> tuple[np.ndarray, np.ndarray]:
    """The words used most widely, and how widely: use by many sources beats much use by one."""
    found = [np.unique(np.where(flat.atoms | (flat.keys == 0), 0, flat.keys), return_counts=True) for flat in flattened]
    keys, which = np.unique(np.concatenate([[0], *(keys for keys, _ in found)]), return_inverse=True)
    spread = np.bincount(which, np.concatenate([[np.inf], *(np.sqrt(counts) for _, counts in found)]))
    kept = np.sort(np.argsort(-spread, kind="stable")[:WORDS])
    return keys[kept].astype(np.uint32), spread[kept]


def _occurrences(flat: FlatBlocks, lexicon: WordStatistics) -> sparse.csr_matrix:
    """1 where a block of prose has a term."""
    read = np.flatnonzero((flat.terms > 0) & (flat.keys > 0))
    _, blocks = np.unique(flat.blocks[read], return_inverse=True)
    shape = (blocks.max(initial=0) + 1, len(lexicon.keys))
    return sparse.csr_matrix((np.ones(len(read)), (blocks, lexicon.rows(flat.terms[read]))), shape).sign()
