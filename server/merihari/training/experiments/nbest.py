"""A CRF's label sequences from the best down, which CRF++ prints and CRFsuite does not."""

import heapq
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

Weights = Sequence[Sequence[float]]
Labels = tuple[int, ...]


def best_first(states: Weights, transitions: Weights) -> Iterator[tuple[float, Labels]]:
    """Every labelling with its score, best first. `states[word][label]` and `transitions[previous][label]` add up.

    Viterbi gives the best way to reach each label. A* then searches back from the end, with that as an exact guide.
    """
    labels = range(len(transitions))
    reach = [list(states[0])]
    for scores in states[1:]:
        before = reach[-1]
        reach.append([scores[to] + max([before[of] + transitions[of][to] for of in labels]) for to in labels])

    # An entry is a labelling's end, `decoded[place + 1:]` after `label` at `place`, and the best score with that end.
    queue: list[tuple[float, int, int, Sequence[int]]] = [(-reach[-1][end], len(reach) - 1, end, ()) for end in labels]
    heapq.heapify(queue)
    while queue:
        cost, place, label, decoded = heapq.heappop(queue)
        path = [0] * place + [label, *decoded[place + 1 :]]
        for word in reversed(range(place)):
            ways = [reach[word][of] + transitions[of][path[word + 1]] for of in labels]
            path[word] = best = ways.index(max(ways))
            for other in labels:
                if other != best:
                    heapq.heappush(queue, (cost + ways[best] - ways[other], word, other, path))
        yield -cost, tuple(path)


def emphasis(
    sequences: Sequence[Weights], transitions: Weights, lengths: NDArray[np.int32], amount: int
) -> NDArray[np.bool_]:
    """Section 4.3: the emphasis of every best labelling, then of every second best, up to `amount` characters.

    Within a round, the labelling nearest to its own best goes first. Label 0 is plain, and `lengths` has the words of
    all `sequences`.
    """
    added = np.zeros(len(lengths), np.bool_)
    starts = np.cumsum([0, *map(len, sequences)]).tolist()
    searches = [best_first(states, transitions) for states in sequences]
    best: dict[int, float] = {}
    while amount > 0:
        found = [
            (best.setdefault(index, path[0]) - path[0], index, path[1])
            for index, search in enumerate(searches)
            if (path := next(search, None))
        ]
        if not found:
            break
        for _, index, labels in sorted(found):
            new = [word for word, label in enumerate(labels, starts[index]) if label and not added[word]]
            added[new] = True
            amount -= lengths[new].sum()
            if amount <= 0:
                break
    return added
