"""Blocks, units, prose, words and edits, with exact offsets. It knows no particular syntax, model or editor."""
