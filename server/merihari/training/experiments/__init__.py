"""The two papers' experiments, on the product's own features."""
