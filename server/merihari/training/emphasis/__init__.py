"""Training of the emphasis model."""
