"""How each order network is trained. Two that are trained alike err alike, and gain less from each other."""

from typing import NamedTuple


class Regimen(NamedTuple):
    epochs: float
    decay: float
    dropout: float
    subject_dropout: float  # the share of all but the commonest words that is hidden
    grammar_dropout: float = 0.0  # the same for the commonest
    letter_dropout: float = 0.0  # the share of hidden words whose first letter is hidden too
    measure_noise: float = 0.0
    opening_weight: float = 1.0  # of a document's first pair, which is rare and is where a mistake shows most
    section_weight: float = 1.0
    reads_antecedents: bool = False
    uses_muon: bool = False
    rate: float = 2e-3
    splitting: float = 0.7  # the share of excerpts whose paragraphs are split, until near the end

    def further(self) -> "Regimen":
        """For a network that has been trained already."""
        return self._replace(epochs=2.5, rate=1e-3, splitting=0.4)


# The first is kept from learning documents by heart, so it leans on form. The second leans on vocabulary.
REGIMENS = (
    Regimen(
        epochs=11, decay=0.12, dropout=0.12, subject_dropout=0.3, grammar_dropout=0.05, letter_dropout=0.8,
        measure_noise=0.03, opening_weight=4.0, section_weight=1.5, reads_antecedents=True, uses_muon=True,
    ),
    Regimen(epochs=12, decay=0.05, dropout=0.1, subject_dropout=0.1),
)  # fmt: skip
# The first again, carried on over short texts.
SHORT_REGIMEN = REGIMENS[0]._replace(epochs=4, dropout=0.3, opening_weight=1.0, section_weight=1.0, rate=7e-4)
