"""The emphasis paper's baselines (section 4.2). Each scores whole sentences; the result has a value for each word."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from merihari.emphasis.context import CONTENT
from merihari.emphasis.crf import IdfTable, sentence_means
from merihari.emphasis.word_table import WordTable, find

Scores = NDArray[np.float64]

# Erkan and Radev's values.
_SIMILAR, _JUMP = 0.1, 0.15
_STEPS = 100


def random(table: WordTable, generator: np.random.Generator) -> Scores:
    return generator.random(int(table.opens.sum()))[table.sentence_of_word()]


def tfidf(table: WordTable, idf: IdfTable) -> Scores:
    return sentence_means(table, idf.tfidf(table))


def lexrank(table: WordTable, idf: IdfTable) -> Scores:
    """Scaled so that one threshold takes from each document a number of sentences in proportion to its length."""
    sentences, content = table.sentence_of_word(), CONTENT[table.tags]
    keys = table.keys[content]
    places = sentences[content], np.unique(keys, return_inverse=True)[1]
    weights = idf.steps[find(idf.keys, keys)].astype(np.float64)
    central = centrality(csr_array((weights, places), shape=(sentences[-1] + 1, len(keys) + 1)))
    ranks = np.argsort(np.argsort(-central.round(12), kind="stable")) + 1
    scores: Scores = -ranks[sentences] / table.lengths.sum()
    return scores


def centrality(vectors: csr_array) -> Scores:
    """PageRank over the graph that joins each sentence to itself and to those with a similar TF-IDF vector."""
    units, count = normalize(vectors), vectors.shape[0]
    itself = csr_array((np.ones(count), (np.arange(count), np.arange(count))))
    walk = normalize((units @ units.T + itself > _SIMILAR).astype(np.float64), "l1").T
    shares: Scores = np.full(count, 1 / count)
    for _ in range(_STEPS):
        shares = _JUMP / count + (1 - _JUMP) * (walk @ shares)
    return shares
