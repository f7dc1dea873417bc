"""How each order network is trained. Two that are trained alike err alike, and gain less from each other."""

from typing import NamedTuple


class Hyperparameters(NamedTuple):
    epochs: float
    weight_decay: float
    dropout: float
    subject_dropout: float  # the share of all but the commonest words that is hidden
    grammar_dropout: float = 0.0  # the same for the commonest
    letter_dropout: float = 0.0  # the share of hidden words whose first letter is hidden too
    measure_noise: float = 0.0
    opening_weight: float = 1.0  # of a document's first pair, which is rare and is where a mistake shows most
    section_weight: float = 1.0
    reads_antecedents: bool = False
    uses_muon: bool = False  # it gets further in an epoch than Adam does
    learning_rate: float = 2e-3
    splitting: float = 0.7  # the share of excerpts whose paragraphs are split, until near the end

    def for_fine_tuning(self) -> "Hyperparameters":
        return self._replace(epochs=2.5, learning_rate=1e-3, splitting=0.4)


FOR_NETWORKS = (
    # Kept from learning documents by heart, so it leans on form.
    Hyperparameters(
        epochs=11,
        weight_decay=0.12,
        dropout=0.12,
        subject_dropout=0.3,
        grammar_dropout=0.05,
        letter_dropout=0.8,
        measure_noise=0.03,
        opening_weight=4.0,
        section_weight=1.5,
        reads_antecedents=True,
        uses_muon=True,
    ),
    # Leans on vocabulary.
    Hyperparameters(epochs=12, weight_decay=0.05, dropout=0.1, subject_dropout=0.1),
)
# The first again, carried on over short texts.
FOR_SHORT_NETWORK = FOR_NETWORKS[0]._replace(
    epochs=4, dropout=0.3, opening_weight=1.0, section_weight=1.0, learning_rate=7e-4
)
