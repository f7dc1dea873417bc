"""What words say about structure: ordinals, references, definitions, times and formulas, from one lexicon."""
