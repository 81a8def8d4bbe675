- id: derive-check
  name: derive check
  description: Find the wrong lines of derivations in LaTeX, Markdown and notebooks.
  entry: derive check
  language: python
  files: (?i)\.(tex|md|markdown|ipynb)$
  # One run sees all the files, so it can tell which include which. It uses all cores itself.
  require_serial: true
