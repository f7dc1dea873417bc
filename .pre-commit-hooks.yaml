- id: merihari
  name: merihari
  description: Report slips in the structure and emphasis of Japanese prose. Findings never block a commit.
  entry: merihari check
  language: python
  files: (?i)\.(md|markdown|mdx|txt)$
  # pre-commit hides the output of a hook that passes.
  verbose: true
  # Merihari spreads the files over the cores itself, and then gives one summary.
  require_serial: true
