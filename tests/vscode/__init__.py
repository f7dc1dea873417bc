"""Real VS Code. A package, so that its tests can share one editor and close it after the last."""
