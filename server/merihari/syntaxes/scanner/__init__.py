"""What the readers of LaTeX, Re:VIEW, reStructuredText, AsciiDoc and Typst have in common."""
