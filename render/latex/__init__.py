"""LaTeX sources, and PDF through latexmk."""
