"""Linear algebra in the normal form."""
