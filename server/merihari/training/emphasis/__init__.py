"""Trains the emphasis model, and adapts it to one writer."""
