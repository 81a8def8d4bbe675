"""LaTeX formulas: their tokens, their MathML and where they may break."""
