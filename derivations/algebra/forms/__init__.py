"""The normal form: its polynomials, their indices, and rewriting in them."""
