"""Builds models and runs the papers' experiments. Never imported while serving."""
